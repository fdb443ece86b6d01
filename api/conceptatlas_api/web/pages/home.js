import { get } from "../core/api.js";
import { h, set } from "../core/dom.js";
import { number, papersAndLessons, yearSpan } from "../core/format.js";
import { linkTo } from "../core/links.js";
import { fieldMap, regionHue } from "../figures/field-map.js";
import { overview } from "../parts/overview.js";
import { searchBox } from "../parts/search-box.js";
import { later, section } from "../parts/sections.js";
import { subjectsToTry } from "../parts/subjects.js";

const TOPICS_IN_VIEW = 7;

export async function draw({ atlas }) {
  const [{ topics }, examples] = await Promise.all([get("/topic-map"), subjectsToTry(4)]);
  const span = yearSpan(atlas.years[0]?.year, atlas.years.at(-1)?.year);
  const buttons = [
    h("button", "Search"),
    h("button.primary", { formaction: "/reading-list" }, "Reading list"),
  ];
  const welcome = h(
    "header.welcome",
    h("h1", "What do you want to understand?"),
    h(
      "p.lead",
      `${papersAndLessons(atlas.nodes.Document, atlas.lessons)}${span ? `, ${span},` : ""} as a map of ideas and what each builds on.`,
    ),
    searchBox({ placeholder: "A concept, a question, a paper or an author", buttons }),
    examples,
  );
  const glance = later(get("/overview"), overview);
  if (!topics.length) return [welcome, glance];
  const map = fieldMap(topics);
  return [welcome, map.element, glance, section("Topics by region", topicIndex(topics, map), "with all the papers that touch on each")];
}

function topicIndex(topics, map) {
  function entry(topic) {
    const [point, leave] = [() => map.point(topic), () => map.point(null)];
    const link = set(linkTo("topic", topic), {
      onfocus: point,
      onblur: leave,
      onpointerenter: point,
      onpointerleave: leave,
    });
    return h("li", link, h("span", number(topic.documents)));
  }

  function region(place) {
    const own = topics.filter((topic) => topic.region === place);
    const rest = own.length > TOPICS_IN_VIEW + 1 ? own.splice(TOPICS_IN_VIEW) : [];
    const more =
      rest.length > 0 && h("details", h("summary", `${rest.length} more`), h("ul", rest.map(entry)));
    return h("div.region", { "--hue": regionHue(place) }, h("ul", own.map(entry)), more);
  }
  const regions = [...new Set(topics.map((topic) => topic.region))].sort((one, other) => one - other);
  return h("div.regions", regions.map(region));
}
