import { get, remove } from "../core/api.js";
import { h, set } from "../core/dom.js";
import { changeDialog } from "../parts/change-dialog.js";
import { button, growingList, heading, nothing } from "../parts/sections.js";

const IN_WORDS = {
  require: (concept, prerequisite, reason) => [
    h("b", concept),
    " needs ",
    h("b", prerequisite),
    reason && `: ${reason}`,
  ],
  forbid: (concept, prerequisite) => [h("b", concept), " does not need ", h("b", prerequisite)],
  rename: (concept, name) => [h("b", concept), " is called ", h("b", name)],
  merge: (concept, into) => [h("b", concept), " is merged into ", h("b", into)],
  hide: (concept) => [h("b", concept), " is hidden"],
  "name-topic": (phrases, name) => [
    `The topic of ${phrases.split(" ").slice(0, 3).join(", ")} is called `,
    h("b", name),
  ],
  pin: (concept, paper) => [h("b", paper), " is always on the reading list for ", h("b", concept)],
  ban: (concept, paper) => [h("b", paper), " is never on the reading list for ", h("b", concept)],
};

export async function draw({ atlas }) {
  const page = (offset) => get("/edits", { offset, limit: 100 });
  const first = await page();

  function item({ number, action, arguments: words }) {
    const sentence = () => IN_WORDS[action](...words);
    const send = () => remove(`/edits/${number}`);
    const undoing = { title: "Undo this correction", explanation: sentence(), verb: "Undo it", send };
    const undo = set(
      button("Undo", () => changeDialog(undoing)),
      { "aria-label": `Undo correction ${number}` },
    );
    return h("li", h("span.place", number), h("p", sentence()), !atlas.read_only && undo);
  }

  const lead = [
    "They survive every rebuild, and a later one overrules an earlier. They are kept in the atlas’s ",
    h("code", "edits.txt"),
    ".",
  ];
  const none = "There are none yet. The page of each concept and topic has a way to correct it.";
  return [
    heading({ title: "Corrections", lead }),
    first.items.length ? growingList("ol.edits", first, page, item) : nothing(none),
  ];
}
