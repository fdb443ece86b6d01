import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { pageOf, readingListOf, searchOf } from "../core/links.js";
import { hitItem, paperList } from "../parts/papers.js";
import { searchBox } from "../parts/search-box.js";
import { buttonLink, columns, field, heading, later, nothing, problem, section } from "../parts/sections.js";
import { describe, nameField } from "../parts/suggesting.js";

const FILTERS = ["since", "until", "venue", "author", "topic"];

export async function draw({ parameters }) {
  const q = parameters.get("q")?.trim() ?? "";
  const filters = Object.fromEntries(FILTERS.map((name) => [name, parameters.get(name)]));
  const box = searchBox({ value: q, autofocus: !q, buttons: h("button.primary", "Search") });
  box.id = "search";
  const top = [heading({ title: q || "Search", shownTitle: "Search" }), box];
  if (!q) return top;
  const asked = { q, ...filters, limit: 20 };
  const hits = await get("/search", asked).then(
    (first) =>
      paperList(first, "/search", asked, hitItem) ??
      nothing("No paper matches. Try other words, or fewer filters."),
    (error) => problem(error),
  );
  const invitation = h(
    "div.card.invitation",
    { id: "filters" },
    h("p", "New to the subject? Get its prerequisites and key papers in an order that you can follow."),
    buttonLink("Plan a reading list", readingListOf(q)),
  );
  const side = [invitation, section("Narrow it", filterFields(q, filters)), namesakes(q)];
  const toFilters = h("a.to-filters", { href: "#filters" }, "Filters and reading list ↓");
  return [
    top,
    toFilters,
    columns(section("Papers", hits, "best first, with the concepts that matched"), side),
  ];
}

/** The fields belong to the search box's form, so that a new query keeps them. */
function filterFields(q, filters) {
  const attributes = (name) => ({ name, value: filters[name], form: "search" });
  const year = (label, name) =>
    field(label, h("input", { type: "number", min: 0, max: 9999, ...attributes(name) }));
  const named = (label, name) => field(label, nameField(name, attributes(name)));
  const isFiltered = Object.values(filters).some(Boolean);
  return h(
    "div.filters",
    [year("From", "since"), year("Until", "until")],
    [named("Venue", "venue"), named("Author", "author"), named("Topic", "topic")],
    h(
      "div.actions",
      h("button", { form: "search" }, "Apply"),
      isFiltered && h("a", { href: searchOf(q) }, "Clear"),
    ),
  );
}

function namesakes(q) {
  const item = (found) =>
    h("li", h("a", { href: pageOf(found.kind, found.id) }, found.name), h("span", describe(found)));
  return later(get("/suggestions", { q: q.slice(0, 200) }), ({ items }) => {
    const things = items.filter((found) => found.kind !== "document");
    return section("In the atlas", things.length > 0 && h("ul.index", things.map(item)));
  });
}
