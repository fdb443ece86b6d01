// All the topics, authors or venues.
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { linkTo, pageOf } from "../core/links.js";
import { field, growingList, heading, nothing } from "../parts/sections.js";
import { nameField } from "../parts/suggesting.js";

const LABELS = { "/topics": "Topic", "/authors": "Author", "/venues": "Venue" };

export async function draw({ atlas }) {
  const label = LABELS[location.pathname];
  const kind = label.toLowerCase();
  const page = (offset) => get(location.pathname, { offset, limit: 100 });
  const first = await page();

  function item(each) {
    const about = each.full_name ?? each.phrases?.slice(0, 6).join(", ");
    return h("li", h("div", linkTo(kind, each), about && h("small", about)), h("span", counted(each.documents, "paper")));
  }
  const finder = nameField(kind, {}, (found) => location.assign(pageOf(kind, found.id)));
  const list = h("div.stack.listing", field("Find one by name", finder), growingList("ol.index", first, page, item));
  return [
    heading({ title: `${label}s`, facts: [counted(atlas.nodes[label], kind), "the most papers first"] }),
    first.items.length ? list : nothing(`The papers name no ${kind}.`),
  ];
}
