// Concepts, topics, authors and venues in lists.
import { h } from "../core/dom.js";
import { number } from "../core/format.js";
import { linkTo, pageOf } from "../core/links.js";

const RELATIONS = { broader: "Broader", narrower: "Narrower", similar: "Similar", correlated: "Often with" };

export function chips(kind, items) {
  const chip = ({ id, name }) => h("a.chip", { href: pageOf(kind, id) }, name);
  return items.length ? h("p.chips", items.map(chip)) : null;
}

/** A ranking with a bar behind each name. */
export function ranking(kind, items) {
  const most = Math.max(...items.map((item) => item.documents));
  const row = (item) =>
    h("li", { "--share": item.documents / most }, linkTo(kind, item), h("span", number(item.documents)));
  return items.length ? h("ol.ranking", items.map(row)) : null;
}

export function relatives(kind, related) {
  const groups = Object.entries(RELATIONS).filter(([relation]) => related[relation].length);
  const group = ([relation, label]) => [h("dt", label), h("dd", chips(kind, related[relation]))];
  return groups.length ? h("dl.relatives", groups.map(group)) : null;
}
