// The reason for a dependency. A sentence that it quotes is set apart, and leads to its paper.
import { h } from "../core/dom.js";
import { pageOf } from "../core/links.js";

const QUOTING = /^(.*?) In (\S+): “(.*)”(.*)$/s;

export function evidence(reason) {
  const [, claim, paper, sentence, rest] = QUOTING.exec(reason) ?? [null, reason];
  const source = paper && h("a", { href: pageOf("document", paper) }, paper);
  return h("div.grounds", h("p", claim, rest), paper && h("blockquote", h("i", sentence), " ", source));
}
