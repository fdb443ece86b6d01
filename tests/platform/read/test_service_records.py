import json

import pytest

from conceptatlas.read.formats.service_records import describe_openalex

CITED = {
    "paperId": "b2",
    "title": "Reeds",
    "year": 1999,
    "authors": [{"authorId": "8", "name": "Li Roy"}],
    "externalIds": {"DOI": "10.5555/reed"},
}
SEMANTIC_SCHOLAR = {
    "paperId": "a1",
    "externalIds": {"DOI": "10.5555/newt", "CorpusId": 5},
    "title": "Counting newts",
    "venue": "",
    "journal": {"name": "Pond Studies", "pages": "\n 12 - 19\n"},
    "year": 2019,
    "citationCount": 7,
    "authors": [{"authorId": "41", "name": "Ann Lee"}, {"authorId": None, "name": "Bo Chen"}],
    "references": [CITED, {"paperId": None, "title": "Who counts rushes?"}],
}
CROSSREF = {
    "DOI": "10.5555/newt",
    "title": ["Counting newts"],
    "subtitle": ["by torchlight"],
    "container-title": ["Pond Studies", "Newts of the North"],
    "issued": {"date-parts": [[None]]},
    "published": {"date-parts": [[2019, 5]]},
    "is-referenced-by-count": 7,
    "author": [
        {"given": "Ann", "family": "Lee", "ORCID": "https://orcid.org/0000-0000-0000-0001"},
        {"name": "The Pond Group"},
    ],
    "reference": [
        {"key": "1", "DOI": "10.5555/reed"},
        {"key": "2", "author": "Roy", "year": "2001", "article-title": "Rushes", "journal-title": "Fen"},
        {"key": "3", "author": "Roy L", "year": "2002", "journal-title": "Fen", "volume": "4"},
        {"key": "4", "unstructured": "Chen, B. (2003). Silt.", "DOI": "10.5555/silt"},
    ],
}


@pytest.mark.parametrize(
    "answer",
    [
        SEMANTIC_SCHOLAR,
        {"total": 1, "data": [SEMANTIC_SCHOLAR]},
        {"offset": 0, "data": [{"citedPaper": SEMANTIC_SCHOLAR}]},
    ],
)
def test_semantic_scholar_gives_its_doi_author_ids_and_references(read_one, answer):
    paper = read_one("answer.json", json.dumps(answer), strict=True)
    assert (paper.id, paper.doi, paper.citation_count) == ("a1", "10.5555/newt", 7)
    assert (paper.venue, paper.pages, paper.author_ids) == ("Pond Studies", "12-19", ("41", "bo-chen"))
    assert paper.references == (
        "Li Roy (1999). Reeds. https://doi.org/10.5555/reed https://www.semanticscholar.org/paper/b2",
        "Who counts rushes?",
    )


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("message", [CROSSREF, {"total-results": 1, "items": [CROSSREF]}])
def test_crossref_is_read_inside_its_envelope(read_one, message, indent):
    answer = json.dumps({"status": "ok", "message": message}, indent=indent)
    paper = read_one("answer.json", answer, strict=True)
    assert (paper.title, paper.year, paper.doi) == ("Counting newts: by torchlight", 2019, "10.5555/newt")
    assert (paper.venue, paper.booktitle, paper.citation_count) == ("Pond Studies", "Newts of the North", 7)
    assert paper.author_ids == ("0000-0000-0000-0001", "the-pond-group")
    assert paper.references == (
        "https://doi.org/10.5555/reed",
        "Roy (2001). Rushes. Fen.",
        "Roy L, 2002, Fen, V4",
        "Chen, B. (2003). Silt. https://doi.org/10.5555/silt",
    )


def test_an_openalex_author_with_no_id_costs_the_others_nothing():
    authorships = [
        {"author": {"id": None}, "raw_author_name": "Bo Chen"},
        {"author": {"id": "https://openalex.org/A9"}},
        {"author": {"id": "https://openalex.org/A1", "display_name": "Ann Lee"}},
    ]
    paper = describe_openalex({"title": "Reeds", "authorships": authorships, "is_retracted": True}).document()
    assert (paper.authors, paper.author_ids) == (("Bo Chen", "Ann Lee"), ("bo-chen", "A1"))
    assert paper.retracted
