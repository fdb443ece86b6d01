// What a sender can say about the files: their columns and encoding, and whether they replace.
import { fill, h } from "../core/dom.js";
import { checkbox, field } from "./sections.js";

const COLUMNS = {
  title: "Title",
  abstract: "Abstract",
  text: "Full text",
  year: "Year",
  authors: "Authors",
  venue: "Venue",
  doi: "DOI",
  id: "Id",
  references: "References",
};

export function uploadOptions() {
  const headings = h("datalist", { id: "headings" });
  const column = ([name, label]) => field(`${label} column`, h("input", { type: "text", name, list: "headings" }));
  const form = h(
    "form.stack",
    { onsubmit: (event) => event.preventDefault() },
    h("p.legend", "A table’s columns are found by their headings. Name only those that are missed."),
    h("div.fields", Object.entries(COLUMNS).map(column), headings),
    h("div.fields", field("Encoding, if not Unicode", h("input", { type: "text", name: "encoding", placeholder: "cp1251" }))),
    checkbox("replace", "Replace stored papers that have the same ids"),
  );
  const element = h("details.upload-options", h("summary", "Options: columns, encoding, replacing"), form);

  function parameters() {
    const given = (name) => form.elements.namedItem(name).value.trim();
    const column = Object.keys(COLUMNS).flatMap((name) => (given(name) ? `${name}=${given(name)}` : []));
    return { column, encoding: given("encoding"), replace: form.elements.replace.checked || null };
  }

  /** Opens them if the job's messages ask for one, and says whether they do. */
  function offerFor(job) {
    const messages = [job.error, ...job.warnings].join("\n");
    const found = messages.match(/\(found: (.*)\)\./)?.[1].split(", ") ?? [];
    if (found.length) fill(headings, found.map((value) => h("option", { value })));
    const isAsked = /--(column|encoding|replace)/.test(messages);
    element.open ||= isAsked;
    return isAsked;
  }
  return { element, parameters, offerFor };
}
