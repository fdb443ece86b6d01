// A paper's title and text, with its sentences and the mentions of its map's concepts as elements.
import { h } from "../core/dom.js";

export function markedText({ text, sentences, mentions }) {
  const characters = Array.from(text); // The offsets count code points, and a string's indices do not.
  const slice = (start, end) => characters.slice(start, end).join("");
  const titleEnd = characters.includes("\n") ? characters.indexOf("\n") : characters.length;
  const marks = [];
  const sentenceElements = new Map();
  let nextMention = 0;

  function withMarks(start, end) {
    const parts = [];
    for (; mentions[nextMention]?.start < end; nextMention++) {
      const mention = mentions[nextMention];
      if (mention.start < start || mention.end > end) continue;
      marks.push(h("mark", { "data-concept": mention.concept }, slice(mention.start, mention.end)));
      parts.push(slice(start, mention.start), marks.at(-1));
      start = mention.end;
    }
    return [...parts, slice(start, end)];
  }

  function withSentences(start, end) {
    const parts = [];
    sentences.forEach((sentence, number) => {
      if (sentence.start < start || sentence.end > end) return;
      sentenceElements.set(number, h("span", withMarks(sentence.start, sentence.end)));
      parts.push(slice(start, sentence.start), sentenceElements.get(number));
      start = sentence.end;
    });
    return [...parts, slice(start, end)];
  }

  const title = withSentences(0, titleEnd);
  const hasBody = slice(titleEnd).trim() !== "";
  const body = hasBody
    ? h("div.paper-text", { dir: "auto" }, withSentences(titleEnd + 1, characters.length))
    : null;
  return {
    title,
    body,
    marks,
    count: (id) => marks.filter((mark) => mark.dataset.concept === id).length,
    highlight(ids, sentence) {
      for (const mark of marks) mark.classList.toggle("picked", ids.includes(mark.dataset.concept));
      for (const [number, element] of sentenceElements)
        element.classList.toggle("evidence", number === sentence);
    },
    /** Scrolls a long text to what is highlighted, unless some of that is in view. */
    reveal() {
      const found = [
        ...(body?.querySelectorAll(body.querySelector(".evidence") ? ".evidence" : ".picked") ?? []),
      ];
      const isInView = ({ offsetTop }) =>
        offsetTop >= body.scrollTop && offsetTop < body.scrollTop + body.clientHeight;
      if (found.length && !found.some(isInView)) body.scrollTop = found[0].offsetTop - 60;
    },
  };
}
