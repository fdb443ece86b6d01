import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { planActions, planView } from "../parts/plan.js";
import { field, heading, problem } from "../parts/sections.js";
import { nameField } from "../parts/suggesting.js";

export async function draw({ parameters }) {
  const request = { start: parameters.get("start"), goal: parameters.get("goal") };
  const concept = (name) =>
    nameField("concept", { name, value: request[name], required: true, autofocus: !request[name] });
  const form = h(
    "form.plan-settings",
    field("I know", concept("start")),
    field("I want to learn", concept("goal")),
    h("button.primary", "Find the path"),
  );
  if (!request.start || !request.goal) {
    return [
      heading({
        title: "Find a path",
        lead: "The shortest chain of prerequisites from one concept to another.",
      }),
      form,
    ];
  }
  const plan = await get("/paths", request).catch((error) => ({ error }));
  const actions = !plan.error && planActions("/paths", request);
  const top = heading({
    kind: "Learning path",
    title: `From ${request.start} to ${request.goal}`,
    actions,
    compact: true,
  });
  return [top, form, plan.error ? problem(plan.error) : planView(plan)];
}
