// A text field with suggestions under it, after the ARIA combobox pattern.
import { get, newestOnly } from "../core/api.js";
import { fill, h, set } from "../core/dom.js";
import { counted } from "../core/format.js";

const PAUSE_MS = 70;
let fields = 0;

/** `optionsFor(typed, suggestions)` gives the options: each has a `name`, a `note` and `choose()`. */
export function suggesting(input, { kind, optionsFor }) {
  const id = `suggestions-${++fields}`;
  const list = h("ul.suggestions", { id, role: "listbox", "aria-label": "Suggestions", hidden: true });
  const ask = newestOnly((q) => get("/suggestions", { q: q.slice(0, 200), kind }));
  let options = [];
  let active = -1;
  let timer;

  function show(shown) {
    options = shown;
    const item = (option, at) =>
      h(
        "li",
        { id: `${id}-${at}`, role: "option", onclick: () => choose(option) },
        h("span", option.name),
        h("small", option.note),
      );
    fill(list, options.map(item)).hidden = !options.length;
    set(input, { "aria-expanded": String(!list.hidden) });
    activate(-1);
  }

  function activate(at) {
    active = at;
    [...list.children].forEach((item, place) => set(item, { "aria-selected": String(place === at) }));
    set(input, { "aria-activedescendant": list.children[at]?.id });
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  function choose(option) {
    close();
    option.choose();
  }

  function close() {
    clearTimeout(timer);
    timer = null;
    show([]);
  }

  async function refresh() {
    const typed = input.value.trim();
    if (!typed) return show([]);
    const { items } = await ask(typed).catch(() => ({ items: [] }));
    if (timer && input.value.trim() === typed) show(optionsFor(typed, items));
  }

  function onkeydown(event) {
    if (list.hidden) return event.key === "Enter" && close();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step)
      activate(
        active < 0 && step < 0 ? options.length - 1 : (active + step + options.length) % options.length,
      );
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && active >= 0) choose(options[active]);
    else return event.key === "Enter" && close();
    event.preventDefault();
  }

  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  }

  // Where the list pushes a button down, closing it at once would pull the button from under the pointer.
  function onblur() {
    clearTimeout(timer);
    timer = null;
    if (!document.querySelector(":is(a, button, summary):active")) return close();
    addEventListener("mouseup", () => setTimeout(close), { once: true });
  }

  // A press on the list must not take the focus, or the list would close before the click.
  list.addEventListener("pointerdown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => event.preventDefault());
  set(input, {
    role: "combobox",
    autocomplete: "off",
    spellcheck: "false",
    oninput,
    onkeydown,
    onblur,
  });
  set(input, { "aria-autocomplete": "list", "aria-controls": id, "aria-expanded": "false" });
  return h("div.suggesting", input, list);
}

export function describe({ kind, count }) {
  return kind === "document" ? "paper" : `${kind} · ${counted(count, "paper")}`;
}

/** A field for a name of one kind. Choosing a suggestion fills it in, and then calls `onChoose`. */
export function nameField(kind, attributes, onChoose) {
  const input = h("input", { type: "text", ...attributes });
  const option = (found) => ({
    name: found.name,
    note: kind === "document" ? found.id : counted(found.count, "paper"),
    choose() {
      input.value = found.name;
      onChoose?.(found);
    },
  });
  return suggesting(input, { kind, optionsFor: (typed, items) => items.map(option) });
}
