// What the other scripts share. They run in the order of SCRIPTS in page.py.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const points = data.points;
const pointCount = points.x.length;
// The points' ids, and after them those of neighbours that are not on the map.
const { ids, titles } = data.neighbours;
const shownName = (node) => titles[node] || ids[node];

const INK = "#1c2430";
const FONT = { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#5f6b7c" };

/** Strings among the children become text nodes, and so are never read as markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** For plotly's annotations, which read a subset of HTML. */
function plotlyText(text) {
  const letters = [...text];
  const short = letters.length > 32 ? `${letters.slice(0, 31).join("")}…` : text;
  return short.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

const grouped = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
const range = (start, end) => Array.from({ length: end - start }, (_, index) => start + index);
