// A paper between what it builds on and what built on it, above what is cited with it.
import { fill, h, joined, s, whenSized } from "../core/dom.js";
import { number, titleOf } from "../core/format.js";
import { paperLink, workLink } from "../core/links.js";

const GROUPS = { builds_on: "Builds on", built_on_by: "Built on by", cited_with: "Cited with" };

export function lineageFigure(paper, lineage) {
  if (Object.values(lineage).every((relatives) => !relatives.length)) return null;
  const [before, after, beside] = Object.entries(GROUPS).map(
    ([name, title]) =>
      lineage[name].length > 0 && h(`div.${name}`, h("h3", title), h("ul", lineage[name].map(relative))),
  );
  const own = h("p.own", titleOf(paper), h("small", paper.year));
  const lines = s("svg", { "aria-hidden": "true" });
  const figure = h("figure.lineage", lines, before, own, after, beside);

  function draw() {
    const frame = figure.getBoundingClientRect();
    const edge = (element, side) => {
      const box = element.getBoundingClientRect();
      return [box[side] - frame.left, box.top + box.height / 2 - frame.top];
    };
    const isStacked = own.offsetWidth > frame.width / 2;
    const curves = (group, ownSide, side) =>
      [...(group ? group.querySelectorAll("li") : [])].map((item) => {
        const [[x, y], [toX, toY]] = [edge(own, isStacked ? "left" : ownSide), edge(item, isStacked ? "left" : side)];
        const bend = isStacked ? 0 : (x + toX) / 2;
        return s("path", { d: `M${x} ${y} C${bend} ${y} ${bend} ${toY} ${toX} ${toY}` });
      });
    fill(lines, curves(before, "left", "right"), curves(after, "right", "left"));
  }
  return whenSized(figure, draw);
}

function relative(each) {
  const facts = [
    each.year !== null && String(each.year),
    each.cited_by > 0 && `cited by ${number(each.cited_by)} here`,
    each.together > 0 && `${number(each.together)} cite${each.together === 1 ? "s" : ""} both`,
    !each.held && "not in the atlas",
  ];
  return h(
    "li",
    { class: !each.held && "absent" },
    each.held ? paperLink(each) : workLink(each),
    h("small", joined(facts, " · ")),
  );
}
