// The ways to correct a concept.
import { h, set } from "../core/dom.js";
import { pageOf } from "../core/links.js";
import { changeDialog, edit } from "./change-dialog.js";
import { button, field, menu } from "./sections.js";
import { nameField } from "./suggesting.js";

const LASTING = "The correction survives every rebuild, and can be undone under Corrections.";

export function correctionMenu(concept) {
  const item = (text, dialog) => button(text, () => changeDialog(dialog(concept)), ".plain");
  return menu("Correct", [
    item("Add a prerequisite", requiring),
    item("Rename", renaming),
    item("Merge into another concept", merging),
    item("Hide", hiding),
  ]);
}

export function forbidButton(later, earlier) {
  const dialog = {
    title: "Remove this dependency",
    explanation: `“${later.name}” will no longer need “${earlier.name}”. ${LASTING}`,
    verb: "Remove it",
    send: () => edit("forbid", later.id, earlier.id),
  };
  const label = `Wrong? Say that ${later.name} does not need ${earlier.name}`;
  return set(
    button("Wrong?", () => changeDialog(dialog), ".plain.faint"),
    { "aria-label": label },
  );
}

const requiring = (concept) => ({
  title: "Add a prerequisite",
  explanation: `What must be learned before “${concept.name}”? ${LASTING}`,
  fields: [
    field("Prerequisite", nameField("concept", { name: "other", required: true })),
    field("Reason (optional)", h("input", { type: "text", name: "reason", maxlength: 2000 })),
  ],
  verb: "Add it",
  send: ({ other, reason }) => edit("require", concept.id, other, reason.trim()),
});

const renaming = (concept) => ({
  title: "Rename this concept",
  explanation: `The old name will still find it. ${LASTING}`,
  fields: field("Name", h("input", { type: "text", name: "name", value: concept.name, required: true })),
  verb: "Rename it",
  send: ({ name }) => edit("rename", concept.id, name),
});

const merging = (concept) => ({
  title: "Merge into another concept",
  explanation: `“${concept.name}” becomes another name for it. ${LASTING}`,
  fields: field("Merge into", nameField("concept", { name: "other", required: true })),
  verb: "Merge them",
  send: ({ other }) => edit("merge", concept.id, other),
  next: ({ other }) => pageOf("concept", other),
});

const hiding = (concept) => ({
  title: "Hide this concept",
  explanation: `“${concept.name}” leaves the maps, the topics and the graph. ${LASTING}`,
  verb: "Hide it",
  send: () => edit("hide", concept.id),
  next: () => "/edits",
});
