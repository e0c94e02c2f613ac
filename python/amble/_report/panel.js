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
  if (node >= pointCount) return row("none", shownName(node), figure, { disabled: true, title: "Not in the map's sample" });
  const { colour } = groups.find((group) => group.members.includes(node));
  return row(colour, shownName(node), figure, { onclick: () => choose(node) });
}

function describe(point) {
  const links = data.network.links > 0 && counted(points.degrees[point], "link");
  return [titles[point] && ids[point], labelsOf(point).join(", "), typeOf(point), clusterOf(point), links].filter(Boolean).join(" · ");
}

const neighbourPlaces = (point) => range(data.neighbours.offsets[point], data.neighbours.offsets[point + 1]);

function showSelection() {
  const { nodes, cosines } = data.neighbours;
  if (chosen === null) {
    byId("selection").replaceChildren(element("p", {}, "Click a point to see its nearest nodes. Scroll to zoom, drag to move."));
    return;
  }
  byId("selection").replaceChildren(
    element("h3", {}, shownName(chosen)),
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

const fold = (text) => text.normalize().toLowerCase();
const foldedNames = range(0, pointCount).map((point) => [ids[point], titles[point]].filter(Boolean).map(fold));

/** The id itself, then ids and titles that start with the text, then those that hold it; short ones first. */
function matchesOf(typed) {
  const folded = fold(typed.trim());
  const matches = range(0, pointCount).flatMap((point) => foldedNames[point]
    .filter((name) => name.includes(folded))
    .map((name) => ({ point, size: name.length, rank: ids[point] === typed ? 0 : name.startsWith(folded) ? 1 : 2 })));
  matches.sort((a, b) => a.rank - b.rank || a.size - b.size);
  return [...new Set(matches.map(({ point }) => point))].slice(0, MOST_MATCHES);
}

function showMatches() {
  const typed = byId("search").value;
  byId("matches").hidden = typed === "";
  if (typed === "") return;
  const rows = matchesOf(typed).map((point) => nodeRow(point, titles[point] && ids[point]));
  const nothing = pointCount < data.nodes ? "No such node on the map, which has only some nodes." : "No such node.";
  byId("matches").replaceChildren(...(rows.length > 0 ? rows : [element("p", {}, nothing)]));
}

function showTooltip(point, { clientX, clientY }) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(element("strong", {}, shownName(point)), element("p", {}, describe(point)));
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
