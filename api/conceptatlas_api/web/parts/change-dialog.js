// A dialog that sends one change to the atlas, and shows its progress.
import { post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { follow, outcome } from "./jobs.js";
import { notice, told, toTell } from "./notices.js";
import { button, problem } from "./sections.js";

export const edit = (action, ...words) => post("/edits", { action, arguments: words.filter(Boolean) });

let unfinished = 0;
let refresh = null;

/** A page that a change has made stale is loaded again, once that interrupts nothing. */
function refreshIfIdle() {
  if (!unfinished && !document.querySelector("dialog[open]")) refresh?.();
}

/** `send(values)` gives the job. When it is done, the browser goes to `next(values)`, or loads the page again. */
export function changeDialog({ title, explanation, fields, verb, send, next }) {
  const status = h("div", { "aria-live": "polite" });
  const submit = h("button.primary", verb);
  const cancel = button("Cancel", () => dialog.close());
  const form = h("form.stack", { onsubmit }, h("h2", title), h("p", explanation), fields, status);
  const dialog = h("dialog", { "aria-label": title, onclose }, form);
  form.append(h("div.actions", submit, cancel));
  const change = { title };

  function onclose() {
    dialog.remove();
    if (submit.disabled) notice(change, status);
    refreshIfIdle();
  }

  async function onsubmit(event) {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(form));
    submit.disabled = true;
    unfinished++;
    try {
      const queued = await send(values);
      toTell(Object.assign(change, { id: queued.id }));
      cancel.textContent = "Close and let it finish";
      const job = await follow(queued, status);
      if (dialog.open) told(change);
      if (job.state === "failed") throw new Error(job.error);
      fill(status, outcome(job));
      refresh = next ? () => location.assign(next(values)) : (refresh ?? (() => location.reload()));
      if (dialog.open) return refresh();
    } catch (error) {
      fill(status, problem(error));
      cancel.textContent = "Cancel";
      submit.disabled = false;
    } finally {
      unfinished--;
    }
    refreshIfIdle();
  }
  document.body.append(dialog);
  dialog.showModal();
}
