import { address, get } from "../core/api.js";
import { h, joined } from "../core/dom.js";
import { linkTo } from "../core/links.js";
import { shareChart } from "../figures/shares.js";
import { changeTable, share, span, table } from "../parts/changes.js";
import { field, heading, nothing, problem, section } from "../parts/sections.js";
import { nameField } from "../parts/suggesting.js";

const CHARTED_UNASKED = 3;

export async function draw({ parameters }) {
  const [asked, until] = [parameters.getAll("concept").filter(Boolean), parameters.get("until")];
  const here = (concept) => address("/trends", { concept, until });
  const top = (kept) => [
    heading({ title: "Trends", lead: "The share of the papers that use a concept, year by year." }),
    controls(kept, until),
  ];
  let found;
  try {
    found = await get("/trends", { concept: asked, until });
  } catch (error) {
    if (error.status !== 404) throw error;
    // The form puts the name that was typed last.
    const kept = asked.slice(0, -1);
    return [top(kept), problem(error, (name) => here([...kept, name]))];
  }
  const { rising, falling, earlier, recent, concepts, replacements } = found;
  const ids = concepts.map(({ id }) => id);
  const charted = ids.length || !recent ? concepts : await leaders(found, until);
  const without = ({ id, name }) =>
    h("a.chip", { href: here(ids.filter((other) => other !== id)), "aria-label": `Remove ${name}` }, name, " ×");
  const changes = (title, list) =>
    section(title, changeTable(list, earlier, recent, until) ?? nothing(`Nothing is clearly ${title.toLowerCase()}.`));
  return [
    top(ids),
    ids.length > 0 && h("p.chips", concepts.map(without)),
    shareChart(charted),
    concepts.map((concept) => section(`Beside ${concept.name}`, neighbours(concept), "its neighbours over time")),
    !recent && nothing("Trends need dated papers from two years or more."),
    recent && !ids.length && h("div.halves", changes("Rising", rising), changes("Falling", falling)),
    section("What took a method’s place", replacementTable(replacements), "shares of the task’s papers"),
  ];
}

/** The histories of what moved most. A small library may have no sure trend, and shows its commonest concepts. */
async function leaders({ rising, falling }, until) {
  let chosen = [rising, falling].flatMap((list) => list.slice(0, CHARTED_UNASKED));
  if (!chosen.length) chosen = (await get("/concepts", { limit: CHARTED_UNASKED })).items;
  return (await get("/trends", { concept: chosen.map(({ id }) => id), until })).concepts;
}

function controls(kept, until) {
  const form = h(
    "form.actions",
    { action: "/trends" },
    kept.map((value) => h("input", { type: "hidden", name: "concept", value })),
    field("Add a concept", nameField("concept", { name: "concept" }, () => form.requestSubmit())),
    field("Up to the year", h("input", { type: "number", name: "until", value: until, min: 0, max: 9999 })),
    h("button.primary", "Show"),
  );
  return form;
}

function neighbours(history) {
  const links = (concepts) => joined(concepts.map((each) => linkTo("concept", each)), " · ");
  const eras = history.neighbours.filter(({ concepts }) => concepts.length);
  return eras.length > 0 && h("dl.eras", eras.map((era) => [h("dt", span(era.period)), h("dd", links(era.concepts))]));
}

function replacementTable(replacements) {
  const method = (it) => [linkTo("concept", it), h("small", `${share(it.before)} → ${share(it.after)}`)];
  const row = (each) => [
    [linkTo("concept", each.task), h("small", `${span(each.earlier)} → ${span(each.recent)}`)],
    method(each.old),
    method(each.new),
  ];
  return table(["In papers on", "Gave way", "Took over"], replacements.map(row), ".replacements");
}
