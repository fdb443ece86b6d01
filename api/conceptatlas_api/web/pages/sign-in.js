import { post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { field, heading, problem } from "../parts/sections.js";

export function draw() {
  document.body.dataset.page = "sign-in";
  const input = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });
  const status = h("div");

  function onsubmit(event) {
    event.preventDefault();
    post("/session", { token: input.value }).then(
      () => location.reload(),
      (error) => fill(status, problem(error)),
    );
  }
  return [
    heading({ title: "This atlas needs its token", lead: "Whoever runs the server has it." }),
    h("form.actions", { onsubmit }, field("Token", input), h("button.primary", "Open the atlas")),
    status,
  ];
}
