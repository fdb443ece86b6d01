// A job, followed to its end.
import { get, pause } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { counted, number } from "../core/format.js";
import { showHoldings } from "./holdings.js";
import { problem, withCode } from "./sections.js";

const LOOK_EVERY_MS = 500;
const STAGES = {
  searching: "Searching the service",
  asking_by_id: "Asking the service",
  asking_by_title: "Asking the service",
  asking_for_references: "Asking for references",
  asking_for_works: "Asking for references",
  reading: "Reading the files",
  parses: "Finding phrases",
  words: "Finding phrases",
  lexicon: "Choosing the concepts",
  topic_model: "Learning the topics",
  word_vectors: "Learning the topics",
  map_model: "Learning to draw maps",
  mentions: "Locating concepts",
  maps: "Drawing concept maps",
  mixtures: "Drawing concept maps",
  corpus: "Gathering the corpus",
  search_index: "Indexing",
  topics: "Indexing",
  concept_cues: "Finding prerequisites",
  concept_terms: "Finding prerequisites",
  concept_pairs: "Finding prerequisites",
  concept_relations: "Finding prerequisites",
  topic_relations: "Finding prerequisites",
  papers: "Finding prerequisites",
  reading_index: "Finding prerequisites",
  recent: "Counting the change",
  embedded_graph: "Writing the graph",
  text_vectors: "Making text vectors",
  text_index: "Making text vectors",
  neo4j_publish: "Publishing to Neo4j",
};

export function progressBar(text, share) {
  return h("div.progress", h("p", text), h("progress", { value: share, "aria-label": text }));
}

export const hasEnded = (job) => job.state === "done" || job.state === "failed";

/** Shows the job's progress in `place`, and gives the job once it has ended. */
export async function follow(job, place) {
  const isNews = !hasEnded(job);
  while (!hasEnded(job)) {
    const stage =
      job.state === "queued" ? "Waiting its turn" : (STAGES[job.stages.at(-1)?.stage] ?? "Working");
    fill(place, progressBar(`${stage}…`, job.progress));
    await pause(LOOK_EVERY_MS);
    // The job goes on whether or not the server can be reached.
    job = await get(`/jobs/${job.id}`).catch((error) => (error.isUnreachable ? job : Promise.reject(error)));
  }
  if (isNews) await showHoldings().catch(() => {});
  return job;
}

export function outcome(job) {
  const warnings = h(
    "ul.warnings",
    job.warnings.map((warning) => h("li", withCode(warning))),
  );
  if (job.state === "failed") return [problem({ message: job.error }), warnings];
  const summary = h("p.success", { role: "status" }, inWords(job));
  if (job.warnings.length <= 3) return [summary, warnings];
  return [summary, h("details", h("summary", counted(job.warnings.length, "warning")), warnings)];
}

function inWords(job) {
  if (job.action === "rebuild") return `Rebuilt from ${counted(job.changes.documents, "document")}.`;
  return job.enrichment ? enrichmentInWords(job.enrichment) : job.changes ? changesInWords(job) : "Done.";
}

function enrichmentInWords(done) {
  const filled = [
    counted(done.references, "reference"),
    counted(done.citation_counts, "citation count"),
    counted(done.abstracts, "abstract"),
    counted(done.dois, "DOI"),
  ];
  const found = `Found ${counted(done.found + done.earlier, "paper")}, and not ${number(done.not_found)}.`;
  return `${found} Filled in ${filled.join(", ")}.${done.added ? ` Added ${counted(done.added, "missing work")}.` : ""}`;
}

function changesInWords({ action, changes: { added, replaced, removed, skipped, documents } }) {
  const kind = action === "add-book" ? "lesson" : "paper";
  const parts = [
    added && `Added ${counted(added, kind)}.`,
    replaced && `Updated ${counted(replaced, kind)}.`,
    removed && `Removed ${counted(removed, "paper")}.`,
    !added && !replaced && !removed && "Nothing was new.",
    skipped && `Skipped ${number(skipped)} that could not be read.`,
    `The atlas holds ${number(documents)}.`,
  ];
  return parts.filter(Boolean).join(" ");
}
