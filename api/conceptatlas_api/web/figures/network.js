// A small graph as named boxes and lines: a paper's concept map, or the result of a query.
import { s } from "../core/dom.js";
import { shortened } from "../core/format.js";
import { arrowHead } from "./arrows.js";
import { textWidth, wrapped } from "./measuring.js";
import { layOut } from "./network-layout.js";

const LABEL_SIZE = 11;
const LONGEST_LABEL = 24;

/**
 * A node has an `id`, a `name`, a font `size` and `attributes`; with an `href` among them it is a link. An edge has
 * a `source`, a `target`, a `width`, a `label` and `attributes`. Gives the drawing and the elements of each.
 */
export function drawNetwork({ nodes, edges, width, height, directed }) {
  const placeOf = new Map(nodes.map((node, at) => [node.id, at]));
  const boxes = nodes.map((node) => boxOf(node, Math.min(150, width / 3.2)));
  const links = edges.map((edge) => [placeOf.get(edge.source), placeOf.get(edge.target)]);
  layOut(boxes, links, width, height).forEach((place, at) => Object.assign(boxes[at], place));
  const taken = [...boxes];
  const edgeElements = edges.map((edge, at) =>
    drawEdge(edge, boxes[links[at][0]], boxes[links[at][1]], taken),
  );
  const nodeElements = nodes.map((node, at) => drawNode(node, boxes[at]));
  const drawing = s(
    "g.network",
    { class: directed && "directed" },
    directed && arrowHead(),
    edgeElements,
    nodeElements,
  );
  return { drawing, nodeElements, edgeElements };
}

function boxOf({ name, size }, room) {
  const lines = wrapped(shortened(name, 56), size, room, 3, 500).map((line) => shortened(line, 30));
  const width = Math.max(...lines.map((line) => textWidth(line, size, 500))) + 20;
  return { lines, width, height: lines.length * size * 1.2 + 12 };
}

function drawNode(node, { x, y, width, height, lines }) {
  const line = (text, at) => s("tspan", { x, y: y + (at - (lines.length - 1) / 2) * node.size * 1.2 }, text);
  return s(
    node.attributes.href ? "a.node" : "g.node",
    { "aria-label": node.name, ...node.attributes },
    s("title", node.name),
    s("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: Math.min(14, height / 2) }),
    s("text", { "font-size": node.size }, lines.map(line)),
  );
}

function drawEdge(edge, from, to, taken) {
  const [start, end] = [rim(from, to), rim(to, from)];
  const d = `M${start.x} ${start.y} L${end.x} ${end.y}`;
  const isBrief = Boolean(edge.label) && edge.label.length <= LONGEST_LABEL;
  const lines = [s("path.reach", { d }), s("path.line", { d, "stroke-width": edge.width })];
  return s("g.edge", edge.attributes, lines, isBrief && freeLabel(edge.label, start, end, taken));
}

/** Where the line towards the other box leaves this one. */
function rim(box, other) {
  const [dx, dy] = [other.x - box.x, other.y - box.y];
  const share = Math.min(0.5, (box.width / 2 + 2) / Math.abs(dx), (box.height / 2 + 2) / Math.abs(dy));
  return { x: box.x + dx * share, y: box.y + dy * share };
}

/** A label on the line, if there is a spot where it covers nothing. */
function freeLabel(text, start, end, taken) {
  const size = { width: textWidth(text, LABEL_SIZE) + 6, height: LABEL_SIZE + 4 };
  const spotAt = (share) => ({
    ...size,
    x: start.x + (end.x - start.x) * share,
    y: start.y + (end.y - start.y) * share,
  });
  const isClearOf = (spot) => (box) =>
    Math.abs(box.x - spot.x) > (box.width + spot.width) / 2 ||
    Math.abs(box.y - spot.y) > (box.height + spot.height) / 2;
  const spot = [0.5, 0.38, 0.62]
    .map(spotAt)
    .find((each) => each.x > each.width / 2 && taken.every(isClearOf(each)));
  if (!spot) return null;
  taken.push(spot);
  return s("text", { x: spot.x, y: spot.y, "font-size": LABEL_SIZE }, text);
}
