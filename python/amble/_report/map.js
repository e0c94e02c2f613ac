// The map: a plotly trace for each group, and shapes over them for the chosen node.

const map = byId("map");
// Without WebGL, as on some remote desktops, the map is drawn as SVG, which is slower.
const TRACE_TYPE = document.createElement("canvas").getContext("webgl") ? "scattergl" : "scatter";
const MARKER_SIZE = Math.max(3, Math.min(10, 380 / Math.sqrt(pointCount)));

function extent(values) {
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const margin = 0.05 * (high - low || 1);
  return [low - margin, high + margin];
}

function trace(group) {
  return {
    type: TRACE_TYPE,
    mode: "markers",
    x: Float64Array.from(group.members, (point) => points.x[point]),
    y: Float64Array.from(group.members, (point) => points.y[point]),
    marker: { color: group.colour, size: MARKER_SIZE, opacity: 0.8 },
    visible: !group.hidden,
    // The page has its own tooltip, in which an id is only text.
    hoverinfo: "none",
  };
}

// Grey groups lie under the others.
let drawnGroups = [];

function drawGroups(groups) {
  drawnGroups = [...groups.filter((group) => group.grey).reverse(), ...groups.filter((group) => !group.grey)];
  const layout = map.layout ?? {
    xaxis: { visible: false, range: extent(points.x) },
    yaxis: { visible: false, range: extent(points.y) },
    margin: { l: 0, r: 0, t: 0, b: 0 },
    font: FONT,
    showlegend: false,
    dragmode: "pan",
    hovermode: "closest",
  };
  return Plotly.react(map, drawnGroups.map(trace), layout, {
    responsive: true,
    scrollZoom: true,
    doubleClick: "autosize",
    showTips: false,
    displaylogo: false,
    displayModeBar: true,
    modeBarButtons: [["pan2d", "zoom2d"], ["zoomIn2d", "zoomOut2d", "autoScale2d"], ["toImage"]],
  });
}

/** `handle` gets the point and the mouse event. */
function onPoint(eventName, handle) {
  map.on(eventName, ({ points: [found], event }) =>
    handle(drawnGroups[found.curveNumber].members[found.pointIndex], event));
}

function ring(point, radius, colour) {
  return {
    type: "circle", xsizemode: "pixel", ysizemode: "pixel", xanchor: points.x[point], yanchor: points.y[point],
    x0: -radius, x1: radius, y0: -radius, y1: radius, fillcolor: colour, line: { color: INK, width: 1.5 },
  };
}

function line(from, to) {
  const { x, y } = points;
  return { type: "line", x0: x[from], y0: y[from], x1: x[to], y1: y[to], line: { color: INK, width: 1 }, opacity: 0.5 };
}

/** Marks a point and its neighbours, or nothing if `point` is null. */
function markPoint(point, neighbours) {
  if (point === null) return Plotly.relayout(map, { shapes: [], annotations: [] });
  const name = { x: points.x[point], y: points.y[point], text: plotlyText(shownName(point)), yanchor: "bottom", yshift: 10 };
  return Plotly.relayout(map, {
    shapes: [
      ...neighbours.map((neighbour) => line(point, neighbour)),
      ...neighbours.map((neighbour) => ring(neighbour, 4, "white")),
      ring(point, 6, INK),
    ],
    annotations: [{ ...name, showarrow: false, bgcolor: INK, borderpad: 4, font: { size: 13, color: "white" } }],
  });
}

/** Moves the map only if the point is out of sight, and keeps the zoom. */
function reveal(point) {
  const place = { xaxis: points.x[point], yaxis: points.y[point] };
  const axes = Object.entries(place).map(([axis, at]) => [axis, at, ...map.layout[axis].range]);
  if (axes.every(([, at, low, high]) => low <= at && at <= high)) return;
  const centred = axes.map(([axis, at, low, high]) => [`${axis}.range`, [at - (high - low) / 2, at + (high - low) / 2]]);
  Plotly.relayout(map, Object.fromEntries(centred));
}
