"""When `remove` returns, no file of the atlas holds the paper's text."""

import io
import shutil

import pyarrow.parquet as pq
import pytest

from conceptatlas import Atlas, ServiceError
from conceptatlas.analyse.job_record import is_alive
from conceptatlas.analyse.jobs.queue import JobQueue
from conceptatlas.ask import prerequisites
from tests.corpora import assert_answers_whole, build, built_once, invented_papers, write_papers
from tests.processes import eventually

# Two papers, so that the models learn their words. The last phrase is made of words that others use too.
SECRETS = ("zeppelin", "quokka", "xylander", "copper turbine", "copper-turbine")
AIRSHIPS = [
    {
        "id": f"gone-{number}",
        "title": f"The {part} of a zeppelin hangar",
        "abstract": "The zeppelin hangar (ZH) is a building. Salt corrosion weakens the zeppelin hangar. "
        "We fit a copper turbine. The copper turbine uses a quokka sensor. We test the quokka sensor.",
        "authors": ["Xylander, Z."],
    }
    for number, part in enumerate(["door", "roof"])
]
IDS = [paper["id"] for paper in AIRSHIPS]
# It never says what the acronym stands for.
NEIGHBOUR = {"id": "stays", "title": "Salt corrosion in a ZH", "abstract": "We paint the ZH. The ZH is old."}


def holders(folder):
    """The files that hold a secret, with tables unpacked."""
    found = []
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        content = path.read_bytes()
        if path.suffix == ".parquet":
            content = repr(pq.read_table(path).to_pydict()).encode()
        if any(secret.encode() in content.lower() for secret in SECRETS):
            found.append(path.relative_to(folder).as_posix())
    return found


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("conceptatlas.store.shards.SHARD_DOCUMENTS", 8)
        papers = [*invented_papers(5), *AIRSHIPS, NEIGHBOUR]
        source = write_papers(tmp_path_factory.mktemp("papers") / "secret.jsonl", papers)
        return built_once(tmp_path_factory, "secrets", source, topics=4, text_vectors=False)


@pytest.fixture
def atlas(built, tmp_path):
    return Atlas.open(shutil.copytree(built, tmp_path / "atlas"))


def test_papers_that_the_models_learned_from_leave_no_word_behind(atlas):
    before = " ".join(holders(atlas.path))
    assert all(stage in before for stage in ("documents/", "lexicon", "topic_model", "corpus", "graph.lbug"))
    assert "zeppelin hangar" in [concept.name for concept in atlas.concept_map("stays").concepts]
    topics, kept = {topic.id for topic in atlas.topics()}, atlas.concept_map("loaf-01")
    atlas.remove(IDS)
    assert holders(atlas.path) == []
    assert_answers_whole(atlas.path)
    assert {topic.id for topic in atlas.topics()} == topics
    assert atlas.concept_map("loaf-01") == kept
    assert atlas.search("ZH")[0].id == "stays"
    atlas.add(write_papers(atlas.path.parent / "back.jsonl", AIRSHIPS))
    assert {hit.id for hit in atlas.search("quokka")} == set(IDS)


def test_wording_that_another_paper_uses_stays_in_the_models(atlas):
    models = dict(atlas._now().artifacts)
    atlas.remove(IDS[0])
    assert atlas._now().artifacts["topic_model"] == models["topic_model"]
    assert "zeppelin hangar" in [concept.name for concept in atlas.concept_map("stays").concepts]


@pytest.mark.parametrize("shard_documents", [2, 100])
def test_an_earlier_version_of_a_paper_goes_with_it(tmp_path, monkeypatch, shard_documents):
    """Whether it had a shard to itself or lay among others."""
    monkeypatch.setattr("conceptatlas.store.shards.SHARD_DOCUMENTS", shard_documents)
    atlas = build(tmp_path / "atlas", [*AIRSHIPS, *invented_papers(2, subjects=["tide", "kiln"])])
    plain = [paper | {"abstract": "Salt corrosion weakens the wall."} for paper in AIRSHIPS]
    assert atlas.add(write_papers(tmp_path / "plain.jsonl", plain)).replaced == 2
    atlas.remove(IDS)
    assert holders(atlas.path) == []


def test_uploads_and_what_jobs_said_of_them_go_too(atlas, tmp_path):
    queue = JobQueue(atlas.path)
    note = b"# Moorings of a zeppelin\n\nThe seabed anchor holds it."
    job = queue.add([("note.md", io.BytesIO(note)), ("zeppelin.xyz", io.BytesIO(b"\0"))])
    eventually(lambda: not queue.job(job.id).unfinished)
    (added,) = queue.job(job.id).added
    left = atlas.path / "jobs" / str(job.id) / "uploads"  # As by a job that was killed.
    left.mkdir()
    (left / "note.md").write_bytes(note)
    eventually(lambda: not is_alive(left.parent))
    atlas.remove([*IDS, added.id])
    assert holders(atlas.path) == []
    assert (queue.job(job.id).state, queue.job(job.id).changes.added) == ("done", 1)


def test_a_removal_that_stops_after_the_switch_still_erases_and_can_be_run_again(atlas, monkeypatch):
    def unreachable(*_):
        raise ServiceError("Neo4j has gone away.")

    with monkeypatch.context() as patch, pytest.raises(ServiceError):
        patch.setattr("conceptatlas.analyse.production.Production._publish", unreachable)
        atlas.remove(IDS)
    assert holders(atlas.path) == []
    assert atlas.remove(IDS).removed == 0


def test_a_question_that_a_removal_overtakes_is_answered_from_what_is_left(atlas, monkeypatch):
    scores = prerequisites.dependency_scores

    def overtaken(snapshot, pairs):
        if snapshot.generation.number == 1:
            atlas.remove(IDS)
        return scores(snapshot, pairs)

    monkeypatch.setattr(prerequisites, "dependency_scores", overtaken)
    known, erased = atlas.dependency_scores(
        iter([("rye flour", "oven steam"), ("quokka sensor", "oven steam")])
    )
    assert (known is None, erased) == (False, None)
