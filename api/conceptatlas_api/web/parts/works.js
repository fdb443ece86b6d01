// Works that papers here cite and the atlas does not hold.
import { at, get } from "../core/api.js";
import { h, joined } from "../core/dom.js";
import { authorLine, counted } from "../core/format.js";
import { workLink } from "../core/links.js";
import { fetchedPapers } from "./papers.js";
import { growingList } from "./sections.js";

function citers(work) {
  const details = h("details", h("summary.byline", `Cited by ${counted(work.cited_by, "paper")} here`));
  const open = () => details.append(fetchedPapers(at`/works/${work.id}/citations`, { limit: 10 }));
  details.addEventListener("toggle", open, { once: true });
  return details;
}

function workItem(work) {
  const byline = [authorLine(work.authors), work.year !== null && String(work.year), work.doi];
  return h(
    "li",
    h(
      "div.paper",
      workLink(work, ".title"),
      h("p.byline", joined(byline, " · ")),
      citers(work),
    ),
  );
}

export function workList(first, path, limit) {
  if (!first.items.length) return null;
  return growingList("ol.papers", first, (offset) => get(path, { limit, offset }), workItem);
}
