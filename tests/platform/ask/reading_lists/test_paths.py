import pytest

from conceptatlas.errors import InputError, NotFoundError


def test_a_path_is_the_chain_of_dependencies_with_papers_for_all_but_the_start(gardens):
    path = gardens.learning_path("clay minerals", "rain garden")
    assert [(step.name, step.kind, step.needed_for, len(path.entries_of(step))) for step in path.steps] == [
        ("clay mineral", "start", (2,), 0),
        ("pore structure", "prerequisite", (3,), 1),
        ("soil infiltration", "prerequisite", (4,), 1),
        ("rain garden", "subject", (), 3),
    ]


def test_without_a_chain_the_path_holds_what_the_start_does_not_give(gardens):
    path = gardens.learning_path("green roof", "rain garden")
    assert [step.name for step in path.steps] == ["soil infiltration", "rain garden"]
    assert path.notes[0].startswith("No chain of prerequisites leads from green roof to rain garden.")
    assert [step.name for step in gardens.learning_path("green roof", "pore structure").steps] == [
        "pore structure"
    ]


def test_a_path_backwards_says_that_the_goal_comes_first(gardens):
    path = gardens.learning_path("rain garden", "pore structure")
    assert path.notes == ("In this atlas rain garden builds on pore structure, so you may know it already.",)


def test_a_path_needs_two_different_concepts_that_exist(gardens):
    with pytest.raises(InputError, match="the same concept"):
        gardens.learning_path("rain garden", "Rain Gardens")
    with pytest.raises(NotFoundError, match="no concept 'zeppelin'"):
        gardens.learning_path("zeppelin", "rain garden")
