// What is beside the map: search, colours, the chosen node. And the tooltip.

const MOST_MATCHES = 10;
let groups = [];
let chosen = null;

function row(colour, name, figure, properties) {
  const dot = element("span", { className: "dot" });
  dot.style.background = colour;
  return element("button", { className: "row", title: name, ...properties }, dot,
    element("span", { className: "name" }, name), element("span", { className: "figure" }, figure));
}

function nodeRow(node, figure) {
  if (node >= pointCount) return row("none", ids[node], figure, { disabled: true, title: "Not in the map's sample" });
  const { colour } = groups.find((group) => group.members.includes(node));
  return row(colour, ids[node], figure, { onclick: () => choose(node) });
}

function describe(point) {
  const links = data.network.links > 0 && counted(points.degrees[point], "link");
  return [labelsOf(point).join(", "), typeOf(point), clusterOf(point), links].filter(Boolean).join(" · ");
}

const neighbourPlaces = (point) => range(data.neighbours.offsets[point], data.neighbours.offsets[point + 1]);

function showSelection() {
  const { nodes, cosines } = data.neighbours;
  if (chosen === null) {
    byId("selection").replaceChildren(element("p", {}, "Click a point to see its nearest nodes. Scroll to zoom, drag to move."));
    return;
  }
  byId("selection").replaceChildren(
    element("h3", {}, ids[chosen]),
    element("p", {}, describe(chosen)),
    element("p", { className: "words" }, points.texts[chosen]),
    element("h2", {}, "Nearest by cosine"),
    ...neighbourPlaces(chosen).map((place) => nodeRow(nodes[place], cosines[place].toFixed(3))));
}

function choose(point) {
  chosen = point;
  byId("matches").hidden = true;
  showSelection();
  if (point === null) return markPoint(null);
  reveal(point);
  const neighbours = neighbourPlaces(point).map((place) => data.neighbours.nodes[place]);
  return markPoint(point, neighbours.filter((node) => node < pointCount));
}

function legendRow(group) {
  const onclick = ({ currentTarget }) => {
    group.hidden = !group.hidden;
    currentTarget.ariaPressed = !group.hidden;
    drawGroups(groups);
  };
  return row(group.colour, group.name, grouped(group.members.length), { onclick, ariaPressed: true });
}

function colourBy(colouring) {
  groups = groupsBy(colouring);
  for (const button of byId("colourings").children) button.ariaPressed = button.value === colouring;
  byId("legend").replaceChildren(...groups.map(legendRow));
  showSelection();
  return drawGroups(groups);
}

const foldedIds = ids.slice(0, pointCount).map((id) => id.toLowerCase());

/** The id itself, then ids that start with the text, then those that hold it; short ones first. */
function matchesOf(typed) {
  const folded = typed.trim().toLowerCase();
  const rank = (point) => (ids[point] === typed ? 0 : foldedIds[point].startsWith(folded) ? 1 : 2);
  return range(0, pointCount)
    .filter((point) => foldedIds[point].includes(folded))
    .sort((a, b) => rank(a) - rank(b) || ids[a].length - ids[b].length)
    .slice(0, MOST_MATCHES);
}

function showMatches() {
  const typed = byId("search").value;
  byId("matches").hidden = typed === "";
  if (typed === "") return;
  const rows = matchesOf(typed).map((point) => nodeRow(point));
  const nothing = pointCount < data.nodes ? "No such id on the map, which has only some nodes." : "No such id.";
  byId("matches").replaceChildren(...(rows.length > 0 ? rows : [element("p", {}, nothing)]));
}

function showTooltip(point, { clientX, clientY }) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(element("strong", {}, ids[point]), element("p", {}, describe(point)));
  Object.assign(tooltip.style, { left: `${clientX + 14}px`, top: `${clientY + 14}px` });
  tooltip.hidden = false;
}

byId("colourings").append(...[...colourings.keys()].map((value) =>
  element("button", { value, onclick: () => colourBy(value) }, value)));
byId("search").oninput = showMatches;
byId("search").onkeydown = ({ key }) => {
  if (key === "Enter" && !byId("matches").hidden) byId("matches").querySelector("button")?.click();
};
document.addEventListener("pointerdown", ({ target }) => {
  if (!byId("finder").contains(target)) byId("matches").hidden = true;
});
document.onkeydown = ({ key }) => {
  if (key === "Escape") choose(null);
};

const mapDrawn = colourBy([...colourings.keys()][0]).then(() => {
  onPoint("plotly_click", choose);
  onPoint("plotly_hover", showTooltip);
  map.on("plotly_unhover", () => (byId("tooltip").hidden = true));
});
