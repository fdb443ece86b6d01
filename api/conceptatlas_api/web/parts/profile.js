// What the pages of an author and of a venue share.
import { counted, yearSpan } from "../core/format.js";
import { searchOf } from "../core/links.js";
import { h } from "../core/dom.js";
import { yearChart } from "../figures/years.js";
import { fetchedPapers } from "./papers.js";
import { columns, heading, section } from "./sections.js";
import { chips, ranking } from "./terms.js";

export function profilePage({ kind, profile, path, atlas, more }) {
  const facts = [counted(profile.documents, "paper"), yearSpan(profile.first_year, profile.last_year)];
  const within = searchWithin(kind, kind === "author" ? profile.id : profile.name); // People have namesakes.
  return [
    heading({ kind, title: profile.name, lead: profile.full_name, facts, actions: within }),
    columns(
      [
        section("Papers by year", yearChart(profile.years, atlas.years)),
        section("Concepts", chips("concept", profile.concepts)),
        section("Papers", fetchedPapers(`${path}/documents`, { limit: 15 }), "newest first"),
      ],
      [section("Topics", ranking("topic", profile.topics)), more],
    ),
  ];
}

export function searchWithin(kind, name) {
  const label = "Search these papers";
  const input = h("input", { type: "search", placeholder: label, "aria-label": label });
  function onsubmit(event) {
    event.preventDefault();
    location.assign(searchOf(input.value, { [kind]: name }));
  }
  return h("form.within", { onsubmit }, input);
}
