import numpy as np
import pytest

from benchmarks import record as recording
from benchmarks.intervals import Interval
from benchmarks.record import Result, portable_command, record

TABLE = {
    "title": "Ponds",
    "method": "Counted twice.",
    "columns": {"Pond": "", "Frogs": ",.0f", "Share": ".2f"},
    "rows": [
        ["East | West", np.int64(1_234_567), Interval(0.5, 0.25, 0.75)],
        ["Dry", None, Interval(np.nan, np.nan, np.nan)],
        ["Deep", "many", np.float32(0.1)],
    ],
}
SHOWN = """\
| Pond | Frogs | Share |
|---|---:|---:|
| East \\| West | 1,234,567 | 0.50 [0.25, 0.75] |
| Dry |  |  |
| Deep | many | 0.10 |"""


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "RESULTS", tmp_path / "results")
    return tmp_path / "results"


def test_a_stored_table_reads_as_it_was_printed(results, monkeypatch, capsys):
    monkeypatch.setenv("RECORD", "1")
    record("ponds", **TABLE, seen_in_tuning="no")
    stored = Result.read(results / "ponds.json")
    assert SHOWN in capsys.readouterr().out
    assert (stored.table(), stored.seen_in_tuning) == (SHOWN, "no")


@pytest.mark.parametrize(("asked", "trial"), [("", False), ("1", True)])
def test_only_a_full_run_that_asks_for_it_is_stored(results, monkeypatch, capsys, asked, trial):
    monkeypatch.setenv("RECORD", asked)
    record("ponds", **TABLE, trial=trial)
    assert SHOWN in capsys.readouterr().out
    assert not results.exists()


def test_a_stored_command_names_no_path_of_the_machine():
    typed = "-m benchmarks.x /home/me/data/acl ../data --atlas /srv/rich/ --python=/opt/peers --graph bolt://me:pw@db"
    assert (
        portable_command(typed.split())
        == "python -m benchmarks.x DATA/acl DATA --atlas RICH --python=PEERS --graph ADDRESS"
    )
