// The one search box: it leads to a search, a reading list, or straight to a thing in the atlas.
import { h } from "../core/dom.js";
import { pageOf, readingListOf, searchOf } from "../core/links.js";
import { describe, suggesting } from "./suggesting.js";

export function searchBox({ placeholder, value, buttons, autofocus }) {
  const input = h("input", { type: "search", name: "q", required: true, placeholder, value, autofocus });
  input.setAttribute("aria-label", "Search");
  const option = (name, note, href) => ({ name, note, choose: () => location.assign(href) });
  const optionsFor = (typed, items) => [
    ...items.map((found) => option(found.name || found.id, describe(found), pageOf(found.kind, found.id))),
    option(`Search the papers for “${typed}”`, "↵", searchOf(typed)),
    option(`Plan a reading list on “${typed}”`, "", readingListOf(typed)),
  ];
  return h(
    "form.search-box",
    { role: "search", action: "/search" },
    suggesting(input, { optionsFor }),
    buttons,
  );
}
