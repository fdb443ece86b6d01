// A reading list or a path: the diagram of its steps beside their papers.
import { apiAddress } from "../core/api.js";
import { h, joined } from "../core/dom.js";
import { authorLine } from "../core/format.js";
import { pageOf, workLink } from "../core/links.js";
import { stepDiagram } from "../figures/steps.js";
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

/** `stepControl(step)` and `paperControl(entry, step)` may give a control to put beside each. */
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
        paperSummary(
          entry,
          entry.minutes && h("p.byline", `About ${entry.minutes} minutes`),
          h("p.reason", entry.reason),
        ),
        paperControl?.(entry, step),
      );
    const link = step.concept ? h("a", { href: pageOf("concept", step.concept) }, step.name) : step.name;
    const name = step.theme || link;
    const absent = plan.missing.filter((work) => work.step === step.number).map(absentItem);
    const point = () => diagram.point(step.number);
    return h(
      `section.step.${step.kind}`,
      { id: `step-${step.number}`, onpointerenter: point, onfocusin: point },
      h("header", h("div", h("p.kind", stage(step, plan)), h("h2", name)), stepControl?.(step)),
      step.definition && h("p.definition", `“${step.definition}”`),
      h("p.grounds", step.reason),
      h("ol.papers.numbered", plan.entries.map(paper), absent),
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

function absentItem(work) {
  const byline = joined([authorLine(work.authors), work.year !== null && String(work.year)], " · ");
  const below = [h("p.byline", byline), h("p.reason", work.reason)];
  const tag = h("span.tag", "not in this atlas");
  return h("li.absent", h("span.place", "+"), h("div.paper", workLink(work, ".title"), " ", tag, below));
}

function stage(step, plan) {
  if (step.kind === "start") return "You know";
  if (step.theme) return plan.steps.find((each) => each.kind === "subject").name;
  if (step.kind === "subject") return "The subject";
  return step.number === 1 ? "First" : "Then";
}
