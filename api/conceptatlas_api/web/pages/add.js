import { get, upload } from "../core/api.js";
import { fill, h, set } from "../core/dom.js";
import { counted, number, shortened, titleOf } from "../core/format.js";
import { pageOf } from "../core/links.js";
import { follow, outcome, progressBar } from "../parts/jobs.js";
import { columns, heading, problem, section } from "../parts/sections.js";

const MOST_FILES = 500;
const PAPERS_NAMED = 5;
const FORMATS = [
  ["Papers", "PDF, Markdown, plain text"],
  ["Libraries", "BibTeX, RIS, CSL-JSON, from Zotero, Mendeley or EndNote"],
  ["Databases", "Web of Science, Scopus, MEDLINE, OpenAlex, the ACL Anthology’s XML"],
  ["Tables", "CSV, TSV, Excel, JSON Lines"],
  ["Many at once", "a zip file of any of these"],
  ["Textbooks", "an EPUB, a PDF with an outline, or an archive of Markdown, reStructuredText, notebooks or HTML"],
];

export async function draw({ atlas }) {
  const lead =
    "Each new paper gets its concept map and topics, and joins search and reading lists. A paper that is here already is merged, not doubled.";
  const top = heading({ title: "Add papers", lead });
  if (atlas.read_only) return [top, h("p.note", "This server is read-only, so it takes no papers.")];
  const recent = (await get("/jobs", { limit: 30 })).items.filter((job) =>
    ["add", "add-book", "remove"].includes(job.action),
  );
  const jobs = h(
    "ol.jobs",
    recent.slice(0, 8).map((job) => jobItem(job.action, job.arguments, async () => job)),
  );

  function send(files, asBooks) {
    if (!files.length) return;
    // A PDF or a zip file may be either, but an EPUB is always a book.
    const books = asBooks ? [] : files.filter((file) => /\.epub$/i.test(file.name));
    if (books.length) {
      send(books, true);
      return send(files.filter((file) => !books.includes(file)));
    }
    const path = asBooks ? "/books" : "/documents";
    const start = async (status) => {
      checkLimits(files, atlas.upload_megabytes);
      return upload(path, files, (share) => fill(status, progressBar("Sending…", share)));
    };
    jobs.prepend(
      jobItem(
        asBooks ? "add-book" : "add",
        files.map((file) => file.name),
        start,
      ),
    );
  }

  const formats = h(
    "dl.relatives",
    FORMATS.map(([name, kinds]) => [h("dt", name), h("dd", kinds)]),
  );
  return [top, columns([dropZones(send, atlas), jobs], section("What it reads", formats))];
}

function checkLimits(files, megabytes) {
  if (files.some((file) => file.isFolder))
    throw new Error("Put a book’s folder in a zip file first, or use `conceptatlas add --book`.");
  if (files.length > MOST_FILES)
    throw new Error(`At most ${MOST_FILES} files go at once. Put them in a zip file.`);
  if (files.reduce((sum, file) => sum + file.size, 0) > megabytes * 2 ** 20) {
    throw new Error(
      `That is past this server’s limit of ${number(megabytes)} MB. Use \`conceptatlas add\`, or send less at once.`,
    );
  }
}

function dropZone(kind, invitation, note, send) {
  const input = h("input.unseen", { type: "file", multiple: true });
  input.addEventListener("change", () => {
    send([...input.files]);
    input.value = "";
  });
  return h(`label.drop-zone.${kind}`, input, h("b", invitation), h("span", "or choose files"), h("small", note));
}

function dropZones(send, atlas) {
  const limits = `Up to ${MOST_FILES} files and ${number(atlas.upload_megabytes)} MB at a time`;
  const lessons = "One file for each book. Its sections become lessons in reading lists.";
  const papers = dropZone("for-papers", "Drop files or folders here", limits, send);
  const books = dropZone("for-books", "Drop a textbook here", lessons, (files) => send(files, true));
  const light = (zone) => [papers, books].forEach((each) => each.classList.toggle("over", each === zone));
  // The whole page takes a drop: a near miss would make the browser open the file.
  set(document.documentElement, {
    ondragover(event) {
      event.preventDefault();
      light(books.contains(event.target) ? books : papers);
    },
    ondragleave: () => light(null),
    async ondrop(event) {
      event.preventDefault();
      light(null);
      const asBooks = books.contains(event.target);
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      const found = items.map((item) => {
        const entry = item.webkitGetAsEntry();
        if (!entry?.isDirectory) return item.getAsFile();
        // An upload keeps no folders, and a book's order depends on them.
        return asBooks ? Object.assign(new File([], entry.name), { isFolder: true }) : filesUnder(entry);
      });
      send((await Promise.all(found)).flat(), asBooks);
    },
  });
  return [papers, books];
}

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}

/** `start(status)` gives the job, and may show progress of its own in `status` until then. */
function jobItem(action, names, start) {
  const status = h("div", progressBar("Starting…"));
  start(status)
    .then((job) => follow(job, status))
    .then((job) => fill(status, outcome(job), addedPapers(job)))
    .catch((error) => fill(status, problem(error)));
  const others = names.length > 3 ? ` and ${counted(names.length - 3, "other file")}` : "";
  return h(
    "li.card",
    h("h2", action === "remove" && "Removing ", shortened(names.slice(0, 3).join(", "), 160), others),
    status,
  );
}

function addedPapers({ added }) {
  const item = (paper) => h("li", h("a", { href: pageOf("document", paper.id) }, titleOf(paper)));
  return h("ul.added", added.slice(0, PAPERS_NAMED).map(item));
}
