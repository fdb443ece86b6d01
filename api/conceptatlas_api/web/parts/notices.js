// Word of the changes whose dialogs were closed early. It follows the reader from page to page.
import { get } from "../core/api.js";
import { fill, h, set } from "../core/dom.js";
import { recall, remember } from "../core/memory.js";
import { follow, hasEnded, outcome } from "./jobs.js";
import { button, problem } from "./sections.js";

const untold = () => JSON.parse(recall("changes", "sessionStorage") ?? "[]");
const store = (changes) => remember("changes", JSON.stringify(changes), "sessionStorage");

/** A change is a job's `id` and a `title`. Until it is `told`, every page will speak of it. */
export const toTell = (change) => store([...untold(), change]);
export const told = ({ id }) => store(untold().filter((each) => each.id !== id));

/** Gives the place for the change's progress and outcome. */
export function notice(change, status = h("div")) {
  const dismiss = button("×", () => (told(change), card.remove()), ".plain");
  const card = h("div.card", h("header", h("b", change.title), set(dismiss, { "aria-label": "Dismiss" })), status);
  document.querySelector("#notices").append(card);
  return status;
}

export function announceEarlierChanges() {
  untold().forEach(async (change) => {
    const status = notice(change);
    try {
      const first = await get(`/jobs/${change.id}`);
      const job = await follow(first, status);
      const isStale = !hasEnded(first) && job.state === "done";
      fill(status, outcome(job), isStale && button("Show it on this page", () => location.reload()));
    } catch (error) {
      fill(status, problem(error));
    }
    told(change);
  });
}
