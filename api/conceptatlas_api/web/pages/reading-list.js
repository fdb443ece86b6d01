// The address holds the whole request, so a list can be shared, and Back undoes a tick.
import { address, at, get, newestOnly } from "../core/api.js";
import { fill, h, set } from "../core/dom.js";
import { counted, shortened, titleOf, yearSpan } from "../core/format.js";
import { changeDialog, edit } from "../parts/change-dialog.js";
import { planActions, planView } from "../parts/plan.js";
import { button, choice, field, heading, problem } from "../parts/sections.js";
import { subjectsToTry } from "../parts/subjects.js";
import { nameField } from "../parts/suggesting.js";

const LEVELS = [
  ["beginner", "New to the field"],
  ["", "Know the basics"],
  ["advanced", "Work in the field"],
];

export async function draw({ parameters, atlas }) {
  if (!parameters.get("q")?.trim()) return invitation();
  const [top, settings, ticked, trouble, body] = ["div", "div", "div.ticked", "div", "div"].map((tag) => h(tag));
  const announcement = h("p.unseen", { role: "status" });
  const ask = newestOnly((request) => get("/reading-list", request));
  let request = requested();
  const titles = new Map();

  async function replan() {
    body.setAttribute("aria-busy", "true");
    drawTicked();
    const plan = await ask(request).catch((error) => ({ error }));
    body.removeAttribute("aria-busy");
    if (plan.error?.isUnreachable) return fill(trouble, problem(plan.error), button("Try again", replan));
    fill(trouble);
    for (const entry of plan.entries ?? []) titles.set(entry.id, Promise.resolve(titleOf(entry)));
    const facts = plan.error ? null : factsOf(plan);
    const title = plan.steps?.find((step) => step.kind === "subject")?.name ?? request.q;
    fill(
      top,
      heading({
        kind: "Reading list",
        title,
        facts,
        compact: true,
        actions: facts && planActions("/reading-list", request),
      }),
    );
    fill(
      body,
      plan.error ? problem(plan.error, corrected) : planView(plan, { stepControl, paperControl }),
    );
    fill(announcement, facts?.filter(Boolean).join(", "));
  }

  const drawTicked = () => fill(ticked, tickedList("known", "You know"), tickedList("read", "You have read"));

  /** A shared address holds only the ids of the papers that were read. */
  function paperTitle(id) {
    if (!titles.has(id)) titles.set(id, get(at`/documents/${id}`).then(titleOf, () => id));
    return titles.get(id);
  }

  /** The same request, with a suggestion in place of what the error is about: something ticked, or the subject. */
  function corrected(suggestion, error) {
    const cause = error.message.split(" Did you mean:")[0];
    const isWrong = (name) => name !== request.q && [`'${name}'`, `"${name}"`].some((quoted) => cause.includes(quoted));
    const mended = (names) => names.map((name) => (isWrong(name) ? suggestion : name));
    const q = [...request.known, ...request.read].some(isWrong) ? request.q : suggestion;
    return address("/reading-list", { ...request, q, known: mended(request.known), read: mended(request.read) });
  }

  /** The control that was used is gone afterwards, so the focus goes to the one that took its place. */
  async function change(changed) {
    const ticks = () => [...body.querySelectorAll("input")];
    const [used, place] = [document.activeElement, ticks().indexOf(document.activeElement)];
    request = { ...request, ...changed };
    history.pushState(null, "", address("/reading-list", request));
    await replan();
    if (!used.isConnected) (ticks()[Math.max(place, 0)] ?? ticks().at(-1))?.focus({ preventScroll: true });
  }

  const without = (name, value) => request[name].filter((each) => each !== value);

  function tick(text, label, name, value) {
    const onchange = ({ target }) => change({ [name]: [...without(name, value), ...(target.checked ? [value] : [])] });
    return h(
      "label.tick",
      h("input", { type: "checkbox", "aria-label": `${text}: ${label}`, onchange }),
      text,
    );
  }

  const stepControl = (step) =>
    h(
      "div.controls",
      !atlas.read_only && step.concept && !step.theme && pinButton(step),
      step.kind === "prerequisite" && tick("I know this", step.name, "known", step.name),
    );
  const paperControl = (entry, step) =>
    h("div.controls", tick("Read", entry.title, "read", entry.id), !atlas.read_only && step.concept && banButton(step, entry));

  function tickedList(name, label) {
    function chip(value) {
      const undo = button("", () => change({ [name]: without(name, value) }), ".chip");
      const call = (text) => set(fill(undo, shortened(text, 60), " ×"), { "aria-label": `Take back ${text}` });
      if (name === "read") paperTitle(value).then(call);
      return call(value);
    }
    return request[name].length > 0 && h("p.chips", h("span", label), request[name].map(chip));
  }

  function drawSettings() {
    const know = (name) => {
      form.elements.know.value = "";
      change({ known: [...new Set([...request.known, name])] });
    };
    const form = h(
      "form.plan-settings",
      field(
        "Subject",
        nameField("concept", { name: "q", value: request.q, required: true }, () => form.requestSubmit()),
      ),
      settingFields(request),
      field(
        "I already know",
        nameField("concept", { name: "know", placeholder: "Add a concept" }, ({ name }) => know(name)),
      ),
      h("button", "Update"),
    );
    form.addEventListener("change", (event) => event.target.matches("select") && form.requestSubmit());
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const { know: typed, ...values } = Object.fromEntries(new FormData(form));
      request = { ...request, ...values };
      typed.trim() ? know(typed.trim()) : change({});
    });
    fill(settings, form);
  }

  addEventListener("popstate", () => {
    if (address("", requested()) === address("", request)) return; // Only a jump to a step.
    request = requested();
    drawSettings();
    replan();
  });
  drawSettings();
  await replan();
  return [top, h("div", settings, ticked, trouble, announcement), body];
}

