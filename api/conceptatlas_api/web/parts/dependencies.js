// What comes before and after a concept or a topic, with the evidence for each edge.
import { h } from "../core/dom.js";
import { linkTo } from "../core/links.js";
import { nothing } from "./sections.js";

export function dependencyItem(kind, edge, control) {
  const strength = `Strength ${edge.weight.toFixed(2)}, by the method “${edge.method}”`;
  const meter = h("span.meter", {
    "--share": edge.weight,
    role: "img",
    title: strength,
    "aria-label": strength,
  });
  return h("li", h("div", linkTo(kind, edge), meter, control), h("p.grounds", edge.reason));
}

export function beforeAndAfter(name, before, after) {
  return h(
    "div.before-after",
    h(
      "section.before",
      h("h2", "Learn first"),
      before ?? nothing("The atlas knows of nothing that must come first."),
    ),
    h("div.here", { "aria-hidden": "true" }, h("span", name)),
    h("section.after", h("h2", "Leads on to"), after ?? nothing("Nothing in the atlas builds on it yet.")),
  );
}
