// A dialog that sends one change to the atlas, and shows its progress.
import { post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { follow } from "./jobs.js";
import { button, problem } from "./sections.js";

export const edit = (action, ...words) => post("/edits", { action, arguments: words.filter(Boolean) });

/** `send(values)` gives the job. When it is done, the browser goes to `next(values)`, or loads the page again. */
export function changeDialog({ title, explanation, fields, verb, send, next }) {
  const status = h("div", { "aria-live": "polite" });
  const submit = h("button.primary", verb);
  const cancel = button("Cancel", () => dialog.close());
  const form = h("form.stack", { onsubmit }, h("h2", title), h("p", explanation), fields, status);
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, form);
  form.append(h("div.actions", submit, cancel));

  async function onsubmit(event) {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(form));
    submit.disabled = true;
    try {
      const queued = await send(values);
      cancel.textContent = "Close and let it finish";
      const job = await follow(queued, status);
      if (job.state === "failed") throw new Error(job.error);
      if (dialog.open) next ? location.assign(next(values)) : location.reload();
    } catch (error) {
      fill(status, problem(error));
      cancel.textContent = "Cancel";
      submit.disabled = false;
    }
  }
  document.body.append(dialog);
  dialog.showModal();
}
