// A paper's concept map, tied to its text: pointing at either picks out the other.
import { fill, h, s, set, whenSized } from "../core/dom.js";
import { counted } from "../core/format.js";
import { linkTo } from "../core/links.js";
import { drawNetwork } from "./network.js";

const KINDS = ["task", "method", "data", "metric", "other"];
const HINT =
  "Point at a concept to find it in the text, or at a line for the sentence behind it. Click to hold it.";

/** `text` comes from `markedText`. */
export function conceptMapFigure(map, text) {
  const picture = s("svg", { role: "group", "aria-label": "Concept map" });
  const caption = h("figcaption", { "aria-live": "polite" }, HINT);
  const concepts = new Map(map.concepts.map((concept) => [concept.id, concept]));
  const links = map.links.filter((link) => concepts.has(link.source) && concepts.has(link.target));
  let drawn = { nodeElements: [], edgeElements: [] };
  let held = null;

  /** `item` is a concept, a link or null. */
  function pick(item) {
    const isLink = Boolean(item?.source);
    const ids = !item ? [] : isLink ? [item.source, item.target] : [item.id];
    const touched = links.filter((link) =>
      isLink ? link === item : ids.includes(link.source) || ids.includes(link.target),
    );
    const near = touched.flatMap((link) => [link.source, link.target]);
    drawn.nodeElements.forEach((element, at) => {
      const concept = map.concepts[at];
      element.classList.toggle("picked", ids.includes(concept.id));
      element.classList.toggle("near", near.includes(concept.id));
      element.setAttribute("aria-pressed", concept === held);
    });
    drawn.edgeElements.forEach((element, at) =>
      element.classList.toggle("picked", touched.includes(links[at])),
    );
    picture.classList.toggle("pointing", Boolean(item));
    text.highlight(ids, item?.sentence);
    fill(caption, !item ? HINT : isLink ? linkInWords(item) : conceptInWords(item));
  }

  function conceptInWords(concept) {
    const found = `${counted(text.count(concept.id), "mention")} here`;
    return [h("b", linkTo("concept", concept)), ` · ${concept.kind} · ${found} · weight ${concept.weight.toFixed(2)}`];
  }

  function linkInWords(link) {
    return link.sentence_text ? h("q", link.sentence_text) : "No one sentence names both.";
  }

  function behaviour(item) {
    function hold() {
      held = held === item ? null : item;
      pick(held);
      text.reveal();
    }
    function onkeydown(event) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      hold();
    }
    const [point, leave] = [() => pick(item), () => pick(held)];
    return {
      onpointerenter: point,
      onpointerleave: leave,
      onfocus: point,
      onblur: leave,
      onclick: hold,
      onkeydown,
    };
  }

  function draw(width) {
    const height = Math.round(Math.min(90 + map.concepts.length * (width < 440 ? 42 : 33), 760));
    const most = Math.max(...map.concepts.map((concept) => concept.weight));
    const control = (item) => ({ tabindex: 0, role: "button", ...behaviour(item) });
    const nodes = map.concepts.map((concept) => ({
      ...concept,
      size: 12 + Math.round((3 * concept.weight) / most),
      attributes: { "--share": concept.weight / most, "data-kind": concept.kind, ...control(concept) },
    }));
    const edges = links.map((link) => {
      const label = link.relation?.replace("_", " ") ?? link.phrase;
      const words = [concepts.get(link.source).name, label || "and", concepts.get(link.target).name];
      const attributes = {
        "aria-label": words.join(" "),
        class: link.sentence === null && "unsupported",
        ...control(link),
      };
      return { ...link, width: 0.8 + 1.6 * link.weight, label, attributes };
    });
    drawn = drawNetwork({ nodes, edges, width, height });
    set(fill(picture, drawn.drawing), { height });
    pick(held);
  }

  for (const mark of text.marks) set(mark, behaviour(concepts.get(mark.dataset.concept) ?? null));
  const kinds = KINDS.filter((kind) => map.concepts.some((concept) => concept.kind === kind));
  const key = h("p.kinds", kinds.map((kind) => h("span", { "data-kind": kind }, kind)));
  return h("figure.concept-map", whenSized(h("div", picture), draw), key, caption);
}
