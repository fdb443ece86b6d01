import re
import subprocess
import sys
from pathlib import Path

from conceptatlas.store.folder import AtlasFolder
from conceptatlas_api.http.app import OPERATIONS
from conceptatlas_api.http.operations import Answer
from tests.api.servers import serving
from tests.processes import PATIENCE_SECONDS, children_with, kill_all

TOKEN = "a-token-of-some-length"
# Real names are mixed in, so that the answers that are checked are not all 404s.
CONFIGURATION = """
[checks.positive_data_acceptance]
expected-statuses = ["2xx", "401", "404", "409", "422"]

[checks.negative_data_rejection]
expected-statuses = ["400", "401", "403", "404", "405", "409", "413", "415", "422", "429"]

# OpenAPI cannot say that a search needs either words or a filter.
[[operations]]
include-path-regex = "/search"
checks.positive_data_acceptance.expected-statuses = ["2xx", "400", "401", "404", "409", "422"]

[dictionaries]
ids.values = ["N19-1423", "language-model", "t1", "jacob-devlin", "acl"]
subjects.values = ["BERT", "machine translation", "language model"]
topics.values = ["t1", "t2", "t3"]

[parameters]
"path.id" = { dictionary = "ids", probability = 0.8 }
"query.q" = { dictionary = "subjects", probability = 0.5 }
"query.start" = { dictionary = "subjects", probability = 0.8 }
"query.goal" = { dictionary = "subjects", probability = 0.8 }
"body.first" = { dictionary = "topics", probability = 0.8 }
"body.second" = { dictionary = "topics", probability = 0.8 }
"""


def test_schemathesis_finds_no_server_error_and_no_departure_from_the_document(own_atlas, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    flags = ["--checks=all", "--phases=coverage,fuzzing", "--max-examples=10", "--generation-deterministic"]
    flags += ["--no-color", "--header", f"Authorization: Bearer {TOKEN}"]
    flags += ["--suppress-health-check=all", f"--request-timeout={PATIENCE_SECONDS}"]
    # With the writer's lock held, jobs are accepted and stay queued, and cost no time.
    with (
        AtlasFolder(own_atlas.path).writing(),
        serving(own_atlas.path, "--rate-limit", 0, environment={"CONCEPTATLAS_TOKEN": TOKEN}) as server,
    ):
        server.get("/openapi.json")  # Schemathesis would wait only ten seconds for a worker that is starting.
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.address}/api/v1/openapi.json"]
        try:
            done = subprocess.run([*command, *flags], cwd=tmp_path, capture_output=True, text=True)
        finally:
            kill_all(children_with("conceptatlas.analyse.jobs.running", server.process.pid))
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"Tested: {len(OPERATIONS)}" in done.stdout


def test_the_routes_that_the_manual_names_exist():
    manual = (Path(__file__).parents[3] / "docs" / "server.md").read_text(encoding="utf-8")
    routes = {f"{each.method} " + re.sub(r"<\w+:(\w+)>", r"{\1}", each.rule) for each in OPERATIONS}
    named = set(re.findall(r"`([A-Z]+ /\S+)`", manual))
    assert named
    assert named <= routes


def test_no_two_result_types_share_a_name_in_the_document(client):
    shared = client.json("/openapi.json")["components"]["schemas"]
    for model in Answer.__subclasses__():
        own = model.model_json_schema(mode="serialization", ref_template="#/components/schemas/{model}")
        assert all(shared[name] == schema for name, schema in own.get("$defs", {}).items()), model
