// The one search box: it leads to a search, a reading list, or straight to a thing in the atlas.
import { h } from "../core/dom.js";
import { pageOf, readingListOf } from "../core/links.js";
import { describe, suggesting } from "./suggesting.js";

export function searchBox({ placeholder, value, buttons, autofocus }) {
  const input = h("input", { type: "search", name: "q", required: true, placeholder, value, autofocus });
  input.setAttribute("aria-label", "Search");
  const option = (name, note, href) => ({ name, note, choose: () => location.assign(href) });
  const optionsFor = (typed, items) => [
    ...items.map((found) => option(found.name || found.id, describe(found), pageOf(found.kind, found.id))),
    { name: `Search the papers for “${typed}”`, note: "↵", choose: () => form.requestSubmit() },
    option(`Plan a reading list on “${typed}”`, "", readingListOf(typed)),
  ];
  const form = h(
    "form.search-box",
    { role: "search", action: "/search", onformdata: keepFilters },
    suggesting(input, { optionsFor }),
    buttons,
  );
  // Enter presses the first button, so that is the one that stands out.
  form.querySelectorAll("button").forEach((button, at) => button.classList.toggle("primary", at === 0));
  return form;
}

function keepFilters({ formData }) {
  if (location.pathname !== "/search") return;
  for (const [name, value] of new URLSearchParams(location.search)) if (!formData.has(name)) formData.set(name, value);
}
