// The library at a glance, for the home page.
import { apiAddress } from "../core/api.js";
import { h, joined } from "../core/dom.js";
import { counted } from "../core/format.js";
import { linkTo, paperLink } from "../core/links.js";
import { changeTable } from "./changes.js";
import { paperItem, reasonedItem } from "./papers.js";
import { columns, menu, nothing, section } from "./sections.js";
import { workList } from "./works.js";

const FORMATS = { markdown: "Markdown", html: "HTML" };
const [PAPERS_A_THEME, TOPICS_IN_VIEW, AT_THE_SIDE] = [3, 4, 3];

export function overview({ documents, lessons, start, themes, rising, earlier, recent, missing, added, newest }) {
  const download = ([format, name]) => h("a", { href: apiAddress("/overview", { format }), download: true }, name);
  const papers = (list, item) => list.length > 0 && h("ol.papers", list.map(item));
  const onward = (href, text) => h("p.onward", h("a", { href }, text));
  const changes = changeTable(rising.slice(0, 6), earlier, recent);
  const works = workList({ items: missing.slice(0, AT_THE_SIDE), next_offset: null });
  const kind = documents > lessons ? "paper" : "lesson";
  const side = [
    section("Added last", papers(added.slice(0, AT_THE_SIDE), addedItem)),
    section("Rising", recent && [changes ?? nothing("Nothing is clearly rising."), onward("/trends", "All trends")]),
    kind === "paper" &&
      section(
        "Missing",
        works
          ? [works, onward("/missing", "All missing works")]
          : [nothing("No paper lists a reference that the atlas lacks."), onward("/missing", "How to get references")],
        works && "cited here",
      ),
  ];
  const wide = [
    section("Read first", papers(start, reasonedItem)),
    section("Newest", papers(newest.slice(0, AT_THE_SIDE), paperItem)),
    h("div.actions", menu("Download the overview", Object.entries(FORMATS).map(download))),
  ];
  const cards = themes.length > 0 && h("div.themes", themes.map((each) => theme(each, kind)));
  return h("div.stack.overview", columns(wide, side), section("Themes", cards, `with their key ${kind}s`));
}

// The reason ends with the paper's theme, and the side has no room for its quotation.
const addedItem = (paper) => reasonedItem({ ...paper, reason: paper.reason.split("” ").at(-1) });

function theme({ id, name, documents, topics, papers }, kind) {
  const links = (list) => joined(list.map((topic) => linkTo("topic", topic)), " · ");
  const rest = topics.slice(TOPICS_IN_VIEW);
  const item = (paper) => h("li", paperLink(paper), " ", h("small", paper.year));
  return h(
    "article.card",
    h("h3", linkTo("topic", { id, name })),
    h("p.facts", `The main theme of ${counted(documents, kind)}`),
    h("ul", papers.slice(0, PAPERS_A_THEME).map(item)),
    topics.length > 0 && h("p.facts", "Includes ", links(topics.slice(0, TOPICS_IN_VIEW))),
    rest.length > 0 && h("details.facts", h("summary", `${rest.length} more`), links(rest)),
  );
}
