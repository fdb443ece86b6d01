import { address, get, newestOnly, send } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { counted, number } from "../core/format.js";
import { kept } from "../core/place.js";
import { graphIn, resultGraph } from "../figures/result-graph.js";
import { resultTable } from "../parts/result-table.js";
import {
  button,
  columns,
  copyAddressButton,
  field,
  heading,
  nothing,
  section,
  switcher,
  withCode,
} from "../parts/sections.js";

// A longer address would be refused when it is opened.
const LONGEST_ADDRESS = 60_000;

export async function draw({ parameters, atlas }) {
  const schema = await get("/schema");
  const code = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
  const editor = h("textarea.code", { rows: 7, "aria-label": "Query", ...code });
  const values = h("input.code", { type: "text", placeholder: '{"name": "BERT"}', ...code });
  const remark = h("p.facts");
  const output = h("div.stack.output");
  const ask = newestOnly(async (body) => {
    const response = await send("/cypher", body, { with_csv: true });
    return JSON.parse(await response.text(), withLargeIntegers);
  });

  function load(query, given, about) {
    fill(remark, about ?? h("b", "Your query"));
    editor.value = query;
    editor.rows = Math.min(16, Math.max(5, query.split("\n").length + 1));
    values.value = given === "{}" ? "" : given;
  }

  const loadExample = ({ query, parameters, title, remark }) =>
    load(query, JSON.stringify(parameters), [h("b", `${title}. `), withCode(remark)]);

  async function run() {
    const shareable = address("/cypher", { query: editor.value, parameters: values.value });
    history.replaceState({ ...history.state, ran: shareable.length < LONGEST_ADDRESS }, "", shareable.length < LONGEST_ADDRESS ? shareable : "/cypher");
    output.setAttribute("aria-busy", "true");
    const started = performance.now();
    try {
      const result = await ask({ query: editor.value, parameters: parsed(values.value) });
      fill(output, resultView(result, performance.now() - started));
    } catch (error) {
      fill(output, h("p.problem.code", { role: "alert" }, error.message));
      if (error.line) moveCaret(editor, error.line, error.column ?? 1);
    }
    output.removeAttribute("aria-busy");
  }

  function tryExample(example) {
    loadExample(example);
    form.scrollIntoView({ block: "nearest" });
    run();
  }

  const form = h(
    "form.console",
    remark,
    editor,
    h(
      "div.actions",
      field("Parameters, as JSON", values),
      h("button.primary", { title: "Ctrl + Enter" }, "Run"),
      copyAddressButton(),
    ),
  );
  editor.addEventListener("input", () => fill(remark, h("b", "Your query")));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    run();
  });
  // A query from a link waits for Run, so that no link can make the server work.
  if (parameters.has("query")) load(parameters.get("query"), parameters.get("parameters") ?? "");
  else loadExample(schema.examples[0]);
  fill(
    output,
    nothing("Press Run, or Ctrl + Enter. Return nodes, relationships or paths to see them drawn."),
  );
  if (kept("ran")) run(); // Back leads to its result.

  const examples = schema.examples.map((example) =>
    h(
      "li",
      button(example.title, () => tryExample(example), ".plain"),
    ),
  );
  const engine = atlas.graph === "neo4j" ? "Neo4j" : "the embedded graph";
  return [
    heading({ title: "Cypher console", lead: `Ask ${engine} anything. Queries only read.` }),
    columns([form, output], [section("Examples", h("ul.examples", examples)), schemaView(schema, atlas)]),
  ];
}

// A number of JavaScript's would change an integer past 2^53, and send 2.0 as the integer 2.
const withLargeIntegers = (_, value, { source } = {}) =>
  /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? BigInt(source) : value;
const asTyped = (_, value, { source } = {}) =>
  source && typeof value === "number" ? JSON.rawJSON(source) : value;

function parsed(text) {
  try {
    return JSON.parse(text.trim() || "{}", asTyped);
  } catch (error) {
    throw new Error(`The parameters are not JSON: ${error.message}`);
  }
}

function moveCaret(editor, line, column) {
  const before = editor.value.split("\n").slice(0, line - 1);
  const place = before.reduce((sum, each) => sum + each.length + 1, column - 1);
  editor.focus();
  editor.setSelectionRange(place, place);
}

function resultView(result, milliseconds) {
  const graph = graphIn(result.rows);
  const views = { Table: () => resultTable(result), Graph: () => resultGraph(graph) };
  const first = graph.edges.length ? "Graph" : "Table";
  const place = h("div", views[first]());
  const count = `${result.truncated ? "The first " : ""}${counted(result.rows.length, "row")}`;
  const rest = result.truncated ? ". The CSV has them all." : "";
  return [
    h(
      "div.actions.result-bar",
      h("p.facts", { role: "status" }, `${count} in ${number(Math.round(milliseconds))} ms${rest}`),
      graph.nodes.size > 0 &&
        switcher("View", ["Table", "Graph"], (view) => fill(place, views[view]()), first),
      button("Download CSV", () => downloadCsv(result.csv)),
    ),
    result.warnings.map((warning) => h("p.note", warning)),
    place,
  ];
}

function downloadCsv(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  h("a", { href, download: "result.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function schemaView({ nodes, edges }, atlas) {
  function entry(name, count, type, patterns = []) {
    const property = ({ name, meaning }) => [h("dt", h("code", name)), h("dd", meaning)];
    return h(
      "details.schema",
      h("summary", h("code", name), h("span", number(count ?? 0))),
      patterns.map((pattern) => h("p", h("code", pattern))),
      h("p", withCode(type.meaning)),
      h(
        "dl",
        type.properties.map(({ name, meaning }) => property({ name, meaning: withCode(meaning) })),
      ),
    );
  }
  const patterns = (edge) => edge.ends.map(([source, target]) => `(:${source})→(:${target})`);
  return [
    section(
      "Nodes",
      nodes.map((node) => entry(node.label, atlas.nodes[node.label], node)),
    ),
    section(
      "Relationships",
      edges.map((edge) => entry(edge.name, atlas.edges[edge.name], edge, patterns(edge))),
    ),
  ];
}
