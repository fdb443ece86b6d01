import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { counted, number } from "../core/format.js";
import { buttonLink, columns, heading, nothing, section } from "../parts/sections.js";

const QUESTIONS = { all: "All questions", coherent: "Coherent", related: "Related", dependent: "Dependent" };
const figure = (value) => (value === null ? "–" : value.toFixed(2));
const numeric = (content, tag = "td") => h(`${tag}.numeric`, content);

export async function draw() {
  const report = await get("/judging/report");
  const judges = Object.entries(report.judges);
  const facts = [
    `${number(report.judged_pairs)} of ${counted(report.sampled_pairs, "sampled pair")} judged`,
    counted(judges.length, "judge"),
  ];
  const dissolved =
    report.unmatched > 0 &&
    `Left out: ${counted(report.unmatched, "judgment")} of topics that a rebuild has dissolved.`;
  const judgeList = h(
    "ul.index",
    judges.map(([name, pairs]) => h("li", name, h("span", counted(pairs, "pair")))),
  );
  return [
    heading({
      title: "What the judges found",
      facts,
      compact: true,
      actions: buttonLink("Judge pairs", "/judge", ".primary"),
    }),
    [dissolved, ...report.warnings].filter(Boolean).map((warning) => h("p.note", warning)),
    columns(section("Each method’s accuracy", methodTable(report.methods)), [
      section("Agreement", agreementTable(report.agreement)),
      section("Judges", judges.length ? judgeList : nothing("Nobody has judged yet.")),
    ]),
  ];
}

function methodTable(methods) {
  const precision = ({ precision, judged }) =>
    numeric([h("b", figure(precision)), h("small", ` (${judged})`)]);
  const wide = (accuracy) => [
    precision(accuracy),
    numeric(figure(accuracy.recall)),
    numeric(figure(accuracy.f1)),
  ];
  const row = (each) =>
    h(
      "tr",
      h("th", { scope: "row" }, each.method),
      precision(each.top_20),
      wide(each.top_150),
      wide(each.all),
    );
  const group = (name, colspan) => h("th.group", { colspan, scope: "colgroup" }, name);
  const measures = ["Precision", "Precision", "Recall", "F1", "Precision", "Recall", "F1"];
  const head = h(
    "thead",
    h("tr", h("td"), group("Top 20", 1), group("Top 150", 3), group("All edges", 3)),
    h(
      "tr",
      h("th", "Method"),
      measures.map((name) => numeric(name, "th")),
    ),
  );
  const best = methods.toSorted(
    (one, other) => (other.top_20.precision ?? -1) - (one.top_20.precision ?? -1),
  );
  return [
    h(
      "div.scrolls",
      { tabindex: 0, role: "region", "aria-label": "Methods" },
      h("table.scores.methods", head, h("tbody", best.map(row))),
    ),
    h(
      "p.legend",
      "An edge counts as right for each judge who says that it helps at least somewhat. In brackets: how many of those edges were judged. A figure that rests on a few means little.",
    ),
  ];
}

function agreementTable(agreement) {
  const row = (each) =>
    h("tr", h("th", { scope: "row" }, QUESTIONS[each.questions]), numeric(figure(each.correlation)));
  return [
    h("table.scores", h("tbody", agreement.map(row))),
    h(
      "p.legend",
      "Pearson’s correlation, averaged over pairs of judges. It needs two judges who have judged the same pairs.",
    ),
  ];
}
