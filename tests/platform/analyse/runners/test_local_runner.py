import contextlib

import pytest

from conceptatlas.analyse.runners import local_runner
from conceptatlas.analyse.runners.scheduler import Scheduler
from conceptatlas.analyse.task import Task
from conceptatlas.store.documents import Document
from conceptatlas.store.shards import write_shards


@pytest.mark.parametrize("most_kept", [1, 10**12])
def test_only_a_worker_that_holds_much_memory_is_replaced_and_only_after_a_stage(
    tmp_path, monkeypatch, most_kept
):
    monkeypatch.setattr(local_runner, "MOST_KEPT_BYTES", most_kept)
    shards = [write_shards(tmp_path, [Document(name, f"Paper {name}")])[0] for name in "abcd"]
    tasks = [Task(tmp_path, "words", {"documents": [shard.artifacts["documents"]]}) for shard in shards]
    workers = []
    call = local_runner.Child.call

    def watched(child, *arguments, **options):
        workers.append(child.process)
        call(child, *arguments, **options)

    monkeypatch.setattr(local_runner.Child, "call", watched)
    with contextlib.closing(local_runner.ProcessRunner(1)) as runner:
        results = Scheduler(runner).run(tasks[:3]) + Scheduler(runner).run(tasks[3:])
    assert all(result.has("keys.npy") for result in results)
    assert workers[0] is workers[1] is workers[2]
    assert (workers[3] is not workers[0]) == (most_kept == 1)
    assert all(worker.returncode is not None for worker in workers)
