import contextlib

import pytest

from conceptatlas.analyse.runners import local_runner
from conceptatlas.analyse.runners.scheduler import Scheduler
from conceptatlas.analyse.task import Task
from conceptatlas.store.documents import Document
from conceptatlas.store.shards import write_shards
from tests.processes import eventually


@pytest.mark.parametrize("most_kept", [1, 10**12])
def test_only_a_worker_that_holds_much_memory_is_replaced_and_only_after_a_stage(
    tmp_path, monkeypatch, most_kept
):
    monkeypatch.setattr(local_runner, "MOST_KEPT_BYTES", most_kept)
    shards = [write_shards(tmp_path, [Document(name, f"Paper {name}")])[0] for name in "abcd"]
    tasks = [Task(tmp_path, "words", {"documents": [shard.artifacts["documents"]]}) for shard in shards]
    workers, call = [], local_runner.Child.call

    def watched(child, function, *arguments, **options):
        workers.extend([child] * bool(arguments))
        return call(child, function, *arguments, **options)

    monkeypatch.setattr(local_runner.Child, "call", watched)
    with contextlib.closing(local_runner.ProcessRunner(1)) as runner:
        for stage in (tasks[:3], tasks[3:]):
            assert all(result.has("keys.npy") for result in Scheduler(runner).run(stage))
    assert [each is workers[0] for each in workers] == [True, True, True, most_kept > 1]
    assert not any(each.alive for each in workers)


def test_an_idle_worker_runs_spare_tasks_and_their_faults_wait(tmp_path):
    shards = [write_shards(tmp_path, [Document(name, f"Paper {name}")])[0] for name in "abc"]
    first, second, third = ({"documents": [shard.artifacts["documents"]]} for shard in shards)
    spare, faulty = Task(tmp_path, "words", first), Task(tmp_path, "words", {})
    with contextlib.closing(local_runner.ProcessRunner(2, [spare, faulty])) as runner:
        for inputs in (second, third):
            Scheduler(runner).run([Task(tmp_path, "parses", inputs, {"parser": "builtin"})])
            eventually(spare.result)
        with pytest.raises(KeyError):
            Scheduler(runner).run([faulty])
