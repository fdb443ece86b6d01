import { address, at, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted, levelName } from "../core/format.js";
import { pageOf, readingListOf, searchOf } from "../core/links.js";
import { yearChart } from "../figures/years.js";
import { correctionMenu, forbidButton } from "../parts/concept-corrections.js";
import { beforeAndAfter, dependencyItem } from "../parts/dependencies.js";
import { fetchedPapers, reasonedItem } from "../parts/papers.js";
import { buttonLink, columns, growingList, heading, section } from "../parts/sections.js";
import { chips, ranking, relatives } from "../parts/terms.js";

const EDGES_IN_VIEW = 4;
const KEY_PAPERS = 6;

export async function draw({ id, atlas }) {
  const path = at`/concepts/${id}`;
  const edges = (side, offset) => get(`${path}/${side}`, { offset, limit: EDGES_IN_VIEW });
  const concept = await get(path);
  const [before, after] = await Promise.all([edges("prerequisites"), edges("dependants")]);

  function edgeList(side, first, control) {
    const item = (edge) => dependencyItem("concept", edge, !atlas.read_only && control(edge));
    return first.items.length
      ? growingList("ol.dependencies", first, (offset) => edges(side, offset), item)
      : null;
  }

  const facts = [
    `A main concept of ${counted(concept.documents, "paper")}`,
    concept.uses > concept.documents && `used in ${counted(concept.uses, "paper")}`,
    concept.first_year !== null && `since ${concept.first_year}`,
    levelName(concept.level),
  ];
  const actions = [
    buttonLink("Reading list", readingListOf(concept.name), ".primary"),
    buttonLink("Path here", address("/path", { goal: concept.name })),
    buttonLink("Trend", address("/trends", { concept: concept.id })),
    buttonLink("Search", searchOf(concept.name)),
    !atlas.read_only && correctionMenu(concept),
  ];
  const lead = concept.aliases.length > 0 && `Also ${concept.aliases.slice(0, 6).join(", ")}`;
  const kind = concept.kind === "other" ? "Concept" : `Concept · ${concept.kind}`;
  const source = concept.defined_in && pageOf("document", concept.defined_in);
  const said = (title, items) => items.length > 0 && section(title, ranking("concept", items));
  return [
    heading({ kind, title: concept.name, lead, facts, actions }),
    concept.definition &&
      h("p.definition", h("q", concept.definition), " ", h("a", { href: source }, "Source")),
    beforeAndAfter(
      concept.name,
      edgeList("prerequisites", before, (edge) => forbidButton(concept, edge)),
      edgeList("dependants", after, (edge) => forbidButton(edge, concept)),
    ),
    columns(
      [
        section("Key papers", fetchedPapers(`${path}/key-papers`, { size: KEY_PAPERS }, reasonedItem)),
        section("All papers", fetchedPapers(`${path}/documents`, { limit: 8 }), "those most about it first"),
      ],
      [
        section("Papers by year", yearChart(concept.years, atlas.years, { hasShares: false }), "as a main concept"),
        said("Used for", concept.used_for),
        said("Done with", concept.done_with),
        said("Evaluated by", concept.evaluated_by),
        section("Topics", chips("topic", concept.topics.slice(0, 8))),
        section("Related concepts", relatives("concept", concept.relatives)),
      ],
    ),
  ];
}
