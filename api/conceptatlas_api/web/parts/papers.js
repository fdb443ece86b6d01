// Papers in lists.
import { get } from "../core/api.js";
import { h, joined } from "../core/dom.js";
import { authorLine, counted, titleOf } from "../core/format.js";
import { pageOf } from "../core/links.js";
import { growingList, later, nothing } from "./sections.js";

// Most papers propose a method, so that goes without saying.
const NOTABLE_ROLES = ["lesson", "survey", "tutorial", "resource", "position"];

export function paperSummary(paper, ...below) {
  const [place, year] = [paper.book || paper.venue || "", String(paper.year ?? "")];
  const published = place.includes(year) ? place : `${place} ${year}`.trim();
  const cited = paper.citation_count > 0 && counted(paper.citation_count, "citation");
  return h(
    "div.paper",
    h("a.title", { href: pageOf("document", paper.id) }, titleOf(paper)),
    NOTABLE_ROLES.includes(paper.role) && [" ", h("span.tag", paper.role)],
    h("p.byline", joined([authorLine(paper.authors), published, cited], " · ")),
    below,
  );
}

export const paperItem = (paper) => h("li", paperSummary(paper));
export const reasonedItem = (entry) => h("li", paperSummary(entry, h("p.reason", entry.reason)));

export const likenessItem = (hit) => h("li", paperSummary(hit, conceptChips(hit.concepts.slice(0, 3))));

export function hitItem(hit) {
  const link = hit.links.find((each) => each.phrase);
  const inWords = link && h("p.matched-link", link.source, " ", h("i", link.phrase), " ", link.target);
  const why = h("p.reason", hit.snippet ? `“${hit.snippet}”` : hit.reason);
  return h("li", paperSummary(hit, why, conceptChips(hit.concepts.slice(0, 5)), inWords));
}

function conceptChips(names) {
  const chip = (name) => h("a.chip", { href: pageOf("concept", name) }, name);
  return names.length > 0 && h("p.chips.small", names.map(chip));
}

export function paperList(first, path, parameters, drawItem = paperItem) {
  if (!first.items.length) return null;
  return growingList("ol.papers", first, (offset) => get(path, { ...parameters, offset }), drawItem);
}

export function fetchedPapers(path, parameters, drawItem) {
  const draw = (first) => paperList(first, path, parameters, drawItem) ?? nothing("The atlas holds none.");
  return later(get(path, parameters), draw);
}
