import { apiAddress, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted } from "../core/format.js";
import { buttonLink, heading, menu, nothing, withCode } from "../parts/sections.js";
import { workList } from "../parts/works.js";

const FORMATS = { bibtex: "BibTeX", ris: "RIS", csv: "CSV" };
const PAGE = 20;
const DOWNLOADED = 200;
const NONE =
  "No work is missing: the papers have no references, or the atlas holds all that they cite. " +
  "Export your papers with their cited references, add their PDFs, or run `conceptatlas enrich`.";

export async function draw({ atlas }) {
  const list = workList(await get("/missing", { limit: PAGE }), "/missing", PAGE);
  const download = ([format, name]) =>
    h("a", { href: apiAddress("/missing", { format, limit: DOWNLOADED }), download: true }, name);
  const total = atlas.nodes.Work;
  return [
    heading({
      title: "Missing works",
      lead:
        list &&
        `The papers here cite ${counted(total, "work")} that the atlas does not hold. Add one, and it gets its citations.`,
      actions: list && [
        menu(total > DOWNLOADED ? `Download the first ${DOWNLOADED}` : "Download", Object.entries(FORMATS).map(download)),
        !atlas.read_only && buttonLink("Add papers", "/add"),
      ],
    }),
    list ?? nothing(withCode(NONE)),
  ];
}