const LASTING = "This holds for everyone, survives every rebuild, and can be undone under Corrections.";

function editButton(text, label, dialog) {
  return set(
    button(text, () => changeDialog(dialog()), ".plain.faint"),
    { "aria-label": label },
  );
}

const pinButton = (step) =>
  editButton("Pin a paper", `Pin a paper to ${step.name}`, () => {
    let chosen = null;
    const paper = nameField("document", { name: "paper", required: true }, (item) => (chosen = item));
    return {
      title: "Pin a paper",
      explanation: `It will always be given for “${step.name}”. ${LASTING}`,
      fields: field("Its title or id", paper),
      verb: "Pin it",
      send: (typed) => edit("pin", step.concept, typed.paper === chosen?.name ? chosen.id : typed.paper),
    };
  });

const banButton = (step, entry) =>
  editButton("Ban", `Ban ${entry.title}`, () => ({
    title: "Ban this paper",
    explanation: `“${entry.title}” will never be given for this concept. ${LASTING}`,
    verb: "Ban it",
    send: () => edit("ban", step.concept, entry.id),
  }));

function requested() {
  const parameters = new URLSearchParams(location.search);
  const single = ["q", "level", "size", "until", "depth"].map((name) => [name, parameters.get(name)]);
  return {
    ...Object.fromEntries(single),
    known: parameters.getAll("known"),
    read: parameters.getAll("read"),
  };
}

function settingFields({ level, size, until }) {
  return [
    field("Background", choice("level", LEVELS, LEVELS.some(([name]) => name === level) ? level : "")),
    field(
      "Papers",
      h("input", { type: "number", name: "size", min: 1, max: 200, placeholder: 20, value: size }),
    ),
    field(
      "Until",
      h("input", { type: "number", name: "until", min: 0, max: 9999, placeholder: "now", value: until }),
    ),
  ];
}

function factsOf({ steps, entries }) {
  const years = entries.map((entry) => entry.year).filter((year) => year !== null);
  const span = years.length > 0 && yearSpan(Math.min(...years), Math.max(...years));
  return [`${counted(entries.length, "paper")} in ${counted(steps.length, "step")}`, span];
}

async function invitation() {
  const examples = await subjectsToTry(8);
  const subject = nameField("concept", { name: "q", required: true, autofocus: true }, () =>
    form.requestSubmit(),
  );
  const form = h(
    "form.plan-settings",
    field("Subject", subject),
    settingFields({}),
    h("button.primary", "Plan it"),
  );
  const lead =
    "Name a concept, ask a question or give a paper’s id. You get what to learn first, and papers for each step.";
  return [
    heading({ title: "Plan a reading list", lead }),
    form,
    examples,
    h(
      "p",
      "Already know something nearby? ",
      h("a", { href: "/path" }, "Find the shortest path from it to your goal."),
    ),
  ];
}
