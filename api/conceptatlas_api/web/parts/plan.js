// A reading list or a path: the diagram of its steps beside their papers.
import { apiAddress } from "../core/api.js";
import { h } from "../core/dom.js";
import { pageOf } from "../core/links.js";
import { stepDiagram } from "../figures/steps.js";
import { evidence } from "./evidence.js";
import { paperSummary } from "./papers.js";
import { copyAddressButton, menu } from "./sections.js";

const FORMATS = {
  bibtex: "BibTeX",
  ris: "RIS (Zotero, EndNote)",
  markdown: "Markdown",
  csv: "CSV",
  text: "Plain text",
  json: "JSON",
  svg: "Diagram as SVG",
  mermaid: "Diagram as Mermaid",
};

export function planActions(path, parameters) {
  const item = ([format, name]) =>
    h("a", { href: apiAddress(path, { ...parameters, format }), download: true }, name);
  return [menu("Export", Object.entries(FORMATS).map(item)), copyAddressButton()];
}

/** `stepControl(step)` and `paperControl(entry)` may give a control to put beside each. */
export function planView(plan, { stepControl, paperControl } = {}) {
  const notes = plan.notes.map((note) => h("p.note", note));
  if (!plan.steps.length) return notes;
  const diagram = stepDiagram(plan);

  function stepSection(step) {
    const paper = (entry, place) =>
      entry.step === step.number &&
      h(
        "li",
        h("span.place", place + 1),
        paperSummary(entry, h("p.reason", entry.reason)),
        paperControl?.(entry),
      );
    const name = step.concept ? h("a", { href: pageOf("concept", step.concept) }, step.name) : step.name;
    const point = () => diagram.point(step.number);
    return h(
      `section.step.${step.kind}`,
      { id: `step-${step.number}`, onpointerenter: point, onfocusin: point },
      h("header", h("div", h("p.kind", stage(step, plan)), h("h2", name)), stepControl?.(step)),
      evidence(step.reason),
      h("ol.papers.numbered", plan.entries.map(paper)),
    );
  }
  const steps = h(
    "div.steps",
    { onpointerleave: () => diagram.point(null) },
    notes,
    plan.steps.map(stepSection),
  );
  return h("div.plan", h("nav", { "aria-label": "Steps" }, diagram.element), steps);
}

function stage(step, plan) {
  if (step.kind === "start") return "You know";
  if (step.kind === "subject") return plan.steps.length > 1 ? "The goal" : "The subject";
  return step.number === 1 ? "First" : "Then";
}
