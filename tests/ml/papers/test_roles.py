import pyarrow as pa
import pytest

from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.papers.roles import roles_of


def role(title, abstract="", booktitle="", stated=""):
    columns = (pa.array([text], pa.string()) for text in (title, abstract, booktitle, stated))
    return Role(roles_of(*columns)[0]).label


@pytest.mark.parametrize(
    "title",
    [
        "Preface",
        "Introduction",
        "Front Matter",
        "Author Index: Volume 12",
        "Book Reviews: A Survey of Ponds",
        "Review: Ponds of Europe, by A. Author",
        "Obituary: A. Author",
        "Erratum: Counting newts",
        "Correction to: Counting newts",
        "RETRACTED: Counting newts",
        "Introduction to the Special Issue on Ponds",
        "Proceedings of the Third Wetland Workshop",
        "Invited Talk: Newts",
        "Keynote: Newts",
        "Keynote Address",
        "Session 2: Ponds",
        "Preface to the second edition",
        "Minutes of the 30th Annual Meeting",
        "Reply to comments on “Counting newts”",
    ],
)
def test_what_is_no_paper_is_a_notice(title):
    assert role(title) == "notice"


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Newt counts: a survey", "survey"),
        ("A systematic review of stair climbing", "survey"),
        ("A Tutorial on Hidden Markov Models", "tutorial"),
        ("A Primer in Pond Chemistry", "tutorial"),
        ("Pond chemistry for beginners", "tutorial"),
        ("Fundamentals of Dredging", "tutorial"),
        ("PondSet: A Large Dataset of Ponds", "resource"),
        ("Findings of the 2019 Pond Shared Task", "resource"),
        ("Dredge: A Toolkit for Silt", "system"),
        ("UPond at PondEval-2020 Task 3: Counting with Nets", "report"),
        ("The Pond Lab's Submission to PMT19", "report"),
        ("An Empirical Study of Ice", "study"),
        ("Do newts sleep?", "study"),
        ("A Call for Cleaner Ponds", "position"),
    ],
)
def test_a_title_announces_its_kind(title, expected):
    assert role(title) == expected


@pytest.mark.parametrize(
    "title",
    [
        "Book review classification with trees",
        "Mining product review sentiment",
        "Index structures for ponds",
        "Error correction for learners",
        "Women's participation in the 2016 election",
        "Mortality at age 65: evidence from Sweden",
        "Health care systems in Europe since 1990",
        "Tutorial dialogue in the classroom",
        "Coding survey responses",
        "Keynotes of fragrance",
        "Keynote speaker detection in audio",
        "Invited talk detection in meeting recordings",
        "Obituary writing as a genre",
        "Preface generation for anthologies",
        "Minutes of exercise and heart rate",
        "Abstracts of trials overstate their effects",
        "Session 2 effects in repeated games",
        "Call for papers classification",
        "Author index structures for libraries",
        "Reply to all: norms of office mail",
        "Do special issues attract more citations than others",
        "Letters to the editor as public debate",
    ],
)
def test_a_cue_word_in_its_ordinary_sense_changes_nothing(title):
    assert role(title) == "method"


def test_the_abstract_and_the_volume_speak_when_the_title_does_not():
    assert role("Ponds", "In this survey we sort the work on ponds.") == "survey"
    assert role("Ponds", "We describe our submission to the contest.") == "report"
    assert role("Ponds", booktitle="Proceedings of the Meeting: Tutorial Abstracts") == "tutorial"
    assert role("Ponds", booktitle="Companion Volume: Posters, Demos and Tutorial Abstracts") == "method"


def test_a_questionnaire_is_no_survey_paper():
    assert role("Sleep in nurses", "We surveyed 300 nurses. This survey found that few slept.") == "method"


def test_the_role_that_a_source_states_holds():
    assert role("Introduction", stated="lesson") == "lesson"
    assert role("Ponds: a survey", stated="no such role") == "survey"


def test_missing_fields_give_a_method_paper():
    assert role(None, None, None) == "method"


def test_an_abstract_may_announce_a_tutorial():
    assert role("Ponds", "We give a self-contained introduction to ponds.") == "tutorial"
    assert role("Ponds", "The introduction to ponds of newts failed.") == "method"
