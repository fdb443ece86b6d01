import threading
import time
from concurrent.futures import ThreadPoolExecutor

from conceptatlas_api.http import turns
from conceptatlas_api.http.turns import Turns


def test_quick_answers_never_overlap(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", 60)
    line, inside = Turns(), []

    def answer(number):
        with line.taking():
            inside.append(number)
            time.sleep(0.001)
            return inside.pop() == number and not inside

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(answer, range(100)))


def test_an_answer_that_hangs_holds_nobody_up(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", 0.01)
    line, all_inside = Turns(), threading.Barrier(4, timeout=30)

    def hang(_):
        with line.taking():
            return all_inside.wait()

    with ThreadPoolExecutor(4) as threads:
        for _ in range(2):
            assert sorted(threads.map(hang, range(4))) == [0, 1, 2, 3]
