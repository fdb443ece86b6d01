// What the atlas holds, in the footer.
import { get } from "../core/api.js";
import { fill, h, joined } from "../core/dom.js";
import { counted, papersAndLessons } from "../core/format.js";

const LISTS = { Topic: "topic", Author: "author", Venue: "venue" };

/** Gives the answer of /info too. */
export async function showHoldings() {
  const atlas = await get("/info");
  const list = ([label, noun]) => h("a", { href: `/${noun}s` }, counted(atlas.nodes[label], noun));
  const late = atlas.documents_since_refresh + atlas.edits_since_refresh;
  const counts = () => [
    papersAndLessons(atlas.nodes.Document, atlas.lessons),
    counted(atlas.nodes.Concept, "concept"),
    ...Object.entries(LISTS).map(list),
    late > 0 && h("a", { href: "/add#learning" }, `${counted(late, "change")} not yet in the figures`),
  ];
  fill(document.querySelector("#holdings"), atlas.generation > 0 && joined(counts(), " · "));
  document.body.classList.toggle("no-atlas", !atlas.generation);
  return atlas;
}
