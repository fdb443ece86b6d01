import contextlib

import pytest

from conceptatlas.analyse.runners import local_runner
from conceptatlas.analyse.runners.scheduler import Scheduler
from conceptatlas.analyse.task import Task
from conceptatlas.store.documents import Document
from conceptatlas.store.shards import write_shards
from conceptatlas_ml.phrases import ids

CACHED_IDS = f"__import__('sys').modules['{ids.__name__}'].normal_words.cache_info().currsize"


@pytest.mark.parametrize("most_kept", [1, 10**12])
def test_only_a_worker_that_holds_much_memory_empties_its_caches_and_only_after_a_stage(
    tmp_path, monkeypatch, most_kept
):
    monkeypatch.setattr(local_runner, "MOST_KEPT_BYTES", most_kept)
    shards = [write_shards(tmp_path, [Document(name, f"Paper {name}")])[0] for name in "abcd"]
    tasks = [Task(tmp_path, "words", {"documents": [shard.artifacts["documents"]]}) for shard in shards]
    cached, call = [], local_runner.Child.call

    def watched(child, function, *arguments, **options):
        call(child, function, *arguments, **options)
        call(child, ids.normal_words, f"word{len(cached)}")
        cached.append(call(child, eval, CACHED_IDS))

    monkeypatch.setattr(local_runner.Child, "call", watched)
    with contextlib.closing(local_runner.ProcessRunner(1)) as runner:
        assert all(result.has("keys.npy") for result in Scheduler(runner).run(tasks))
    assert cached == [1, 2, 3, 4, 1 if most_kept == 1 else 5]
