import { s } from "../core/dom.js";

/** The head that the style sheet puts on every arrow. */
export function arrowHead() {
  const size = { markerWidth: 9, markerHeight: 9, markerUnits: "userSpaceOnUse" };
  const marker = { id: "arrow-head", viewBox: "0 0 10 10", refX: 7, refY: 5, orient: "auto", ...size };
  return s("defs", s("marker", marker, s("path", { d: "M0 .5 10 5 0 9.5 2.2 5z" })));
}
