// The addresses of the pages.
import { address, at } from "./api.js";
import { h } from "./dom.js";
import { titleOf } from "./format.js";

const SECTIONS = {
  document: "papers",
  concept: "concepts",
  topic: "topics",
  author: "authors",
  venue: "venues",
};

export const pageOf = (kind, id) => at`/${SECTIONS[kind.toLowerCase()]}/${id}`;
export const hasPage = (kind) => Object.hasOwn(SECTIONS, String(kind).toLowerCase());
export const linkTo = (kind, { id, name }) => h("a", { href: pageOf(kind, id) }, name);
export const paperLink = (paper) => linkTo("document", { id: paper.id, name: titleOf(paper) });
export const readingListOf = (q) => address("/reading-list", { q });
export const searchOf = (q, filters) => address("/search", { q, ...filters });

/** Where to read a paper. Its url comes from a user's file, so only the web's own schemes are followed. */
export function sourceOf({ url, doi }) {
  if (doi) return `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
  return /^https?:\/\//i.test(url) ? url : null;
}

export function outsideLink(href, text, classes = "") {
  return href && h(`a${classes}`, { href, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** For what the atlas does not hold. */
export const workLink = (work, classes = "") =>
  outsideLink(sourceOf(work), `${titleOf(work)} ↗`, classes) ?? h(`span${classes}`, titleOf(work));
