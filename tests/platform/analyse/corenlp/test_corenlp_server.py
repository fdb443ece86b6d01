import json
import shutil
import urllib.error
import urllib.request

import psutil
import pytest

from conceptatlas import Atlas
from conceptatlas.analyse.corenlp import jars
from conceptatlas.analyse.corenlp.parsers import SharedServer, parse_with, shared_server
from conceptatlas.errors import ServiceError
from conceptatlas.example import EXAMPLE_PAPERS
from conceptatlas_ml.phrases.lexicon import Lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from tests.processes import PATIENCE_SECONDS, eventually
from tests.services import require

TITLE = "Faster parsing"
ABSTRACT = (
    "The chart parser built a parse forest (a graph) with $f(x) + 1$ nodes. It uses “Viterbi decoding”."
)


def test_the_real_server_parses_for_an_atlas_on_loopback_and_ends_with_its_owner(
    tmp_path, monkeypatch, caplog
):
    require("CoreNLP", jars.missing_parts())
    source = tmp_path / "papers.jsonl"
    source.write_text(json.dumps({"id": "a", "title": TITLE, "abstract": ABSTRACT}))
    try:
        with Atlas.build(tmp_path / "atlas", source, parser="corenlp", text_vectors=False) as atlas:
            assert "chart-parser" in [concept.id for concept in atlas.concept_map("a").concepts]
            mapped = atlas.map_text(ABSTRACT, TITLE)
            assert mapped.links == atlas.concept_map("a").links
            assert any(link.sentence_text.startswith("It uses") for link in mapped.links)
        server = shared_server.running

        text = f"{TITLE}\n{ABSTRACT}"
        mentions = find_mentions(parse_with("corenlp", [text]), [text], Lexicon.starter(), all_kinds=True)
        concepts = {text[each["start"] : each["end"]]: each["concept"] for each in mentions.to_pylist()}
        assert (concepts["It"], concepts["built"]) == ("chart-parser", "build")
        assert shared_server.running is server

        sockets = psutil.Process(server.process.pid).net_connections()
        listening = [each.laddr for each in sockets if each.status == psutil.CONN_LISTEN]
        assert [(host.removeprefix("::ffff:"), port) for host, port in listening] == [
            ("127.0.0.1", server.port)
        ]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="401"):
            direct.open(f"http://127.0.0.1:{server.port}/")

        monkeypatch.setattr("conceptatlas.analyse.corenlp.server._ANNOTATORS", "tokenize,no_such_annotator")
        assert parse_with("corenlp", [text])["pronouns"].to_pylist() == [[]]
        assert "resolved no pronouns" in caplog.text

        server.process.stdin.close()  # As the system does when the owner is killed.
        assert server.process.wait(PATIENCE_SECONDS) == 0
    finally:
        shared_server.close()


def test_an_idle_server_is_closed_and_the_next_passage_starts_another(monkeypatch):
    class Server:
        closed = False

        def annotate(self, passage):
            return {"server": self}

        def close(self):
            self.closed = True

    monkeypatch.setattr("conceptatlas.analyse.corenlp.parsers.CoreNlpServer", Server)
    shared = SharedServer(idle_seconds=0.01)
    first = shared.annotate("a")["server"]
    eventually(lambda: first.closed)
    assert shared.annotate("b")["server"] is not first


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """An empty PATH and an empty cache, and a function that adds a program which fails."""
    (tmp_path / "bin").mkdir()
    shell = shutil.which("sh")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("CORENLP_HOME", raising=False)

    def add(*names):
        for name in names:
            program = tmp_path / "bin" / name
            program.write_text(f"#!{shell}\necho '{name} is broken' >&2\nexit 1\n")
            program.chmod(0o755)

    return add


def test_missing_programs_are_named(programs):
    with pytest.raises(ServiceError, match=r"java and mvn\..*Java 17.*CORENLP_HOME"):
        parse_with("corenlp", [TITLE])


def test_a_build_names_missing_programs_before_it_makes_a_folder(programs, tmp_path):
    with pytest.raises(ServiceError, match="needs java"):
        Atlas.build(tmp_path / "atlas", EXAMPLE_PAPERS, parser="corenlp")
    assert not (tmp_path / "atlas").exists()


def test_missing_stanza_is_named(programs, monkeypatch):
    programs("java", "mvn")
    monkeypatch.setattr(jars, "find_spec", lambda name: None)
    with pytest.raises(ServiceError, match="pip install stanza"):
        parse_with("corenlp", [TITLE])


def test_a_failed_download_is_explained_and_leaves_no_folder(programs, tmp_path):
    programs("java", "mvn")
    with pytest.raises(ServiceError, match=r"(?s)Maven could not fetch.*mvn is broken"):
        parse_with("corenlp", [TITLE])
    assert not [path for path in (tmp_path / "cache" / "conceptatlas").iterdir() if path.is_dir()]


def test_a_home_without_models_and_a_java_that_fails_are_explained(programs, tmp_path, monkeypatch):
    programs("java")
    monkeypatch.setenv("CORENLP_HOME", str(tmp_path))
    (tmp_path / "stanford-corenlp-4.5.10.jar").touch()
    with pytest.raises(ServiceError, match=r"holds no stanford-corenlp-\*-models\.jar"):
        parse_with("corenlp", [TITLE])
    (tmp_path / "stanford-corenlp-4.5.10-models.jar").touch()
    (tmp_path / "stanford-corenlp-4.5.10-models-english.jar").touch()
    with pytest.raises(ServiceError, match=r"(?s)did not start.*java is broken"):
        parse_with("corenlp", [TITLE])
