import { at, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted, levelName } from "../core/format.js";
import { readingListOf } from "../core/links.js";
import { yearChart } from "../figures/years.js";
import { changeDialog, edit } from "../parts/change-dialog.js";
import { beforeAndAfter, dependencyItem } from "../parts/dependencies.js";
import { fetchedPapers, reasonedItem } from "../parts/papers.js";
import { searchWithin } from "../parts/profile.js";
import {
  button,
  buttonLink,
  columns,
  field,
  growingList,
  heading,
  section,
} from "../parts/sections.js";
import { chips, ranking, relatives } from "../parts/terms.js";

const EDGES_IN_VIEW = 4;

export async function draw({ id, atlas }) {
  const path = at`/topics/${id}`;
  const topic = await get(path);
  const facts = [
    counted(topic.documents, "paper"),
    levelName(topic.level),
    `coherence ${topic.coherence.toFixed(2)}`,
  ];
  const actions = [
    buttonLink("Reading list", readingListOf(topic.name), ".primary"),
    !atlas.read_only && button("Rename", () => changeDialog(renaming(topic))),
    searchWithin("topic", topic.name),
  ];
  const keyPapers = fetchedPapers(`${path}/key-papers`, {}, reasonedItem);
  return [
    heading({ kind: "Topic", title: topic.name, facts, actions }),
    chips("concept", topic.concepts),
    beforeAndAfter(topic.name, edgeList(topic.prerequisites), edgeList(topic.dependants)),
    columns(
      [
        section("Key papers", keyPapers),
        section("All papers", fetchedPapers(`${path}/documents`, { limit: 10 }), "the most typical first"),
      ],
      [
        section("Papers by year", yearChart(topic.years, atlas.years)),
        section("Related topics", relatives("topic", topic.relatives)),
        section("Authors", ranking("author", topic.authors)),
        section("Venues", ranking("venue", topic.venues)),
      ],
    ),
  ];
}

function edgeList(edges) {
  const from = (offset) => ({
    items: edges.slice(offset, offset + EDGES_IN_VIEW),
    next_offset: offset + EDGES_IN_VIEW < edges.length ? offset + EDGES_IN_VIEW : null,
  });
  return edges.length
    ? growingList("ol.dependencies", from(0), from, (edge) => dependencyItem("topic", edge))
    : null;
}

const renaming = (topic) => ({
  title: "Rename this topic",
  explanation: "After a rebuild, the name goes to the topic that has these phrases.",
  fields: field("Name", h("input", { type: "text", name: "name", value: topic.name, required: true })),
  verb: "Rename it",
  send: ({ name }) => edit("name-topic", topic.id, name),
});
