import io
import json
import os
import signal
import subprocess
from urllib.parse import quote

from conceptatlas.analyse import job_record
from conceptatlas.analyse.jobs import queue
from conceptatlas.analyse.runners.broker import celery_app, has_worker
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.snapshot import Snapshot
from tests.corpora import COMMAND
from tests.processes import children_with, eventually

ABSTRACT = "We apply a conditional random field to named entity recognition in the logs of zeppelins."


def papers_file(*ids, name="papers.jsonl"):
    lines = [
        json.dumps({"id": each, "title": f"Zeppelin logs, part {place}", "abstract": ABSTRACT})
        for place, each in enumerate(ids)
    ]
    return io.BytesIO("\n".join(lines).encode()), name


def added(job):
    return [paper["id"] for paper in job["added"]]


def upload(client, *files):
    return client.post("/api/v1/documents", data={"files": list(files)})


def test_added_papers_are_served_with_no_restart_whatever_their_ids_and_can_be_removed(own_client, own_atlas):
    ids = ["10.1/a", "10.1/a/map", "50% ü?#", "a%2Fb"]
    before = own_client.json("/info")
    files = [papers_file(*ids[:2], name="../../same.jsonl"), papers_file(*ids, name="same.jsonl")]
    job = own_client.ended(upload(own_client, *files, (io.BytesIO(b"no entry"), "broken.bib")))
    assert (job["state"], job["progress"], job["changes"]["added"], added(job)) == (
        "done",
        1,
        4,
        sorted(ids),
    )
    assert job["arguments"] == ["same.jsonl", "same-2.jsonl", "broken.bib"]
    assert any(warning.startswith("broken.bib: ") for warning in job["warnings"])
    assert {"reading", "maps", "embedded_graph"} <= {stage["stage"] for stage in job["stages"]}
    assert not list(own_atlas.path.rglob("same*"))

    assert own_client.json("/info")["generation"] == before["generation"] + 1
    assert own_client.json("/search", q="zeppelin")["items"][0]["id"] in ids
    for each in ids:
        assert own_client.json(f"/documents/{quote(each, safe='')}")["id"] == each
        assert own_client.json(f"/documents/{quote(each, safe='')}/map")["id"] == each
    assert own_client.json("/documents/10.1/a/map")["concepts"]

    assert own_client.ended(own_client.delete("/api/v1/documents/10.1%2Fa"))["changes"]["removed"] == 1
    assert own_client.get("/api/v1/documents/10.1%2Fa").status_code == 404


def test_an_uploaded_module_is_never_imported(own_client, tmp_path):
    code = f"open({str(tmp_path / 'imported')!r}, 'w')".encode()
    modules = [
        (io.BytesIO(code), f"{name}.py") for name in ("json", "numpy", "conceptatlas", "sitecustomize")
    ]
    assert added(own_client.ended(upload(own_client, papers_file("a"), *modules))) == ["a"]
    assert not (tmp_path / "imported").exists()


def test_a_file_that_cannot_be_read_fails_its_job_by_name_and_changes_nothing(own_client):
    job = own_client.ended(upload(own_client, (io.BytesIO(b"not a pdf"), "/home/papers/mine.pdf")))
    assert (job["state"], job["error"].partition(":")[0]) == ("failed", "mine.pdf")
    assert own_client.json("/info")["generation"] == 1


