import json
from pathlib import Path

import pytest

from conceptatlas import InputError, ServiceError
from conceptatlas.pipeline import code_version
from conceptatlas.pipeline.plan import ONCE, PER_SHARD
from conceptatlas.pipeline.task import Task
from conceptatlas.store.artifact import Artifact
from conceptatlas_api.cli.progress import LABELS

ROOT = Path("/atlas")


def task(digest="a", place="documents/a", **settings):
    return Task(ROOT, "parses", {"documents": [Artifact(ROOT, place, digest)]}, settings)


def test_a_result_is_named_by_the_content_of_its_inputs_and_by_its_settings():
    assert task().place == task(place="documents/elsewhere").place
    assert len({task().place, task(digest="b").place, task(parser="corenlp").place}) == 3


def test_a_message_is_json_and_a_worker_on_other_code_refuses_it():
    message = json.loads(json.dumps(task(parser="builtin").to_message()))
    assert Task.from_message(message) == task(parser="builtin")
    with pytest.raises(ServiceError, match="another version"):
        Task.from_message(message | {"place": "derived/parses-0"})
    with pytest.raises(InputError):
        Task.from_message(message | {"stage": "..os"})


def test_a_stages_version_covers_what_it_imports_and_its_weights_and_no_other_stage(monkeypatch):
    read = []
    monkeypatch.setattr(code_version, "_digest", lambda path: read.append(path) or "")
    code_version.code_version.__wrapped__("parses")
    assert {"parses.py", "tagger.py"} <= {path.name for path in read}
    assert any(path.parent.name == "weights" for path in read)
    assert "lda.py" not in {path.name for path in read}


def test_every_stage_has_a_label_for_its_progress_bar():
    assert {*ONCE, *PER_SHARD} <= LABELS.keys()
