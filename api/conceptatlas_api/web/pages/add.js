// Every way to bring papers in. Until there is an atlas, this is the only page.
import { get, post, upload } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { counted, shortened } from "../core/format.js";
import { paperLink } from "../core/links.js";
import { checkLimits, dropZones } from "../parts/drop-zones.js";
import { follow, outcome, progressBar } from "../parts/jobs.js";
import { button, buttonLink, checkbox, choice, columns, field, heading, problem, section } from "../parts/sections.js";
import { uploadOptions } from "../parts/upload-options.js";

const [JOBS_SHOWN, PAPERS_NAMED] = [8, 5];
const FORMATS = [
  ["Papers", "PDF, Markdown, plain text"],
  ["Libraries", "BibTeX, RIS, CSL-JSON, from Zotero, Mendeley or EndNote"],
  ["Databases", "Web of Science, Scopus, MEDLINE, OpenAlex, the ACL Anthology’s XML"],
  ["Tables", "CSV, TSV, Excel, JSON Lines"],
  ["Many at once", "a zip file of any of these"],
  ["Textbooks", "an EPUB, a PDF with an outline, or an archive of Markdown, reStructuredText, notebooks or HTML"],
];
const SERVICES = [
  ["openalex", "OpenAlex"],
  ["semanticscholar", "Semantic Scholar"],
];
const LEARNING =
  "Learns the topics and prerequisites from all the papers now here. Corrections stay, and the pages work meanwhile.";
const FIRST = {
  title: "Make your first atlas",
  lead: "Bring your papers or a textbook, or name a subject. You get their themes, what each builds on, and what to read first.",
};
const LATER = {
  title: "Add papers",
  lead: "Each new paper gets its concept map and topics, and joins search and reading lists. A paper that is here already is merged, not doubled.",
};

export async function draw({ atlas }) {
  const isFirst = !atlas.generation;
  const top = heading(isFirst ? FIRST : LATER);
  if (atlas.read_only) return [top, h("p.note", "This server is read-only, so it takes no papers.")];
  const options = uploadOptions();
  const givingWay = checkbox("rebuild", "The example’s papers give way to mine", true);
  givingWay.hidden = !atlas.examples;
  const rebuild = () => (!givingWay.hidden && givingWay.control.checked) || null;
  const [jobs, stale] = [h("ol.jobs"), h("span", { id: "learning" }, staleness(atlas))];

  /** `start(status)` gives the job, and may show progress of its own in `status`. `again` sends it anew. */
  function show(action, names, start, again) {
    const status = h("div", progressBar("Starting…"));
    const card = h("li.card", h("h2", jobTitle(action, names)), status);
    const retry = again && h("div.actions", button("Send again", () => (card.remove(), again())));
    async function report(job) {
      const isDone = job.state === "done";
      if (isDone && again) {
        const now = await get("/info");
        givingWay.hidden = !now.examples;
        fill(stale, staleness(now));
      }
      const open = isDone && isFirst && h("div.actions", buttonLink("Open the atlas", "/", ".primary"));
      fill(status, outcome(job), addedPapers(job), again && (options.offerFor(job) || !isDone) && retry, open);
    }
    start(status)
      .then((job) => follow(job, status))
      .then(report)
      .catch((error) => fill(status, problem(error), retry));
    jobs.prepend(card);
    if (again) card.scrollIntoView({ block: "nearest" });
  }

  function run(action, parameters) {
    const again = () => run(action, parameters);
    show(action, [parameters?.q], () => post(`/${action}`, undefined, parameters), again);
  }

  function send(files, asBooks) {
    if (!files.length) return;
    // A PDF or a zip file may be either, but an EPUB is always a book.
    const books = asBooks ? [] : files.filter((file) => /\.epub$/i.test(file.name));
    if (books.length) {
      send(books, true);
      return send(files.filter((file) => !books.includes(file)));
    }
    async function start(status) {
      checkLimits(files, atlas.upload_megabytes);
      const parameters = rebuild() ? { ...options.parameters(), replace: null, rebuild: true } : options.parameters();
      const onProgress = (share) => fill(status, progressBar("Sending…", share));
      return upload(asBooks ? "/books" : "/documents", parameters, files, onProgress);
    }
    const names = files.map((file) => file.name);
    show("add", names, start, () => send(files, asBooks));
  }

  const recent = (await get("/jobs", { limit: 30 })).items.filter(({ action }) => !["edit", "undo"].includes(action));
  for (const job of recent.slice(0, JOBS_SHOWN).reverse()) show(job.action, job.arguments, async () => job);
  const formats = h(
    "dl.relatives",
    FORMATS.map(([name, kinds]) => [h("dt", name), h("dd", kinds)]),
  );
  const side = [
    fetching((values) => run("fetch", { ...values, rebuild: rebuild() })),
    isFirst ? example(run) : upkeep(run, stale),
    section("What it reads", formats),
  ];
  return [top, columns([dropZones(send, atlas), h("div", givingWay, options.element), jobs], side)];
}

