// Concepts whose share of the papers changed between two periods.
import { address } from "../core/api.js";
import { h } from "../core/dom.js";
import { yearSpan } from "../core/format.js";

export const share = (value) => `${(value * 100).toFixed(value < 0.1 ? 1 : 0)}%`;
export const span = ({ first, last }) => yearSpan(first, last);

export function table(headings, rows, classes = "") {
  const row = (tag) => (cells) => h("tr", cells.map((cell) => h(tag, cell)));
  return rows.length ? h(`table${classes}`, h("thead", row("th")(headings)), h("tbody", rows.map(row("td")))) : null;
}

export function changeTable(changes, earlier, recent, until) {
  const row = ({ id, name, before, after }) => [
    h("a", { href: address("/trends", { concept: id, until }) }, name),
    share(before),
    share(after),
  ];
  return recent && table(["Share of papers", span(earlier), span(recent)], changes.map(row), ".changes");
}
