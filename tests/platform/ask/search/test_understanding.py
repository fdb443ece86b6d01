import csv
import io
import json

import pytest

from conceptatlas import Atlas
from conceptatlas.errors import InputError, NotFoundError
from conceptatlas.read.intake import read_and_report
from conceptatlas.read.options import PLAINLY
from tests.corpora import built_once, write_papers


def paper(key, title, abstract, authors=(), year=2010, **others):
    return {"id": key, "title": title, "abstract": abstract, "authors": list(authors), "year": year} | others


PAPERS = [
    paper("star", "A* parsing", "We parse with an admissible heuristic.", ["Christopher D. Manning"], 2003),
    paper(
        "chart",
        "Parsing with a chart",
        "Parsing is fast. A chart keeps each parse.",
        ["Manning, Christopher D."],
    ),
    paper(
        "ships",
        "Manning levels on ships",
        "Long voyages need manning of the engine room.",
        ["Ann Long", "Eva Weiß", "Malcolm X"],
    ),
    paper(
        "wind",
        "Wind load on bridges",
        "Gusts twist a naïve deck-design.",
        ["Søren Müller"],
        doi="10.1000/Wind.1",
    ),
    paper(
        "load",
        "Load of wind turbines",
        "The design of a deck for long blades.",
        url="https://example.org/p/7",
    ),
    paper("one", "Translation memories", "Translation is stored.", ["Yang Liu"], author_ids=["yang-liu"]),
    paper("two", "Translation rules", "Translation is learned.", ["Yang Liu"], author_ids=["yang-liu-ict"]),
    paper(
        "pre", "Zeppelins", "=Airships & hangars.", url="https://arxiv.org/abs/1706.03762v2", keywords=["gas"]
    ),
    paper("verb", "Direct objects", "A direct object (DO) follows a verb. The direct object is a noun."),
    paper(
        "case", "Case of direct objects", "The direct object (DO) of a verb takes a case. Each DO has one."
    ),
]


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    source = write_papers(tmp_path_factory.mktemp("typed") / "papers.jsonl", PAPERS)
    with Atlas.open(built_once(tmp_path_factory, "typed", source, text_vectors=False)) as atlas:
        yield atlas


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Christopher Manning", ["chart", "star"]),
        ("manning, christopher", ["chart", "star"]),
        ("C. Manning", ["chart", "star"]),
        ("Manning 2003 parsing", ["star"]),
        ("Manning et al. (2003)", ["star"]),
        ("Manning 1999 heuristic", ["star"]),
        ("soren muller", ["wind"]),
        ("Eva Weiss", ["ships"]),
        ("Malcolm X", ["ships"]),
        ("long blades", ["load", "ships"]),
        ('"manning"', ["ships"]),
        ('"wind load"', ["wind"]),
        ("“naive deck design” gusts", ["wind"]),
        ('"load wind"', []),
        ("A*", ["star"]),
        ("https://doi.org/10.1000/wind.1", ["wind"]),
        ("doi:10.1000/Wind.1", ["wind"]),
        ("10.1000/wind", []),
        ("http://example.org/p/7/", ["load"]),
        ("arXiv:1706.03762", ["pre"]),
        ("turbnies", ["load"]),
        ('"turbnies"', []),
    ],
)
def test_what_people_type_finds_what_they_mean(atlas, query, expected):
    hits = atlas.search(query)
    assert ids(hits) == expected
    assert all(hit.snippet or hit.reason for hit in hits)


def test_the_summary_says_how_the_query_was_read(atlas):
    summary = atlas.search_summary("C. Manning parsnig")
    assert [(each.id, each.documents) for each in summary.people] == [("christopher-d-manning", 2)]
    assert "“parsnig” as “parsing”" in summary.notes[0]
    assert "No paper in this atlas has that DOI" in atlas.search_summary("10.1000/other").notes[0]


def test_a_snippet_is_the_sentence_with_most_of_the_query(atlas):
    assert atlas.search("chart parse")[0].snippet == "A chart keeps each parse."


def test_an_id_tells_namesakes_apart_and_filters_need_no_words(atlas):
    assert ids(atlas.search(author="yang-liu")) == ["one"]
    assert ids(atlas.search("translation", author="yang-liu-ict")) == ["two"]
    assert ids(atlas.search(author="Yang Liu")) == ["one", "two"]
    assert ids(atlas.search(until=2005)) == ["star"]


def test_an_acronym_is_written_as_one_or_fits_the_query(atlas):
    def own(query):
        return [each.name for each in atlas.expand_query(query) if each.in_query]

    assert "direct object" not in own("why do ships need an engine")
    assert "direct object" in own("ships and the DO")
    assert "direct object" in own("do of a verb")


def test_a_typed_question_is_answered_through_links(example_atlas):
    question = "methods for machine translation"
    answers = {each.name for each in example_atlas.search_summary(question).answers}
    links = [link for hit in example_atlas.search(question, 300) for link in hit.links if link.relation]
    assert answers and answers <= {link.source for link in links}
    rows = example_atlas.cypher(
        "MATCH (c:Concept) WHERE c.name IN $names RETURN c.kind AS kind", names=[*answers]
    )
    assert {row["kind"] for row in rows} == {"method"}
    assert not example_atlas.search_summary("machine translation").answers


def test_hits_are_counted_and_narrowed_by_kind(example_atlas):
    summary = example_atlas.search_summary("translation")
    assert "machine translation" in [each.name for each in summary.counts["task"]]
    everything = example_atlas.search("translation", summary.counted)
    for kind, (first, *_) in summary.counts.items():
        narrowed = example_atlas.search("translation", 300, **{kind: first.name})
        assert first.documents <= len(set(ids(narrowed)) & set(ids(everything)))
    assert len(narrowed) < len(everything)
    with pytest.raises(NotFoundError, match="no concept"):
        example_atlas.search("translation", metric="zeppelin")


def test_the_search_engines_export_has_the_same_kinds(example_atlas, tmp_path):
    example_atlas.export(tmp_path, "opensearch")
    sources = [json.loads(line) for line in (tmp_path / "bulk-0001.ndjson").read_bytes().splitlines()[1::2]]
    first = example_atlas.search_summary(since=0).counts["task"][0]
    assert sum(first.name in each["task"] for each in sources if each["year"]) == first.documents


@pytest.mark.parametrize("name", ["library.bib", "library.ris", "library.csv"])
def test_the_exported_library_reads_back(atlas, tmp_path, name):
    atlas.export(tmp_path / name)
    read = {each.title: each for each in read_and_report([tmp_path / name], PLAINLY).documents}
    assert read.keys() == {each["title"] for each in PAPERS}
    assert read["A* parsing"].abstract == PAPERS[0]["abstract"]
    assert read["Zeppelins"].keywords[0] == "gas"
    assert {each.name for each in atlas.concept_map("wind").concepts} == set(
        read[PAPERS[3]["title"]].keywords
    )


def test_the_command_exports_hits_and_names_people(atlas, run):
    place = ("--atlas", atlas.path)
    (row,) = csv.DictReader(io.StringIO(run("search", "zeppelin", "--format", "csv", *place).stdout))
    assert row["abstract"] == "'=Airships & hangars."
    assert run("search", "--until", 2005, "--format", "ris", *place).stdout.count("TY  -") == 1
    assert "--author yang-liu-ict" in run("search", "Yang Liu", *place).stderr
    assert run("search", "wind", "--counts", "--format", "json", *place).json()["counted"] == 2
    with pytest.raises(InputError, match="no format"):
        atlas.bibliography(["wind"], "docx")
