import { apiAddress, at, get, remove } from "../core/api.js";
import { h, joined, set } from "../core/dom.js";
import { counted, levelName, percent, titleOf } from "../core/format.js";
import { linkTo, outsideLink, readingListOf, sourceOf } from "../core/links.js";
import { conceptMapFigure } from "../figures/concept-map.js";
import { lineageFigure } from "../figures/lineage.js";
import { changeDialog } from "../parts/change-dialog.js";
import { markedText } from "../parts/marked-text.js";
import { fetchedPapers, likenessItem, paperList, paperSummary } from "../parts/papers.js";
import { button, buttonLink, heading, later, menu, nothing, section } from "../parts/sections.js";
import { chips } from "../parts/terms.js";
import { workList } from "../parts/works.js";

const MAP_FORMATS = {
  svg: "Map as SVG",
  dot: "Map as Graphviz",
  mermaid: "Map as Mermaid",
  json: "Map as JSON",
};

export async function draw({ id, atlas }) {
  const path = at`/documents/${id}`;
  const paper = await get(path);
  const [map, marked] = await Promise.all([get(`${path}/map`), get(`${path}/text`)]);
  const text = markedText(marked);
  const hasFullText = marked.text.length > paper.title.length + paper.abstract.length + 100;
  if (hasFullText) set(text.body, { class: "paper-text long", tabindex: 0 });
  const reading = [
    section(
      hasFullText ? "Text" : "Abstract",
      text.body ?? nothing("The atlas has only this paper’s title."),
    ),
    marked.truncated && h("p.note", "Only the start of this long text is shown."),
    section("Introduces", chips("concept", paper.introduces)),
    section("Topics", chips("topic", paper.topics.slice(0, 5).map(withShare))),
  ];
  const figure = map.concepts.length
    ? conceptMapFigure(map, text)
    : nothing("No concept was found in this paper.");
  return [
    heading({
      kind: paper.role === "lesson" ? "Lesson" : "Paper",
      title: titleOf(paper),
      shownTitle: paper.title ? text.title : paper.id,
      lead: joined(
        paper.authors.map((author) => linkTo("author", author)),
        ", ",
      ),
      facts: factsOf(paper),
      actions: actionsOf(paper, path, atlas),
    }),
    h("div.halves.text-and-map", h("div.stack", reading), section("Concept map", figure)),
    later(get(`${path}/lineage`), (found) => section("Place in the literature", lineageFigure(paper, found))),
    h(
      "div.halves",
      h(
        "div.stack",
        section("Read first", readFirst(paper)),
        citing("Cites", `${path}/references`),
        citedWorks(`${path}/works`),
      ),
      h(
        "div.stack",
        section("Similar papers", fetchedPapers(`${path}/similar`, { limit: 6 }, likenessItem)),
        citing("Cited by", `${path}/citations`),
      ),
    ),
  ];
}

const withShare = ({ id, name, weight }) => ({ id, name: [name, " ", h("small", percent(weight))] });

function factsOf(paper) {
  return [
    paper.retracted && h("strong", "Retracted"),
    ...[paper.venue, ...paper.other_venues].map((venue) => venue && linkTo("venue", venue)),
    paper.book && (paper.position ? `${paper.book}, section ${paper.position}` : paper.book),
    paper.year !== null && String(paper.year),
    paper.role !== "lesson" && paper.role,
    levelName(paper.level),
    paper.citation_count > 0 && counted(paper.citation_count, "citation"),
    paper.label && `labelled ${paper.label}`,
    h("code", paper.id),
  ];
}

function actionsOf(paper, path, atlas) {
  const download = ([format, name]) =>
    h("a", { href: apiAddress(`${path}/map`, { format }), download: true }, name);
  const removal = {
    title: "Remove this paper",
    explanation: `“${titleOf(paper)}” leaves the atlas. To bring it back, add its file again.`,
    verb: "Remove it",
    send: () => remove(path),
    next: () => "/add",
  };
  return [
    outsideLink(sourceOf(paper), `Read the ${paper.role === "lesson" ? "lesson" : "paper"} ↗`, ".button.primary"),
    buttonLink("Reading list", readingListOf(paper.id)),
    menu("More", [
      Object.entries(MAP_FORMATS).map(download),
      !atlas.read_only && button("Remove from the atlas", () => changeDialog(removal), ".plain"),
    ]),
  ];
}

function readFirst(paper) {
  return later(get("/reading-list", { q: paper.id, size: 7 }), ({ steps, entries }) => {
    function item(entry) {
      const step = steps.find((each) => each.number === entry.step);
      const purpose = step.kind === "prerequisite" && [
        "For ",
        linkTo("concept", { id: step.concept, name: step.name }),
        ". ",
      ];
      return h("li", paperSummary(entry, h("p.reason", purpose, entry.reason)));
    }
    const earlier = entries.filter((entry) => entry.id !== paper.id);
    return earlier.length
      ? h("ol.papers", earlier.map(item))
      : nothing("The atlas has nothing to read before it.");
  });
}

function citedWorks(path) {
  return later(get(path, { limit: 5 }), (first) =>
    section("Also cites", workList(first, path, 20), "not in the atlas"),
  );
}

function citing(title, path) {
  return later(get(path, { limit: 5 }), (first) =>
    section(title, paperList(first, path, { limit: 10 }), "within the atlas"),
  );
}
