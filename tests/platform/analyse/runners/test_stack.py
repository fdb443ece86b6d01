"""`make stack`, and through it the compose file's commands, health checks and settings."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

from conceptatlas.store import neo4j_server
from scripts.services.ports import free_port
from scripts.services.stack import Stack
from tests.corpora import COMMAND
from tests.services import require

DOCKER = Path(__file__).parents[4] / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]


def test_no_secret_has_a_default_and_ports_are_published_on_loopback_only():
    for service in SERVICES.values():
        for name, value in service["environment"].items():
            if any(word in name for word in ("PASSWORD", "AUTH", "TOKEN", "BROKER")):
                assert ":?set " in value
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))
    assert "\nUSER atlas\n" in (DOCKER / "Dockerfile").read_text()


def test_the_stack_runs_what_the_compose_file_names_and_stops_again(tmp_path, monkeypatch, redis_server):
    require("Neo4j", neo4j_server.missing_programs())
    monkeypatch.delenv("NEO4J_PASSWORD", raising=False)
    # Neo4j refuses to start on a setting that it does not know.
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in SERVICES["neo4j"]["environment"].items()
        if name != "NEO4J_AUTH"
    }
    monkeypatch.setattr(neo4j_server, "SETTINGS", settings | neo4j_server.SETTINGS)
    stack = Stack(tmp_path / "services", tmp_path / "atlas", free_port(), free_port())
    stack.neo4j.quick_start = True

    def on_loopback(words):
        return [word.replace("0.0.0.0", "127.0.0.1").replace("8000", str(stack.api_port)) for word in words]

    def passes(check):
        programs = {"conceptatlas": COMMAND, "python": [sys.executable]}
        command = [*programs[check[1]], *on_loopback(check[2:])]
        return not subprocess.run(command, env=os.environ | environment, capture_output=True).returncode

    checks = [SERVICES[name]["healthcheck"]["test"] for name in ("worker", "api")]
    try:
        environment = stack.start()
        stack.start_api()
        assert SERVICES["worker"]["environment"].keys() < environment.keys()
        started = {name: stack.daemon(name).process() for name in ("redis", "worker-1", "worker-2", "api")}
        assert started["worker-1"].cmdline()[len(COMMAND) :] == SERVICES["worker"]["command"]
        assert started["api"].cmdline()[len(COMMAND) :] == on_loopback(SERVICES["api"]["command"])
        assert all(map(passes, checks))
        assert stack.pages().startswith(f"http://127.0.0.1:{stack.api_port}/?token=")
    finally:
        stack.stop()
    assert not any(map(passes, checks))
    assert not any(process.is_running() for process in started.values())  # A zombie would count as running.
