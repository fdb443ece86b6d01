import pytest

from conceptatlas_ml.papers.naming_cues import Cue, naming_cue


def cue(marked):
    """The term stands in square brackets."""
    start, end = marked.index("["), marked.index("]") - 1
    text = marked.replace("[", "", 1).replace("]", "", 1)
    return naming_cue(text, start, end, is_name=not text[start:end].islower())


@pytest.mark.parametrize(
    "text",
    [
        "T\nWe introduce [Dredge], a tool for silt.",
        "T\nWe present a model called [Dredge].",
        "T\nWe propose a new architecture, the [Dredger], for silt.",
        "T\nWe present [silt fields], a framework for ponds.",
        "T\nThe paper introduces [turbidity] as a measure of ponds.",
        "T\nIt lifts silt by a step that we call [slow dredging].",
    ],
)
def test_a_sentence_that_gives_a_name_is_a_cue(text):
    assert cue(text) == Cue.TEXT


@pytest.mark.parametrize(
    "text",
    [
        "T\nWe use [Dredge] to lift silt.",
        "T\nWe present a [silt model] of ponds.",
        "T\nWe propose an extension of [Dredge].",
        "T\nOthers introduced [Dredge] for silt.",
        "T\nWe introduce [Dredge] (Author et al., 2015) to ponds.",
        "T\nWe introduce [noise] into the data.",
        "T\nWe present a study of so-called [dead zones].",
        "Lifting silt with [Dredge]: a report\n",
        "[ponds]: past and present\n",
        "[Baltic Ponds]: past and present\n",
    ],
)
def test_a_mere_use_is_no_cue(text):
    assert cue(text) == Cue.NONE


def test_a_name_that_heads_the_title_is_the_strongest_cue():
    assert cue("[Dredge]: lifting silt\n") == Cue.TITLE
    assert cue("[Dredge] – lifting silt\n") == Cue.TITLE
    assert cue("[Baltic Pond Survey]: a census of silt\n") == Cue.TITLE
    assert cue("The [Baltic Pond Survey]: counting silt\n") == Cue.TITLE
    assert cue("[Dredge] in ponds\n") == Cue.NONE
