// The rows of a query as a table. A node is a link to its page.
import { h, joined } from "../core/dom.js";
import { shortened } from "../core/format.js";
import { pageOf } from "../core/links.js";
import { isNode, isRelationship, nodeName } from "../figures/result-graph.js";
import { button } from "./sections.js";

const ROWS_AT_A_TIME = 100;
const LONGEST_TEXT = 600;
const LONGEST_LIST = 50;

export function resultTable({ columns, rows }) {
  const isNumeric = (column) => rows.some((row) => ["number", "bigint"].includes(typeof row[column]));
  const isProse = (column) => rows.some((row) => typeof row[column] === "string" && row[column].length > 60);
  const classes = columns.map((column) => (isNumeric(column) ? "numeric" : isProse(column) && "prose"));
  const body = h("tbody");
  const more = button("Show more", showMore, ".more");

  function showMore() {
    const next = rows.slice(body.children.length, body.children.length + ROWS_AT_A_TIME);
    const cells = (row) => columns.map((column, at) => h("td", { class: classes[at] }, shown(row[column])));
    body.append(...next.map((row) => h("tr", cells(row))));
    more.hidden = body.children.length === rows.length;
  }
  showMore();
  const head = h(
    "thead",
    h(
      "tr",
      columns.map((column, at) => h("th", { scope: "col", class: classes[at] }, column)),
    ),
  );
  return [
    h("div.scrolls", { tabindex: 0, role: "region", "aria-label": "Rows" }, h("table", head, body)),
    more,
  ];
}

function shown(value) {
  if (value === null) return h("span.null", "null");
  if (typeof value !== "object") return shortened(String(value), LONGEST_TEXT);
  if (Array.isArray(value)) {
    return [
      "[",
      joined(value.slice(0, LONGEST_LIST).map(shown), ", "),
      value.length > LONGEST_LIST && ", …",
      "]",
    ];
  }
  if (isNode(value))
    return h("a.chip", { href: pageOf(value._label, value.id), title: properties(value) }, nodeName(value));
  if (isRelationship(value)) return h("code", { title: properties(value) }, `:${value._type}`);
  if (Array.isArray(value._nodes) && Array.isArray(value._relationships)) return path(value);
  return [
    "{",
    joined(
      Object.entries(value).map(([key, inner]) => [`${key}: `, shown(inner)]),
      ", ",
    ),
    "}",
  ];
}

function path({ _nodes: nodes, _relationships: relationships }) {
  return nodes.map((node, at) => {
    const edge = relationships[at];
    if (!isRelationship(edge)) return shown(node);
    const isForward = edge._source.id === node?.id && edge._source._label === node?._label;
    return [shown(node), isForward ? " –" : " ←", shown(edge), isForward ? "→ " : "– "];
  });
}

function properties(value) {
  const own = Object.entries(value).filter(([key]) => !key.startsWith("_"));
  return own.map(([key, inner]) => `${key}: ${shortened(String(inner), 200)}`).join("\n");
}
