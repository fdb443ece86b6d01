import { apiAddress, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted, number } from "../core/format.js";
import { pageOf, readingListOf, searchOf } from "../core/links.js";
import { hitItem, paperList } from "../parts/papers.js";
import { searchBox } from "../parts/search-box.js";
import {
  buttonLink,
  columns,
  field,
  heading,
  later,
  menu,
  nothing,
  problem,
  section,
} from "../parts/sections.js";
import { describe, nameField } from "../parts/suggesting.js";

const FILTERS = ["since", "until", "venue", "author", "topic", "task", "method", "data", "metric"];
const KINDS = { task: "Tasks", method: "Methods", data: "Data", metric: "Metrics" };
const EXPORTS = { bibtex: "BibTeX", ris: "RIS", csv: "CSV" };

export async function draw({ parameters }) {
  const q = parameters.get("q")?.trim() ?? "";
  const filters = Object.fromEntries(FILTERS.map((name) => [name, parameters.get(name)]));
  const box = searchBox({ value: q, autofocus: !q, buttons: h("button.primary", "Search") });
  box.id = "search";
  const asks = q || Object.values(filters).some(Boolean);
  box.querySelector("input").required = !asks;
  const actions = asks && exportMenu(q, filters);
  const top = [heading({ title: q || "Search", shownTitle: "Search", actions, compact: true }), box];
  if (!asks) return top;
  const asked = { q, ...filters, limit: 20 };
  // The list of hits reports any error.
  const summary = get("/search/summary", { q, ...filters }).catch(() => null);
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
  const side = [
    q && invitation,
    section("Narrow it", filterFields(q, filters)),
    later(summary, (found) => found && counts(found, q, filters)),
    q && namesakes(q),
  ];
  const toFilters = h("a.to-filters", { href: "#filters" }, "Filters and reading list ↓");
  const order = q ? "best first, with what matched" : "most cited first";
  const papers = [reading(await summary), section("Papers", hits, order)];
  return [top, q && toFilters, columns(papers, side)];
}

function exportMenu(q, filters) {
  const limit = q ? 100 : 10000;
  const item = ([format, name]) =>
    h(
      "a",
      { href: apiAddress("/search/bibliography", { q, ...filters, limit, format }), download: true },
      name,
    );
  return menu(q ? `Export the best ${limit}` : "Export", Object.entries(EXPORTS).map(item));
}

/** How the query was read, and what it names or asks for. */
function reading(summary) {
  if (!summary) return null;
  const chips = (kind, items) =>
    items.length > 0 &&
    h(
      "p.chips",
      items.map(({ id, name, documents }) =>
        h("a.chip", { href: pageOf(kind, id) }, `${name} · ${counted(documents, "paper")}`),
      ),
    );
  return [
    summary.notes.map((note) => h("p.note", note)),
    section("People", chips("author", summary.people)),
    section("Answers", chips("concept", summary.answers), "from the hits’ typed links"),
  ];
}

function counts(summary, q, filters) {
  const list = ([kind, title]) => {
    const item = ({ name, documents }) =>
      h("li", h("a", { href: searchOf(q, { ...filters, [kind]: name }) }, name), h("span", number(documents)));
    const found = summary.counts[kind];
    const note = `in ${counted(summary.counted, "hit")}`;
    return section(title, found.length > 0 && h("ul.index", found.map(item)), note);
  };
  return h("div.stack", Object.entries(KINDS).map(list));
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
    Object.keys(KINDS)
      .filter((kind) => filters[kind])
      .map((kind) => field(KINDS[kind], nameField("concept", attributes(kind)))),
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
