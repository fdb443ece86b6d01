"""The SDK's own client, on `conceptatlas mcp` as a real process."""

import inspect
import json
import os
import subprocess
import sys
from functools import partial
from types import SimpleNamespace

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from conceptatlas import Atlas
from tests.corpora import COMMAND

BERT, NMT = "N19-1423", "neural machine translation"


@pytest.fixture(scope="module")
def client(example_atlas):
    program, *words = map(str, [*COMMAND, "mcp", "--atlas", example_atlas.path])
    process = StdioServerParameters(command=program, args=words, env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(process)) as connected:

        def call(tool, **arguments):
            return portal.call(partial(connected.call_tool, tool, arguments))

        def ask(tool, **arguments):
            result = call(tool, **arguments)
            assert not result.is_error, result.content
            assert [json.loads(part.text) for part in result.content] == [result.structured_content]
            return result.structured_content

        yield SimpleNamespace(tools=portal.call(connected.list_tools).tools, call=call, ask=ask)


def ids(items):
    return [item["id"] if isinstance(item, dict) else item.id for item in items]


def test_every_tool_answers_as_the_method_of_its_name_does(client, example_atlas):
    needed = example_atlas.prerequisites(NMT)[0].name
    calls = {
        "search": ("hits", {"query": "dependency parsing", "limit": 5, "until": 2010}),
        "similar": ("hits", {"document_id": BERT, "since": 2018}),
        "concept_map": ("concepts", {"document_id": BERT}),
        "reading_list": ("entries", {"query": NMT, "size": 8, "known": [needed]}),
        "learning_path": ("entries", {"start": needed, "goal": NMT}),
        "prerequisites": ("prerequisites", {"concept": "NMT"}),
        "overview": ("start", {"size": 3, "table": True}),
        "trends": ("concepts", {"concepts": [NMT], "until": 2020}),
        "topics": ("topics", {}),
        "missing": ("works", {"limit": 3}),
    }
    assert {tool.name for tool in client.tools} == {*calls, "document", "schema", "cypher"}
    for name, (field, arguments) in calls.items():
        expected = getattr(example_atlas, name)(**arguments)
        assert ids(client.ask(name, **arguments)[field]) == ids(getattr(expected, field, expected)), name
        assert expected or name == "missing"
    paper = client.ask("document", document_id=BERT)
    assert (paper["year"], paper["authors"][0]["name"]) == (2019, "Jacob Devlin")
    assert any(line.startswith("(:Document {id, ") for line in client.ask("schema")["patterns"])
    query = "MATCH (d:Document {id: $id}) RETURN d.year AS year, null AS nothing"
    rows = client.ask("cypher", query=query, parameters={"id": BERT})["rows"]
    assert rows == [{"year": 2019, "nothing": None}]


def test_the_tools_are_typed_only_read_and_take_the_arguments_of_their_methods(client):
    for tool in client.tools:
        assert tool.description and tool.output_schema["properties"] and tool.annotations.read_only_hint
        if hasattr(Atlas, tool.name):
            _, *arguments = inspect.signature(getattr(Atlas, tool.name)).parameters
            assert list(tool.input_schema["properties"]) == arguments


def test_a_mistake_is_explained_and_the_server_goes_on(client):
    for words, tool, arguments in (
        ("Did you mean: language model", "prerequisites", {"concept": "languge model"}),
        ("less than or equal to 100", "search", {"query": "parsing", "limit": 5000}),
        ("DELETE would change it", "cypher", {"query": "MATCH (d:Document) DELETE d"}),
    ):
        result = client.call(tool, **arguments)
        assert result.is_error and words in result.content[0].text


@pytest.mark.parametrize(
    "query", ["UNWIND range(1, 201) AS n RETURN n", "MATCH (d:Document) RETURN d LIMIT 150"]
)
def test_a_long_result_is_cut_and_says_so(client, query):
    answer = client.ask("cypher", query=query)
    assert answer["truncated"] and 0 < len(answer["rows"]) <= 200 and len(json.dumps(answer)) < 45_000


def test_a_wrong_folder_is_named_at_the_start(run, tmp_path):
    outcome = run("mcp", "--atlas", tmp_path / "none")
    assert (outcome.code, outcome.stdout) == (1, "") and "does not exist" in outcome.stderr


def test_listing_the_commands_does_not_load_the_sdk():
    program = (
        "import sys; from conceptatlas_api.cli.main import cli\n"
        "cli(['--help'], standalone_mode=False); sys.exit('mcp' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0 and "mcp " in done.stdout
