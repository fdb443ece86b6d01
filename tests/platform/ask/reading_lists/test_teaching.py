"""Which prerequisites get a step, and which paper teaches each, in a made-up field whose edges are edits."""

import json

import pytest

from conceptatlas import Atlas
from tests.platform.ask.reading_lists.conftest import ANGLES, paper

NEEDS = {
    "flood forecasting": ["kalman filter", "river gauge"],
    "tide prediction": ["wave equation"],
    "canal lining": ["clay seal"],
    "dam operation": ["RainSize", "runoff model"],
    "levee design": ["pore pressure", "excess pore pressure"],
}


def papers():
    def on(identifier, title, term, year):
        return paper(identifier, title, year, f"The {term} is important. We measure the {term} there.")

    for number, angle in enumerate(ANGLES):
        for subject in NEEDS:
            yield on(f"{subject[:3]}-{number}", f"The {subject} in {angle}", subject, 2010 + number)
        for term in ("river gauge", "excess pore pressure"):
            yield on(f"{term[:3]}-{number}", f"The {term} in {angle}", term, 2000 + number)
        for crop in ("rice", "wheat", "maize", "barley", "cotton"):
            title = f"Flood forecasting for {crop} in {angle}"
            yield on(f"{crop}-{number}", title, "flood forecasting", 2010 + number)
        aside = "Gulls are hard to count. They fly. They also hide. We once tried a Kalman filter and a wave equation."
        yield paper(f"gull-{number}", f"Counting gulls, terns, ducks and geese of {angle}", 2020, aside)
        yield on(f"use-{number}", f"Drains in {angle}", "RainSize runoff model", 2003)
        yield on(f"pole-{number}", f"The snow pole in {angle}", "snow pole", None)
    title = "Keeping moles, voles, rats, newts, toads and rabbits out of orchards with a clay seal"
    yield on("moles", title, "clay seal", 2021)
    yield on("overview", "The snow pole: a survey", "snow pole", None)
    yield on("wording", "Automatic flood forecasting", "automatic flood forecasting", 2018)
    yield on("bridge", "A Kalman filter for flood forecasting", "Kalman filter", 2009)
    yield on("gauges", "The river gauge: a survey", "river gauge", 2006)
    yield on("pores", "The pore pressure in clay", "pore pressure", 1999)
    yield on("runoff", "A runoff model for towns", "runoff model", 2001)
    yield paper("named", "RainSize: a runoff model", 2002, "We introduce RainSize, a runoff model.")


@pytest.fixture(scope="module")
def floods(tmp_path_factory):
    folder = tmp_path_factory.mktemp("floods")
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, papers())), encoding="utf-8")
    with Atlas.build(folder / "atlas", folder / "papers.jsonl", text_vectors=False, workers=1) as atlas:
        concepts = [row["id"] for row in atlas.cypher("MATCH (c:Concept) RETURN c.id AS id")]
    required = [
        (subject.replace(" ", "-"), first.lower().replace(" ", "-"))
        for subject in NEEDS
        for first in NEEDS[subject]
    ]
    ends = sorted({concept for pair in required for concept in pair})
    lines = [f"forbid {one} {other}" for one in ends for other in concepts if one != other]
    lines += [f"require {concept} {first}" for concept, first in required]
    (folder / "atlas" / "edits.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    with Atlas.build(folder / "atlas", workers=1) as atlas:
        yield atlas


def lessons(found):
    return {step.name: [entry.id for entry in found.entries_of(step)] for step in found.steps[:-1]}


def test_a_survey_teaches_a_prerequisite_and_a_borrowed_tool_is_shown_at_work_in_the_subject(floods):
    found = floods.reading_list("flood forecasting", size=8)
    assert lessons(found) == {"river gauge": ["gauges"], "Kalman filter": ["bridge"]}
    (reason,) = [entry.reason for entry in found.entries if entry.id == "bridge"]
    assert reason.startswith("Shows Kalman filter at work in flood forecasting.")


def test_the_paper_that_introduced_a_prerequisite_is_kept_for_it(floods):
    assert lessons(floods.reading_list("dam operation", size=8)) == {
        "RainSize": ["named"],
        "runoff model": ["runoff"],
    }


def test_a_prerequisite_that_no_paper_teaches_is_named(floods):
    note = "The subject builds on wave equation, which no paper here seems to teach. A textbook may serve you better."
    assert note in floods.reading_list("tide prediction", size=4).notes


def test_two_names_for_much_the_same_papers_are_one_step(floods):
    assert len(floods.prerequisites("levee design")) == 2
    assert len(lessons(floods.reading_list("levee design", size=12))) == 1


def test_with_no_better_step_the_closest_paper_is_given_with_a_warning(floods):
    found = floods.reading_list("canal lining", size=6)
    assert lessons(found) == {"clay seal": ["moles"]}
    assert found.notes[0].startswith("The subject builds on clay seal, which no paper here seems to teach.")


def test_a_passing_mention_is_never_given_for_a_prerequisite(floods):
    assert lessons(floods.reading_list("tide prediction", size=8)) == {}


def test_a_main_prerequisite_that_finds_no_place_is_named(floods):
    found = floods.reading_list("dam operation", size=4)
    (left_out,) = {"RainSize", "runoff model"} - lessons(found).keys()
    assert found.notes == (
        f"The subject also builds on {left_out}. Ask for a list on it if it is new to you.",
    )


def test_a_wording_that_one_paper_uses_gets_the_prerequisites_of_its_best_matches(floods):
    found = floods.reading_list("automatic flood forecasting", size=8)
    assert found.steps[-1].concept == "automatic-flood-forecasting"
    assert "river gauge" in lessons(found)


def test_among_papers_with_no_year_a_survey_is_read_first(floods):
    found = floods.reading_list("snow pole", size=4, depth=0)
    assert [entry.year for entry in found.entries] == [None] * 4
    assert found.entries[0].id == "overview"
