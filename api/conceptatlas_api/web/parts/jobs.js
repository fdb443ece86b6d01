// A job, followed to its end.
import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { counted, number } from "../core/format.js";
import { problem, withCode } from "./sections.js";

const LOOK_EVERY_MS = 500;
const MOST_FAILED_LOOKS = 10;
const STAGES = {
  reading: "Reading the files",
  parses: "Finding phrases",
  words: "Finding phrases",
  mentions: "Locating concepts",
  maps: "Drawing concept maps",
  mixtures: "Drawing concept maps",
  corpus: "Gathering the corpus",
  search_index: "Indexing",
  topics: "Indexing",
  concept_relations: "Finding prerequisites",
  topic_relations: "Finding prerequisites",
  papers: "Finding prerequisites",
  reading_index: "Finding prerequisites",
  graph_tables: "Laying out the graph",
  embedded_graph: "Writing the graph",
  text_vectors: "Making text vectors",
  text_index: "Making text vectors",
  neo4j_publish: "Publishing to Neo4j",
};

export function progressBar(text, share) {
  return h("div.progress", h("p", text), h("progress", { value: share, "aria-label": text }));
}

/** Shows the job's progress in `place`, and gives the job once it has ended. */
export async function follow(job, place) {
  let failedLooks = 0;
  while (job.state === "queued" || job.state === "running") {
    const stage =
      job.state === "queued" ? "Waiting its turn" : (STAGES[job.stages.at(-1)?.stage] ?? "Working");
    fill(place, progressBar(`${stage}…`, job.progress));
    await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    try {
      job = await get(`/jobs/${job.id}`);
      failedLooks = 0;
    } catch (error) {
      if (++failedLooks === MOST_FAILED_LOOKS) throw error;
    }
  }
  return job;
}

export function outcome(job) {
  const warnings = h(
    "ul.warnings",
    job.warnings.map((warning) => h("li", withCode(warning))),
  );
  if (job.state === "failed") return [problem({ message: job.error }), warnings];
  const summary = h("p.success", { role: "status" }, job.changes ? changesInWords(job) : "Done.");
  if (job.warnings.length <= 3) return [summary, warnings];
  return [summary, h("details", h("summary", counted(job.warnings.length, "warning")), warnings)];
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
