// The cards below the map.

const ACCENT = PALETTE[0];
const charts = [];

function card(id, title, ...children) {
  byId("cards").append(element("section", { id }, element("h2", {}, title), ...children));
}

const note = (text) => element("p", {}, text);

/** Lines break between its words, and not at their hyphens. */
const code = (text) => element("pre", {}, ...text.split(/(?<= )/).map((word) => element("span", {}, word)));

function table(header, rows) {
  const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("div", { className: "rows" },
    element("table", {}, header && line("th", header), ...rows.map((cells) => line("td", cells))));
}

/** An element that is drawn once all cards have their widths. */
function chart(series, xTitle, yTitle, axisSettings) {
  const box = element("div", { className: "chart" });
  const axis = (text) => ({ title: { text }, gridcolor: "#eef1f5", zeroline: false, fixedrange: true, automargin: true, ...axisSettings });
  const layout = { xaxis: axis(xTitle), yaxis: axis(yTitle), margin: { l: 50, r: 8, t: 8, b: 40 }, font: FONT };
  charts.push(() => Plotly.newPlot(box, [series], layout, { responsive: true, displayModeBar: false }));
  return box;
}

function networkCard() {
  const network = data.network;
  const kind = `${network.directed ? "directed" : "undirected"}${network.weighted ? ", weighted" : ""}`;
  const counts = [
    ["Nodes", network.nodes],
    ...network.types.map(([name, count]) => [`\u2003of type ${name}`, count]),
    ["\u2003with text", network.nodes_with_text],
    ["\u2003without links", network.isolated_nodes],
    [`Links (${kind})`, network.links],
    ...network.relations.map(([name, count]) => [`\u2003${name}`, count]),
    ["Self loops", network.self_loops],
    ["Distinct words", network.distinct_words],
  ];
  card("network", "Network", table(null, counts.filter(([, count]) => count > 0).map(([name, count]) => [name, grouped(count)])));
}

function degreeCard() {
  const { degrees, nodes } = data.degree_counts;
  const series = {
    x: degrees, y: nodes, mode: "markers", marker: { color: ACCENT, size: 6, opacity: 0.75 },
    hovertemplate: "%{y:,} with %{x:,} links<extra></extra>",
  };
  const xTitle = data.network.directed ? "links of a node, in and out" : "links of a node";
  card("degrees", "Degrees", chart(series, xTitle, "nodes", { type: "log", minorloglabels: "complete" }));
}

function scoreCard() {
  const { classify, cluster, sampled_from, missing, refusal } = data.labels.scores;
  const spread = (scores, name) => `${scores[name].toFixed(3)} ± ${scores[`${name}_sd`].toFixed(3)}`;
  const scoreRow = (scores) => [`${Math.round(100 * scores.train)}%`, spread(scores, "micro_f1"), spread(scores, "macro_f1")];
  card("scores", "Scores against the labels", ...[
    classify && table(["Learnt from", classify.multi_label ? "Micro-F1" : "Accuracy", "Macro-F1"], classify.scores.map(scoreRow)),
    classify && note(`A linear classifier learns from a share of the ${grouped(classify.nodes)} labelled nodes, and is tested on the rest.`),
    cluster && table(null, [["NMI of k-means", spread(cluster, "nmi")]]),
    cluster && note("With a cluster for each label: 1 is a perfect match, and 0 is none."),
    classify && sampled_from && note(`Those are a random sample of all ${grouped(sampled_from)}.`),
    refusal && note(`Not scored: ${refusal}`),
    missing > 0 && note(`Left out for having no vector: ${counted(missing, "labelled node")}.`),
  ].filter(Boolean));
}

function lossCard(name, index) {
  const records = data.history.filter((record) => record.name === name);
  const series = {
    x: records.map((record) => record.epoch), y: records.map((record) => record.loss),
    mode: records.length > 1 ? "lines" : "markers", line: { color: ACCENT, width: 2 },
    hovertemplate: "%{y:.4f} at epoch %{x:.2f}<extra></extra>",
  };
  card(`loss-${index}`, `Loss: ${name}`, chart(series, "epoch", "loss"));
}

function recipeCard() {
  card("recipe", "To train it again",
    note(`With amble ${data.version}, the same input and the same options for reading it:`),
    code(data.recipe.command), code(data.recipe.python));
}

if (data.labels) scoreCard();
if (data.recipe || data.network.links > 0) networkCard();
if (data.network.links > 0) degreeCard();
[...new Set(data.history.map((record) => record.name))].forEach(lossCard);
if (data.recipe) recipeCard();
// The map comes first. The class tells a test or a timing that the page is complete.
mapDrawn
  .then(() => new Promise(requestAnimationFrame))
  .then(() => Promise.all(charts.map((draw) => draw())))
  .then(() => document.body.classList.add("ready"));
