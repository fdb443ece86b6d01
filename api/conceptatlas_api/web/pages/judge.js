// The judging interface of Gordon et al. (2016), section 5.2.
import { get, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { authorLine, percent, titleOf } from "../core/format.js";
import { outsideLink, pageOf, sourceOf } from "../core/links.js";
import { recall, remember } from "../core/memory.js";
import { progressBar } from "../parts/jobs.js";
import { button, buttonLink, field, heading, problem } from "../parts/sections.js";

const QUESTIONS = {
  first_coherent: "How clear and coherent is Topic 1?",
  second_coherent: "How clear and coherent is Topic 2?",
  related: "How related are these topics?",
  first_helps_second: "Would understanding Topic 1 help you to understand Topic 2?",
  second_helps_first: "Would understanding Topic 2 help you to understand Topic 1?",
};
// Each answer is also the key that gives it.
const SCALE = [
  [1, "Not at all"],
  [2, "Somewhat"],
  [3, "Very much"],
  [0, "I don’t know"],
];

export async function draw({ atlas }) {
  const lead = "Does one topic help to understand the other? You are not told which method says so.";
  const top = heading({
    title: "Judge the dependencies",
    lead,
    compact: true,
    actions: buttonLink("See the report", "/judge/report"),
  });
  if (atlas.read_only) return [top, h("p.note", "This server is read-only, so it takes no judgments.")];
  const place = h("div.stack");
  // The pairs that were judged on this visit, with their answers.
  const earlier = [];

  function askName() {
    const input = h("input", {
      type: "text",
      required: true,
      maxlength: 80,
      pattern: ".*\\S.*",
      value: recall("judge"),
      autofocus: true,
    });
    function onsubmit(event) {
      event.preventDefault();
      earlier.length = 0;
      remember("judge", input.value.trim());
      showNext(input.value.trim()).catch((error) => place.append(problem(error)));
    }
    fill(
      place,
      h("form.actions", { onsubmit }, field("Your name", input), h("button.primary", "Start judging")),
    );
    input.focus();
  }

  const showNext = async (judge) => show(judge, await get("/judging/next", { judge }));

  function show(judge, assignment, given = {}) {
    const { judged, total, topics, topic_model } = assignment;
    const standing = h(
      "div.actions.standing",
      progressBar(`${judge}: ${judged} of ${total} pairs judged`, total ? judged / total : 1),
      earlier.length > 0 && button("Back to the last pair", () => show(judge, ...earlier.pop()), ".plain.faint"),
      button("Change judge", askName, ".plain.faint"),
    );
    if (!topics.length) {
      const done = total
        ? "You have judged every pair. Thank you."
        : "This atlas has too few topics to judge.";
      return fill(place, standing, h("p.success", done));
    }
    async function save(answers) {
      await post("/judgments", { judge, first: topics[0].id, second: topics[1].id, answers, topic_model });
      earlier.push([assignment, answers]);
      await showNext(judge);
      place.scrollIntoView({ block: "start" });
    }
    fill(place, standing, h("div.halves", topics.map(topicCard)), questionnaire(save, given, () => showNext(judge)));
    place.querySelector("input").focus({ preventScroll: true });
  }

  if (recall("judge")) await showNext(recall("judge"));
  else askName();
  return [top, place];
}

function topicCard(topic, at) {
  const most = topic.phrases[0]?.weight;
  const phrase = ({ name, weight }, place) => [
    place > 0 && ", ",
    h("span", { "--share": Math.sqrt(weight / most) }, name),
  ];
  function paper(each) {
    const link = outsideLink(sourceOf(each) ?? pageOf("document", each.id), titleOf(each));
    return h(
      "li",
      link,
      " ",
      h("small", [authorLine(each.authors), percent(each.weight)].filter(Boolean).join(" · ")),
    );
  }
  return h(
    "section.card.judged-topic",
    h("h2", `Topic ${at + 1}`),
    h("p.shaded", topic.phrases.map(phrase)),
    h("ul", topic.documents.map(paper)),
  );
}

/** `given` are answers to start from. `goOn` leaves a pair that can no longer be judged. */
function questionnaire(save, given, goOn) {
  function question([name, text], at) {
    const option = ([value, label]) =>
      h(
        "label",
        h("input", {
          type: "radio",
          name,
          value,
          required: true,
          checked: name in given && (given[name] ?? 0) === value,
          "data-focus": at === 0 && value === 1,
        }),
        label,
        h("kbd", value),
      );
    return h("fieldset", h("legend", text), h("div", SCALE.map(option)));
  }
  const groups = Object.entries(QUESTIONS).map(question);
  const submit = h("button.primary", "Save and go on");
  const status = h("div");
  const form = h(
    "form.questions",
    { onchange, onkeydown, onsubmit },
    groups,
    status,
    h("div.actions", submit, h("small", "Number keys answer and move on.")),
  );

  // The last three are asked only if neither topic is unclear.
  function onchange() {
    const isUnclear = [form.elements.first_coherent, form.elements.second_coherent].some(
      ({ value }) => value === "1",
    );
    for (const group of groups.slice(2)) group.disabled = isUnclear;
  }

  function onkeydown(event) {
    const group = event.target.closest("fieldset");
    if (!group || !/^[0-3]$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    group.querySelector(`[value="${event.key}"]`).click();
    const next = groups.slice(groups.indexOf(group) + 1).find((each) => !each.disabled);
    (next?.querySelector("input") ?? submit).focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    const answers = Object.fromEntries(
      [...new FormData(form)].map(([name, value]) => [name, Number(value) || null]),
    );
    await save(answers).catch(fail);
    submit.disabled = false;
  }

  function fail(error) {
    const isGone = [404, 422].includes(error.status);
    fill(status, problem(error), isGone && button("Go to the next pair", () => goOn().catch(fail)));
  }
  onchange();
  return form;
}