def test_edits_run_in_order_and_an_undo_takes_back_the_one_that_was_meant(own_client, own_atlas, dependency):
    later, earlier = dependency["later"], dependency["earlier"]
    edits = [
        ("rename", [later, "first name"]),
        ("forbid", [later, earlier]),
        ("rename", [later, "second name"]),
    ]
    accepted = [
        own_client.post("/api/v1/edits", json={"action": name, "arguments": words}) for name, words in edits
    ]
    assert [own_client.ended(each)["state"] for each in accepted] == ["done"] * 3
    assert own_client.json(f"/concepts/{later}")["name"] == "second name"
    assert earlier not in [
        edge["id"] for edge in own_client.json(f"/concepts/{later}/prerequisites")["items"]
    ]

    with AtlasFolder(own_atlas.path).writing():  # So that the retry is sent before the first has run.
        undoings = [own_client.delete(f"/api/v1/edits/{number}") for number in (1, 1, 2)]
    assert [own_client.ended(each)["state"] for each in undoings] == ["done", "failed", "done"]
    assert own_client.delete("/api/v1/edits/1").status_code == 404
    pin = own_client.post("/api/v1/edits", json={"action": "pin", "arguments": [later, "N19-1423"]})
    assert own_client.ended(pin)["state"] == "done"
    listed = own_client.json("/edits")["items"]
    assert [(each["number"], each["action"], each["arguments"], each["idle"]) for each in listed] == [
        (3, "rename", [later, "second name"], None),
        (4, "pin", [later, "N19-1423"], None),
    ]


def test_a_mistaken_change_is_refused_at_once_and_not_queued(own_client, dependency):
    cycle = {"action": "require", "arguments": [dependency["earlier"], dependency["later"]]}
    refusals = [
        own_client.post("/api/v1/edits", json=cycle),
        own_client.post("/api/v1/edits", json={"action": "hide", "arguments": ["no such idea"]}),
        own_client.delete("/api/v1/edits/1"),
        own_client.delete("/api/v1/documents/none"),
    ]
    assert [response.status_code for response in refusals] == [422, 404, 404, 404]
    assert "cycle" in refusals[0].text
    assert own_client.json("/jobs")["items"] == []


def test_jobs_wait_for_another_writer_and_a_killed_one_holds_nobody_up(client_of, own_atlas, monkeypatch):
    one, other = client_of(own_atlas), client_of(own_atlas)
    monkeypatch.setattr(queue, "MOST_UNFINISHED", 2)
    with AtlasFolder(own_atlas.path).writing():
        first, second, third = (upload(one, papers_file(name)) for name in "abc")
        assert (third.status_code, third.json["error"]["code"]) == (409, "busy")
        assert [job["state"] for job in other.json("/jobs")["items"]] == ["queued", "queued"]
        log = str(own_atlas.path / "jobs" / "1" / job_record.LOG)
        jobs = children_with("conceptatlas.analyse.jobs.running")
        (process,) = [each for each in jobs if log in [file.path for file in each.open_files()]]
        process.kill()
        assert "ended before its work did" in other.ended(first)["error"]
    assert added(other.ended(second)) == ["b"]
    eventually(lambda: not process.is_running())  # A zombie would still count as running.


def test_with_a_broker_the_work_is_done_by_a_celery_worker(client_of, own_atlas, empty_redis, tmp_path):
    client = client_of(own_atlas, broker=empty_redis.address)
    command = [*COMMAND, "worker", "--atlas", own_atlas.path, "--broker", empty_redis.address]
    log = tmp_path / "worker.log"
    with log.open("w") as output, subprocess.Popen(command, stderr=output, process_group=0) as worker:
        try:
            eventually(lambda: has_worker(celery_app(empty_redis.address), 1))
            assert added(client.ended(upload(client, papers_file("a")))) == ["a"]
        finally:
            os.killpg(worker.pid, signal.SIGKILL)
    assert "embedded_graph" in log.read_text()


def test_a_request_that_a_removal_overtakes_is_answered_from_what_is_left(own_client, own_atlas, monkeypatch):
    rows = Snapshot.rows

    def overtaken(snapshot, query, /, **parameters):
        if snapshot.generation.number == 1:
            own_atlas.remove("N19-1423")
        return rows(snapshot, query, **parameters)

    monkeypatch.setattr(Snapshot, "rows", overtaken)
    assert own_client.json("/info")["generation"] == 2
