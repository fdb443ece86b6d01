// The steps of a reading list from top to bottom, with an arrow from each to the steps that need it.
import { h, s } from "../core/dom.js";
import { counted } from "../core/format.js";
import { arrowHead } from "./arrows.js";

const ROW = 54;
const DOT = 13;

/** Gives the diagram, and `point(number)`, which picks out a step and its arrows. */
export function stepDiagram({ steps, entries }) {
  const edges = steps.flatMap((step) => step.needed_for.map((later) => ({ from: step.number, to: later })));
  const bulge = ({ from, to }) => (to - from === 1 ? 0 : 12 + 13 * Math.sqrt((to - from - 1) * 3));
  const x = Math.max(0, ...edges.map(bulge)) * 0.78 + DOT + 4;
  const y = (number) => (number - 0.5) * ROW;

  function path(edge) {
    const [top, bottom, out] = [y(edge.from), y(edge.to), bulge(edge)];
    if (!out) return `M${x} ${top + DOT} V${bottom - DOT - 4}`;
    const side = x - DOT - 3;
    return `M${side + 3} ${top} C${side - out} ${top + 4} ${side - out} ${bottom - 4} ${side} ${bottom}`;
  }

  function row(step) {
    const papers = entries.filter((entry) => entry.step === step.number).length;
    const holds = papers ? counted(papers, "reading") : step.kind === "start" ? "known" : "no reading";
    const pick = () => point(step.number);
    const link = h(
      "a",
      { href: `#step-${step.number}`, onpointerenter: pick, onfocus: pick },
      h("span.dot", step.kind === "start" ? "✓" : step.number),
      h("span", h("b", step.theme || step.name), h("small", holds)),
    );
    return h(`li.${step.kind}`, link);
  }

  function point(number) {
    edges.forEach((edge, at) =>
      arrows[at].classList.toggle("picked", edge.from === number || edge.to === number),
    );
    steps.forEach((step, at) => rows[at].classList.toggle("picked", step.number === number));
  }

  const arrows = edges.map((edge) =>
    s("path", { d: path(edge), class: isImplied(edge, edges) && "implied" }),
  );
  const rows = steps.map(row);
  const picture = s("svg", { width: x + DOT, height: steps.length * ROW, "aria-hidden": "true" });
  picture.append(arrowHead(), s("g.arrows", arrows));
  const sizes = { "--row": `${ROW}px`, "--indent": `${x - DOT}px`, onpointerleave: () => point(null) };
  return { element: h("div.step-diagram", sizes, picture, h("ol", rows)), point };
}

/** Whether other arrows lead the same way. Such an arrow shows only while one of its ends is pointed at. */
function isImplied(edge, edges) {
  const reached = new Set([edge.from]);
  for (const step of reached) {
    for (const other of edges) if (other !== edge && other.from === step) reached.add(other.to);
  }
  return reached.has(edge.to);
}
