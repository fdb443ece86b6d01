// The pieces that every page is made of.
import { fill, h, joined } from "../core/dom.js";
import { pageOf } from "../core/links.js";
import { keep, kept } from "../core/place.js";
import { inPageWords } from "./wording.js";

/** The top of a page. It names the tab too. A `compact` one has its actions beside the title. */
export function heading({ kind, title, shownTitle, lead, facts, actions, compact }) {
  document.title = `${title} · Concept Atlas`;
  return h(
    "header.heading",
    { class: compact && "compact" },
    kind && h("p.kind", kind),
    h("h1", shownTitle ?? title),
    lead && h("p.lead", lead),
    facts && h("p.facts", joined(facts, " · ")),
    actions && h("div.actions", actions),
  );
}

/** Nothing, if there is no content. */
export function section(title, content, note) {
  return content ? h("section", h("h2", title, note && h("small", note)), content) : null;
}

export const columns = (wide, narrow) => h("div.columns", h("div.stack", wide), h("aside.stack", narrow));
export const nothing = (text) => h("p.nothing", text);
export const field = (label, control) => h("label.field", h("span", label), control);
export const checkbox = (name, text, checked) =>
  h("label.tick", h("input", { type: "checkbox", name, checked }), text);
export const button = (text, onclick, classes = "") =>
  h(`button${classes}`, { type: "button", onclick }, text);
export const buttonLink = (text, href, classes = "") => h(`a.button${classes}`, { href }, text);

/** The product's messages put commands and names between backticks. */
export const withCode = (text) =>
  inPageWords(text)
    .split(/`([^`]+)`/)
    .map((part, at) => (at % 2 ? h("code", part) : part));

export function choice(name, options, chosen) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", { name }, options.map(option));
}

/** `addressOf` turns each of the error's suggestions into a link. A paper's leads to its page otherwise. */
export function problem(error, addressOf) {
  const [cause] = error.message.split(" Did you mean:");
  const isPaper = cause.includes("has no document ");
  if (!(addressOf || isPaper) || !error.suggestions?.length)
    return h("p.problem", { role: "alert" }, withCode(error.message));
  const links = error.suggestions.map((suggestion) => {
    const [, id, title] = (isPaper && suggestion.match(/^(.+?) \((.*)\)$/)) || [null, suggestion];
    return h("a", { href: addressOf?.(id, error) ?? pageOf("document", id) }, title || id);
  });
  return h("p.problem", { role: "alert" }, withCode(cause), " Did you mean ", joined(links, ", "), "?");
}

/** A place that is filled when its data comes, so that the rest of the page need not wait. */
export function later(promise, draw) {
  const place = h("div", { "aria-busy": "true" });
  promise
    .then(draw)
    .catch((error) => (error.status === 404 ? nothing(error.message) : problem(error)))
    .then((content) => fill(place, content).removeAttribute("aria-busy"));
  return place;
}

/** A list that grows a page at a time. `fetchPage(offset)` gives the next. */
export function growingList(tag, first, fetchPage, drawItem) {
  const list = h(tag, first.items.map(drawItem));
  const status = h("div");
  let offset = first.next_offset;
  const more = button("Show more", showMore, ".more");
  more.hidden = offset === null;
  const whole = h("div", list, status, more);
  const name = `${tag} ${first.items[0]?.id}`;

  /** After Back, it is as long as it was. */
  async function regrow(length) {
    whole.setAttribute("aria-busy", "true");
    while (offset !== null && list.children.length < length && !status.firstChild) await showMore();
    whole.removeAttribute("aria-busy");
  }

  async function showMore(click) {
    more.disabled = true;
    try {
      const page = await fetchPage(offset);
      const items = page.items.map(drawItem);
      list.append(...items);
      if (click) {
        items[0]?.querySelector("a, button")?.focus({ preventScroll: true });
        keep(name, list.children.length);
      }
      offset = page.next_offset;
      fill(status);
    } catch (error) {
      fill(status, problem(error));
    }
    Object.assign(more, { disabled: false, hidden: offset === null });
  }
  if (kept(name)) regrow(kept(name));
  return whole;
}

/** A row of choices of which one holds. */
export function switcher(label, names, onChoose, chosen = names[0]) {
  const mark = (name) => buttons.forEach((each, at) => each.setAttribute("aria-pressed", names[at] === name));
  const buttons = names.map((name) =>
    button(name, () => {
      mark(name);
      onChoose(name);
    }),
  );
  mark(chosen);
  return h("div.switcher", { role: "group", "aria-label": label }, buttons);
}

export function menu(label, items) {
  const details = h("details.menu", h("summary.button", label), h("div", items));
  details.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    details.open = false;
    details.firstChild.focus();
  });
  document.addEventListener("click", (event) => {
    if (details.open && !details.firstChild.contains(event.target)) details.open = false;
  });
  return details;
}

export function copyAddressButton() {
  const control = button("Copy link", async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      control.textContent = "Copied";
      setTimeout(() => (control.textContent = "Copy link"), 1500);
    } catch {
      prompt("Copy this address:", location.href); // The clipboard needs HTTPS or localhost.
    }
  });
  control.setAttribute("aria-live", "polite");
  return control;
}
