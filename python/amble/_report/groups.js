// The ways to colour the map. Each divides the points into groups with a name and a colour.

const PALETTE = [
  "#3f72d0", "#ee8b2d", "#37a36b", "#dc4f5c", "#9166cf", "#22b2c4", "#c9ae1c", "#e377c2", "#8c6248", "#1f4478",
  "#8cc152", "#a02c5a", "#7fb2f0", "#13695c", "#f4a69a", "#5a3a99", "#b85c12", "#6d7a1e", "#c3a6ea", "#76d0b0",
];
const OTHERS = "#8d97a6";
const NONE = "#d3d8e0";

function labelsOf(point) {
  if (!data.labels) return [];
  const { names, offsets, indices } = data.labels;
  return indices.slice(offsets[point], offsets[point + 1]).map((index) => names[index]);
}

const typeOf = (point) => data.network.types[points.types[point]]?.[0];
const clusterOf = (point) => `cluster ${points.clusters[point]}`;

const colourings = new Map();
if (data.labels) colourings.set("label", (point) => labelsOf(point)[0]);
if (points.types.length > 0) colourings.set("type", typeOf);
colourings.set("cluster", clusterOf);

/** Largest first. Those beyond the palette share a group, and so do the points without a name. */
function groupsBy(colouring) {
  const nameOf = colourings.get(colouring);
  const members = new Map();
  for (let point = 0; point < pointCount; point++) {
    const name = nameOf(point);
    if (!members.has(name)) members.set(name, []);
    members.get(name).push(point);
  }
  const named = [...members].filter(([name]) => name !== undefined).sort((a, b) => b[1].length - a[1].length);
  const rest = named.splice(PALETTE.length);
  return [
    ...named.map(([name, own], rank) => ({ name, members: own, colour: PALETTE[rank] })),
    { name: counted(rest.length, "other"), members: rest.flatMap(([, own]) => own), colour: OTHERS, grey: true },
    { name: `no ${colouring}`, members: members.get(undefined) ?? [], colour: NONE, grey: true },
  ].filter((group) => group.members.length > 0);
}
