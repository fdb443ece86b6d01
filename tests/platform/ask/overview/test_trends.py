import json
from itertools import pairwise

import pytest

from conceptatlas import InputError, NotFoundError
from conceptatlas.ask.overview import usage


def names(changes):
    return [each.name for each in changes]


def test_subjects_rise_and_fall_but_no_turn_of_phrase_or_workshop_does(tides):
    found = tides.trends()
    assert found.earlier.last < found.recent.first < found.recent.last == 2012
    assert names(found.rising) == ["neural network"]
    assert "Kalman filter" in names(found.falling)


def test_neither_one_teams_subject_falls_nor_that_of_a_large_venue_that_closed(tides, monkeypatch):
    assert {"acoustic tomography", "synthetic aperture radar"} & set(names(tides.trends().falling)) == {
        "acoustic tomography"
    }
    monkeypatch.setattr(usage, "LARGE_VENUE", 10)
    assert "acoustic tomography" not in names(tides.trends().falling)


def test_papers_with_only_a_title_do_not_move_the_peak(tides):
    [history] = tides.trends("Kalman filter").concepts
    years = {each.year: each for each in history.years}
    assert (years[2003].documents, years[2008].documents) == (3, 6)
    assert years[2003].share == pytest.approx(0.75, abs=0.12)
    assert years[2008].share == 0.75


@pytest.mark.parametrize("concepts", [(), "tide prediction", "Kalman filter"])
def test_a_method_that_took_anothers_place_is_found_from_either_end(tides, concepts):
    first = tides.trends(concepts).replacements[0]
    assert (first.task.name, first.old.name, first.new.name) == (
        "tide prediction",
        "Kalman filter",
        "neural network",
    )


def test_until_leaves_later_papers_out(tides):
    found = tides.trends("neural network", until=2009)
    assert found.recent.last == 2009
    assert found.rising == []
    assert found.concepts[0].peak is None
    assert tides.trends("Kalman filter", until=1900).recent is None


def test_a_concepts_neighbours_change(example_atlas):
    eras = example_atlas.trends("machine translation").concepts[0].neighbours
    assert len(eras) > 1
    assert all(one.period.last < other.period.first for one, other in pairwise(eras))
    assert eras[0].concepts != eras[-1].concepts


def test_bad_requests_are_refused(tides):
    with pytest.raises(NotFoundError, match="Kalman filter"):
        tides.trends("Kalmann filter")
    with pytest.raises(InputError, match="at most 8"):
        tides.trends(["tide"] * 9)


def test_the_command_prints_tables_a_chart_and_json(tides, run):
    def printed(*arguments):
        return run("trends", *arguments, "--atlas", tides.path).stdout

    assert "Rising" in printed()
    assert "2008    75% █" in printed("Kalman filter")
    assert "two years or more" in printed("--until", 2001)
    assert json.loads(printed("--format", "json"))["rising"][0]["name"] == "neural network"