function task(title, explanation, fields, verb, submit) {
  function onsubmit(event) {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)));
  }
  const row = h("div.fields", fields, h("button", verb));
  return section(title, h("form.task", { onsubmit }, h("p.legend", explanation), row));
}

const whole = (name, attributes) => h("input", { type: "number", name, ...attributes });

const fetching = (submit) =>
  task(
    "Fetch a subject",
    "The subject is sent to the service. It needs no account.",
    [
      field("Subject", h("input", { type: "text", name: "q", required: true, maxlength: 500, placeholder: "woodpecker nest cavities" })),
      field("Papers", whole("limit", { min: 1, max: 100_000, placeholder: 200 })),
      field("Since", whole("since", { min: 1000, max: 2999, placeholder: "any year" })),
      field("Fetch from", choice("service", SERVICES)),
    ],
    "Fetch",
    submit,
  );

const example = (run) =>
  task(
    "Or look around first",
    "Some 200 well-known papers on language processing, with model-written summaries. It needs no network, and gives way to your own papers.",
    [],
    "Build the example",
    () => run("example"),
  );

const upkeep = (run, stale) => [
  task(
    "Fill the gaps",
    "Gets references, citation counts, abstracts and DOIs. The service is sent your papers’ ids, titles and years. What you gave stays.",
    [
      field("Missing works to add", whole("add_missing", { min: 0, max: 10_000, placeholder: 0 })),
      field("Ask", choice("service", [["", "Whichever suits"], ...SERVICES])),
    ],
    "Enrich",
    (values) => run("enrich", values),
  ),
  task("Learn anew", [LEARNING, " ", stale], [], "Rebuild", () => run("rebuild")),
];

function staleness({ changed_since_build: changed, documents_since_refresh: papers, edits_since_refresh: edits }) {
  const late = [papers && counted(papers, "paper"), edits && counted(edits, "correction")].filter(Boolean).join(" and ");
  const built = changed ? `${counted(changed, "paper")} came, changed or went since the last build.` : "";
  return late ? `${built} Topics, levels and learned prerequisites do not yet count ${late}.` : built;
}

function jobTitle(action, names) {
  const others = names.length > 3 ? ` and ${counted(names.length - 3, "other file")}` : "";
  const titles = {
    fetch: `Papers on “${names[0]}”`,
    example: "The example",
    rebuild: "Rebuilding",
    enrich: "Enriching",
    // Its title is erased with it.
    remove: "Removing a paper",
  };
  return titles[action] ?? (shortened(names.slice(0, 3).join(", "), 160) + others || "An upload");
}

function addedPapers({ added }) {
  const item = (paper) => h("li", paperLink(paper), paper.theme && h("small", ` · ${paper.theme}`));
  return h("ul.added", added.slice(0, PAPERS_NAMED).map(item));
}
