import { get } from "../core/api.js";
import { h, joined } from "../core/dom.js";
import { readingListOf } from "../core/links.js";

/** Links to some reading lists. A small atlas may have no strong prerequisites, and offers its commonest concepts. */
export async function subjectsToTry(limit) {
  let { items } = await get("/subjects", { limit });
  if (!items.length) ({ items } = await get("/concepts", { limit }));
  const links = items.map(({ name }) => h("a", { href: readingListOf(name) }, name));
  return links.length > 0 && h("p.facts", "Try ", joined(links, " · "));
}
