"""Which prerequisites get a step, and which paper teaches each, in a made-up field whose edges are edits."""

import json

import pytest

from conceptatlas import Atlas
from conceptatlas.ask.reading_lists.dependencies import Dependencies, Link
from conceptatlas.ask.reading_lists.drafts import Shelf
from conceptatlas.ask.reading_lists.groundwork import groundwork
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.search import spelling
from conceptatlas.errors import NotFoundError
from tests.platform.ask.reading_lists.conftest import ANGLES, paper

NEEDS = {
    "flood forecasting": ["kalman filter", "river gauge"],
    "dam operation": ["RainSize", "runoff model"],
}


def papers():
    def on(identifier, title, term, year):
        return paper(identifier, title, year, f"The {term} is important. We measure the {term} there.")

    for number, angle in enumerate(ANGLES):
        for name in NEEDS:
            yield on(f"{name[:3]}-{number}", f"The {name} in {angle}", name, 2010 + number)
        for term in ("river gauge", "excess pore pressure"):
            yield on(f"{term[:3]}-{number}", f"The {term} in {angle}", term, 2000 + number)
        for crop in ("rice", "wheat", "maize", "barley", "cotton"):
            title = f"Flood forecasting for {crop} in {angle}"
            yield on(f"{crop}-{number}", title, "flood forecasting", 2010 + number)
        aside = "Gulls are hard to count. They fly. They also hide. We once tried a Kalman filter and a wave equation."
        yield paper(f"gull-{number}", f"Counting gulls, terns, ducks and geese of {angle}", 2020, aside)
        yield on(f"use-{number}", f"Drains in {angle}", "RainSize runoff model", 2003)
        yield on(f"pole-{number}", f"The snow pole in {angle}", "snow pole", None)
    yield on("overview", "The snow pole: a survey", "snow pole", None)
    yield on("slip", "Flood forcasting by ear", "flood forcasting", 2018)
    yield on("bridge", "A Kalman filter for flood forecasting", "Kalman filter", 2009)
    yield on("gauges", "The river gauge: a survey", "river gauge", 2006)
    yield on("runoff", "A runoff model for towns", "runoff model", 2001)
    yield paper("named", "RainSize: a runoff model", 2002, "We introduce RainSize, a runoff model.")


@pytest.fixture(scope="module")
def floods(tmp_path_factory):
    folder = tmp_path_factory.mktemp("floods")
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, papers())), encoding="utf-8")
    with Atlas.build(folder / "atlas", folder / "papers.jsonl", text_vectors=False, workers=1) as atlas:
        concepts = [row["id"] for row in atlas.cypher("MATCH (c:Concept) RETURN c.id AS id")]
    required = [
        (name.replace(" ", "-"), first.lower().replace(" ", "-")) for name in NEEDS for first in NEEDS[name]
    ]
    ends = sorted({concept for pair in required for concept in pair})
    lines = [f"forbid {one} {other}" for one in ends for other in concepts if one != other]
    lines += [f"require {concept} {first}" for concept, first in required]
    (folder / "atlas" / "edits.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    with Atlas.build(folder / "atlas", workers=1) as atlas:
        yield atlas


def lessons(found):
    steps = (step for step in found.steps if step.kind == "prerequisite")
    return {step.name: [entry.id for entry in found.entries_of(step)] for step in steps}


def test_a_survey_teaches_a_prerequisite_and_a_paper_that_only_uses_one_does_not(floods):
    found = floods.reading_list("flood forecasting", size=8)
    assert lessons(found) == {"river gauge": ["gauges"], "Kalman filter": []}
    (reason,) = [step.reason for step in found.steps if step.name == "Kalman filter"]
    assert reason.endswith("Nothing in this atlas teaches it.")


def test_a_learned_prerequisite_with_nothing_to_read_is_named_and_gives_its_place_to_the_next(floods):
    library = floods._now().load(Library)
    dependencies = Dependencies(library.snapshot)
    dependencies.names = {each: each for each in ("flood", "kalman-filter", "river-gauge")}
    links = [Link("flood", "kalman-filter", 0.9, ""), Link("flood", "river-gauge", 0.8, "")]
    drafts, lack = groundwork(Shelf(library, None, []), dependencies, links, 1, lambda step: {})
    assert [(draft.concept, len(draft.picks)) for draft in drafts] == [("river-gauge", 1)]
    assert lack == "It also builds on kalman-filter, which nothing in this atlas teaches."


def test_the_paper_that_introduced_a_prerequisite_is_given_for_it(floods):
    assert lessons(floods.reading_list("dam operation", size=8)) == {
        "RainSize": ["named"],
        "runoff model": [],
    }


@pytest.mark.parametrize("size", [1, 2, 20])
def test_what_a_user_required_gets_a_step_in_a_list_of_any_size(floods, size):
    assert set(lessons(floods.reading_list("dam operation", size=size))) == {"RainSize", "runoff model"}


def test_a_wording_that_one_paper_uses_gets_the_prerequisites_of_its_best_matches(floods):
    assert "river gauge" in lessons(floods.reading_list("flood forecasting for rice", size=8))


def test_among_papers_with_no_year_a_survey_is_read_first(floods):
    found = floods.reading_list("snow pole", size=4, depth=0)
    assert [entry.year for entry in found.entries] == [None] * 4
    assert found.entries[0].id == "overview"


def test_a_slip_that_one_paper_makes_too_is_offered_the_common_concept(floods, monkeypatch):
    monkeypatch.setattr(spelling, "COMMONER", 20)
    with pytest.raises(NotFoundError, match="Did you mean: flood forecasting"):
        floods.reading_list("flood forcasting")
    found = floods.reading_list("flood forcasting for barley on steep slopes")
    assert found.notes[0] == "The query was read as “flood forecasting for barley on steep slopes”."


def test_two_known_words_that_no_paper_joins_are_not_covered(floods):
    with pytest.raises(NotFoundError, match="does not cover 'barley geese'"):
        floods.reading_list("barley geese")
