// The nodes and relationships in a query's rows, as a picture.
import { fill, h, s, set, whenSized } from "../core/dom.js";
import { hasPage, pageOf } from "../core/links.js";
import { drawNetwork } from "./network.js";
import { zoomable } from "./zooming.js";

const MOST_NODES = 150;
const MOST_EDGES = 600;
const HUES = { Document: 65, Concept: 195, Topic: 305, Author: 140, Venue: 25 };

export const isNode = (value) => hasPage(value?._label) && typeof value.id === "string";
export const isRelationship = (value) =>
  Boolean(value?._type) && isNode(value._source) && isNode(value._target);
export const nodeName = (node) => String(node.name || node.title || node.id);

/** Finds them wherever they lie: in paths, lists and maps too. */
export function graphIn(rows) {
  const [nodes, edges] = [new Map(), new Map()];
  const keyOf = (node) => `${node._label}:${node.id}`;

  function visit(value) {
    if (value === null || typeof value !== "object") return;
    if (isNode(value)) return void nodes.set(keyOf(value), { ...nodes.get(keyOf(value)), ...value });
    if (isRelationship(value)) {
      const edge = { source: keyOf(value._source), target: keyOf(value._target), label: String(value._type) };
      edges.set(JSON.stringify(edge), edge);
    }
    Object.values(value).forEach(visit);
  }
  visit(rows);
  return { nodes, edges: [...edges.values()] };
}

export function resultGraph(graph) {
  const kept = new Map([...graph.nodes].slice(0, MOST_NODES));
  const nodes = [...kept].map(([id, node]) => ({
    id,
    name: nodeName(node),
    size: 12,
    attributes: { href: pageOf(node._label, node.id), "--hue": HUES[node._label] },
  }));
  const joining = graph.edges.filter(
    ({ source, target }) => source !== target && kept.has(source) && kept.has(target),
  );
  const types = [...new Set(joining.map((edge) => edge.label))];
  // One type needs no label on every line: the caption names it.
  const edges = joining
    .slice(0, MOST_EDGES)
    .map((edge) => ({ ...edge, label: types.length > 1 && edge.label, width: 1.2, attributes: {} }));
  const scene = s("g");
  const surface = s("svg", { role: "group", "aria-label": "The result as a graph" }, scene);
  const zoom = zoomable(surface, ({ k, x, y }) =>
    set(scene, { transform: `translate(${x} ${y}) scale(${k})` }),
  );

  function draw(width, height) {
    const room = Math.max(1, Math.sqrt((nodes.length * 15000) / (width * height)));
    const { drawing, nodeElements, edgeElements } = drawNetwork({
      nodes,
      edges,
      width: width * room - 60,
      height: height * room - 24,
      directed: true,
    });
    fill(scene, set(drawing, { transform: `scale(${1 / room}) translate(12 12)` }));
    zoom.reset();

    function point(id) {
      const touches = (edge) => edge.source === id || edge.target === id;
      const near = edges.filter(touches).flatMap((edge) => [edge.source, edge.target]);
      edgeElements.forEach((element, at) => element.classList.toggle("picked", touches(edges[at])));
      nodeElements.forEach((element, at) => element.classList.toggle("near", near.includes(nodes[at].id)));
      surface.classList.toggle("pointing", near.length > 0);
    }
    nodeElements.forEach((element, at) => {
      const [enter, leave] = [() => point(nodes[at].id), () => point(null)];
      set(element, { onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave });
    });
  }

  const labels = [...new Set([...kept.values()].map((node) => node._label))];
  const caption = h(
    "p.legend",
    labels.map((label) => h("span.key", { "--hue": HUES[label] }, label)),
    types.length === 1 && h("span", `→ ${types[0]}`),
    graph.nodes.size > MOST_NODES && h("span", `The first ${MOST_NODES} of ${graph.nodes.size} nodes`),
    joining.length > MOST_EDGES && h("span", `The first ${MOST_EDGES} of ${joining.length} relationships`),
  );
  return h(
    "figure.result-graph",
    { "--nodes": nodes.length },
    whenSized(h("div.stage", surface, zoom.buttons), draw),
    h("figcaption", caption),
  );
}
