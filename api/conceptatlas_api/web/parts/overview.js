// The library at a glance, for the home page.
import { apiAddress } from "../core/api.js";
import { h, joined } from "../core/dom.js";
import { counted, titleOf } from "../core/format.js";
import { linkTo } from "../core/links.js";
import { changeTable } from "./changes.js";
import { paperSummary, reasonedItem } from "./papers.js";
import { columns, menu, section } from "./sections.js";
import { workList } from "./works.js";

const FORMATS = { markdown: "Markdown", html: "HTML" };
const [PAPERS_A_THEME, TOPICS_IN_VIEW, AT_THE_SIDE] = [3, 4, 3];

export function overview({ start, themes, rising, earlier, recent, missing, added, newest }) {
  const download = ([format, name]) => h("a", { href: apiAddress("/overview", { format }), download: true }, name);
  const papers = (list, item) => list.length > 0 && h("ol.papers", list.map(item));
  const brief = (list) => papers(list.slice(0, AT_THE_SIDE), (paper) => h("li", paperSummary(paper)));
  const more = (content, href, text) => content && [content, h("p.onward", h("a", { href }, text))];
  const works = workList({ items: missing.slice(0, AT_THE_SIDE), next_offset: null });
  return h(
    "div.stack.overview",
    columns(
      [
        section("Read first", papers(start, reasonedItem)),
        section("Added last", brief(added)) ?? section("Newest", brief(newest)),
        h("div.actions", menu("Download the overview", Object.entries(FORMATS).map(download))),
      ],
      [
        section("Rising", more(changeTable(rising.slice(0, 6), earlier, recent), "/trends", "All trends")),
        section("Missing", more(works, "/missing", "All missing works"), "cited here"),
      ],
    ),
    section("Themes", themes.length > 0 && h("div.themes", themes.map(theme)), "with their key papers"),
  );
}

function theme({ id, name, documents, topics, papers }) {
  const links = (list) => joined(list.map((topic) => linkTo("topic", topic)), " · ");
  const rest = topics.slice(TOPICS_IN_VIEW);
  const item = (paper) =>
    h("li", linkTo("document", { id: paper.id, name: titleOf(paper) }), " ", h("small", paper.year));
  return h(
    "article.card",
    h("h3", linkTo("topic", { id, name })),
    h("p.facts", counted(documents, "paper")),
    h("ul", papers.slice(0, PAPERS_A_THEME).map(item)),
    topics.length > 0 && h("p.facts", "Includes ", links(topics.slice(0, TOPICS_IN_VIEW))),
    rest.length > 0 && h("details.facts", h("summary", `${rest.length} more`), links(rest)),
  );
}
