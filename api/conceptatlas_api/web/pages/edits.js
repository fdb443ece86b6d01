import { get, remove } from "../core/api.js";
import { h, set } from "../core/dom.js";
import { linkTo } from "../core/links.js";
import { changeDialog } from "../parts/change-dialog.js";
import { button, growingList, heading, nothing } from "../parts/sections.js";

const IN_WORDS = {
  require: (concept, prerequisite, reason) => [concept, " needs ", prerequisite, reason && `: ${reason}`],
  forbid: (concept, prerequisite) => [concept, " does not need ", prerequisite],
  rename: (concept, name) => [concept, " is called ", h("b", name)],
  merge: (concept, into) => [concept, " is merged into ", into],
  hide: (concept) => [concept, " is hidden"],
  "name-topic": (phrases, name) => [`The topic of ${topicInWords(phrases)} is called `, h("b", name)],
  pin: (concept, paper) => [paper, " is always on the reading list for ", concept],
  ban: (concept, paper) => [paper, " is never on the reading list for ", concept],
};

const named = (thing) => h("b", thing.id === null ? thing.name : linkTo(thing.kind, thing));

function topicInWords(phrases) {
  const ids = phrases.split(" ").filter((phrase) => !phrase.startsWith("@"));
  return ids.slice(0, 3).join(", ").replaceAll("-", " ");
}

export async function draw({ atlas }) {
  const page = (offset) => get("/edits", { offset, limit: 100 });
  const first = await page();

  function item({ number, action, arguments: words, about, idle }) {
    const sentence = () => IN_WORDS[action](...about.map(named), ...words.slice(about.length));
    const send = () => remove(`/edits/${number}`);
    const undoing = { title: "Undo this correction", explanation: sentence(), verb: "Undo it", send };
    const undo = set(
      button("Undo", () => changeDialog(undoing)),
      { "aria-label": `Undo correction ${number}` },
    );
    const effect = idle && h("small.idle", `No effect now. ${idle}`);
    return h("li", h("span.place", number), h("p", sentence(), effect), !atlas.read_only && undo);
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
