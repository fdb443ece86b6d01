// Draws the page that the address names. Links are ordinary links, so history and focus are the browser's own.
import { signInFromAddress } from "./core/api.js";
import { h } from "./core/dom.js";
import { remember } from "./core/memory.js";
import { restorePlace } from "./core/place.js";
import { showHoldings } from "./parts/holdings.js";
import { announceEarlierChanges } from "./parts/notices.js";
import { searchBox } from "./parts/search-box.js";
import { heading, problem } from "./parts/sections.js";

const PAGES = new Map([
  ["/", "home"],
  ["/trends", "trends"],
  ["/missing", "missing"],
  ["/judge/report", "report"],
  ...["/topics", "/authors", "/venues"].map((path) => [path, "listing"]),
  ...["search", "reading-list", "path", "cypher", "add", "edits", "judge"].map((name) => [`/${name}`, name]),
]);
const PAGES_BY_ID = new Map(
  ["paper", "concept", "topic", "author", "venue"].map((name) => [`${name}s`, name]),
);
const main = document.querySelector("main");

async function drawPage() {
  await signInFromAddress();
  const [, section, ...rest] = location.pathname.split("/");
  const name = PAGES.get(location.pathname) ?? (rest[0] && PAGES_BY_ID.get(section));
  if (!name) {
    return [heading({ title: "There is no such page" }), h("p", h("a", { href: "/" }, "Go to the map"))];
  }
  const [page, atlas] = await Promise.all([import(`./pages/${name}.js`), showHoldings()]);
  if (!atlas.generation) return (await import("./pages/add.js")).draw({ atlas });
  document.querySelector(`nav a[href="/${section}"]`)?.setAttribute("aria-current", "page");
  document.body.dataset.page = name;
  const id = decodeURIComponent(rest.join("/"));
  return page.draw({ id, atlas, parameters: new URLSearchParams(location.search) });
}

async function drawFailure(error) {
  if (error.status === 401) return (await import("./pages/sign-in.js")).draw();
  const title = error.status === 404 ? "Not in this atlas" : "This page cannot be shown";
  const isConcept = location.pathname.startsWith("/concepts/");
  return [
    heading({ title }),
    problem(error, isConcept ? (name) => `/concepts/${encodeURIComponent(name)}` : null),
  ];
}

function switchTheme() {
  const root = document.documentElement;
  const now = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = now === "dark" ? "light" : "dark";
  remember("theme", root.dataset.theme);
}

function focusSearch(event) {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  (main.querySelector("[role=search] input") ?? document.querySelector("[role=search] input")).focus();
}

document.querySelector("#theme").addEventListener("click", switchTheme);
document.querySelector("#quick-search").append(searchBox({ placeholder: "Search the atlas" }));
document.addEventListener("keydown", focusSearch);
main.replaceChildren(h("div.page", await drawPage().catch(drawFailure)));
main.removeAttribute("aria-busy");
main.querySelector("[autofocus], [data-focus]")?.focus({ preventScroll: true });
announceEarlierChanges();
restorePlace(main);
