import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from conceptatlas import InputError, ServiceError
from conceptatlas.analyse import code_version
from conceptatlas.analyse.stages import ONCE, PER_BLOCK, PER_SHARD
from conceptatlas.analyse.task import Task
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
    code_version.code_version.__wrapped__("lexicon")
    assert "tallies.py" in {path.name for path in read}


def test_imports_are_found_in_every_form(tmp_path):
    (tmp_path / "stage.py").write_text(
        "import numpy as np\nfrom conceptatlas_ml.phrases import (\n    ids,\n    keys as k,\n)\n"
        "from conceptatlas.settings import CHOICES\ndef run():\n    from scipy.sparse import vstack\n"
    )
    ours = {"conceptatlas_ml.phrases.ids", "conceptatlas_ml.phrases.keys", "conceptatlas.settings"}
    assert set(code_version._imports_of(tmp_path / "stage.py")) >= ours | {"numpy", "scipy.sparse"}


def test_a_stages_version_follows_the_libraries_that_it_uses(monkeypatch):
    def version_with(upgraded):
        monkeypatch.setattr(code_version, "_release_of", lambda name: "2" if name == upgraded else "1")
        return code_version.code_version.__wrapped__("topic_model")

    assert version_with("tomotopy") != version_with(None) == version_with("flask")


def test_a_module_that_cannot_be_found_is_an_error(monkeypatch):
    for stage in ONCE | PER_SHARD | PER_BLOCK:
        assert code_version.code_version(stage)
    monkeypatch.setitem(PER_SHARD, "moved_away", ())
    with pytest.raises(ModuleNotFoundError, match=r"per_paper\.moved_away"):
        code_version.code_version("moved_away")


def test_every_stage_has_a_label_for_its_progress_bar():
    assert {*ONCE, *PER_SHARD, *PER_BLOCK} <= LABELS.keys()


def test_a_library_that_a_stage_loads_late_still_runs_on_one_thread(tmp_path):
    script = """
import pathlib, sys, threadpoolctl
from conceptatlas.analyse.task import Task, carry_out
from conceptatlas.analyse.per_paper import words

def run(inputs, settings):
    import gensim.models
    return {"threads.json": [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]}

words.run = run
print(*set(carry_out(Task(pathlib.Path(sys.argv[1]), "words", {}), print).json("threads")))
"""
    environment = os.environ | {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path], env=environment, capture_output=True, text=True
    )
    assert done.stdout.split() == ["1"], done.stderr
