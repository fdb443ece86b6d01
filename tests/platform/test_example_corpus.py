import json
import re
from dataclasses import replace
from graphlib import TopologicalSorter

import pytest

from conceptatlas.example import EXAMPLE_LESSONS, EXAMPLES
from conceptatlas.read.options import ReadOptions
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import Document
from scripts.release.check_example_corpus import CORPUS, anthology_papers, differences, main

PAPERS = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
YEARS = {paper["id"]: paper["year"] for paper in PAPERS}
CITATIONS = [(paper["id"], cited) for paper in PAPERS for cited in paper["references"]]

BLEU = Document(
    id="P02-1040",
    title="Bleu: a Method for Automatic Evaluation of Machine Translation",
    authors=("Kishore Papineni", "Salim Roukos", "Todd Ward", "Wei-Jing Zhu"),
    year=2002,
    doi="10.3115/1073083.1073135",
)
BLEU_RECORD = next(paper for paper in PAPERS if paper["id"] == BLEU.id)


@pytest.mark.parametrize("field", ["id", "title", "abstract", "url", "doi"])
def test_no_two_papers_share_a_value(field):
    values = [paper[field].casefold() for paper in PAPERS if field in paper]
    assert values
    assert len(set(values)) == len(values)


def test_about_two_hundred_papers_stand_in_order_of_year():
    years = [paper["year"] for paper in PAPERS]
    assert 180 <= len(years) <= 230
    assert years == sorted(years)


def test_every_record_has_its_facts():
    required = {"id", "title", "abstract", "year", "authors", "venue", "references", "note"}
    for paper in PAPERS:
        assert required <= paper.keys() <= required | {"url", "doi"}, paper["id"]
        assert paper["title"] and paper["venue"], paper["id"]
        assert isinstance(paper["year"], int) and paper["year"] >= 1948, paper["id"]
        assert paper["authors"], paper["id"]
        assert all(" " in name and "et al" not in name for name in paper["authors"]), paper["id"]


def test_links_agree_with_ids_and_years():
    for paper in PAPERS:
        if arxiv := re.fullmatch(r"arXiv:((\d\d)\d\d\.\d{4,5})", paper["id"]):
            assert paper["url"] == f"https://arxiv.org/abs/{arxiv[1]}"
            assert paper["year"] == 2000 + int(arxiv[2]), paper["id"]
        elif key := re.fullmatch(r"[a-z]+(\d{4})[a-z0-9]+", paper["id"]):
            assert paper.get("url") == (f"https://doi.org/{paper['doi']}" if "doi" in paper else None)
            assert paper["year"] == int(key[1]), paper["id"]
        else:
            assert paper["url"] == f"https://aclanthology.org/{paper['id']}"


def test_every_summary_is_short_and_marked_as_model_written():
    for paper in PAPERS:
        assert 70 <= len(paper["abstract"].split()) <= 110, paper["id"]
        assert paper["note"] == "Model-written summary, not the authors' abstract."


def test_references_resolve_and_are_listed_once():
    assert {cited for _, cited in CITATIONS} <= YEARS.keys()
    assert len(set(CITATIONS)) == len(CITATIONS) > len(PAPERS)


def test_no_reference_points_to_a_later_year():
    assert [(citing, cited) for citing, cited in CITATIONS if YEARS[cited] > YEARS[citing]] == []


def test_references_form_no_cycle():
    order = TopologicalSorter({paper["id"]: paper["references"] for paper in PAPERS}).static_order()
    assert set(order) == YEARS.keys()


def test_the_reader_takes_in_every_paper_and_reference():
    intake = read_sources([str(CORPUS)], ReadOptions(strict=True))
    assert intake.problems == []
    assert {document.id: set(document.references) for document in intake.documents} == {
        paper["id"]: set(paper["references"]) for paper in PAPERS
    }


def test_the_lessons_stand_in_their_books_order_and_cite_only_what_is_here():
    intake = read_sources(EXAMPLES, ReadOptions(strict=True))
    lessons = [document for document in intake.documents if document.role == "lesson"]
    assert (intake.problems, intake.merged) == ([], 0)
    assert len(lessons) == len(intake.documents) - len(PAPERS) >= 40
    places = [(lesson.book, lesson.position) for lesson in lessons]
    assert places == sorted(set(places))
    for lesson in lessons:
        assert set(lesson.references) <= {document.id for document in intake.documents}
        assert lesson.year is None and lesson.authors and lesson.url.startswith("https://")
        assert 80 <= len(lesson.abstract.split()) <= 150
    assert EXAMPLE_LESSONS.read_text(encoding="utf-8").count("Model-written summary") == len(lessons)


def test_the_check_accepts_a_paper_whose_facts_agree():
    assert list(differences(BLEU_RECORD, BLEU)) == []


@pytest.mark.parametrize(
    ("fact", "value"),
    [("title", "Rouge"), ("authors", BLEU.authors[::-1]), ("year", 2001), ("doi", "10.1000/1")],
)
def test_the_check_names_the_fact_that_differs(fact, value):
    (fault,) = differences(BLEU_RECORD, replace(BLEU, **{fact: value}))
    assert fault.startswith(f"P02-1040, {fact}: ")


def test_the_check_fails_for_each_paper_that_the_anthology_lacks(tmp_path, capsys):
    (tmp_path / "one.jsonl").write_text(json.dumps(BLEU_RECORD), encoding="utf-8")
    assert main([str(tmp_path)]) == 1
    printed = capsys.readouterr().out
    assert "N19-1423: the Anthology has no paper with this id" in printed
    assert f"Differences: {len(anthology_papers()) - 1}." in printed


def test_the_check_names_a_folder_that_is_missing(tmp_path, capsys):
    assert main([str(tmp_path / "nowhere")]) == 2
    assert "nowhere" in capsys.readouterr().err
