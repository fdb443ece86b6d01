"""Missing works, and what `add` does under a stored id, as a user meets them."""

import csv
import io
import json
import shutil

import pytest

from conceptatlas import Atlas, InputError
from tests.corpora import built_once, graph_of, invented_papers, write_papers

TITLE = "=Tides & {eddies} in narrow straits"
SPELLINGS = [
    f"Lee, A., & Roy, L. (1999). {TITLE}. Marsh Letters, 3, 12-19. https://doi.org/10.5555/tide",
    f"[4] A. Lee and L. Roy, “{TITLE},” Marsh Lett., 1999.",
    "LEE A, 1999, MARSH LETT, V3, P12",
]
MOST_CITED = "MATCH (d:Document) RETURN d.id AS id, d.citation_count AS n ORDER BY n DESC, id LIMIT 3"


@pytest.fixture(scope="module")
def cited(tmp_path_factory):
    papers = invented_papers(4, ["tide"])
    for paper, spelling in zip(papers[1:], SPELLINGS, strict=True):
        paper["references"] = [spelling, "tide-00"]
    papers[1]["references"].append("W123456")
    papers[3] |= {"role": "lesson", "book": "Tides", "order": 2}
    papers[2] |= {"citation_count": 40, "venue": "Zed Symposium", "other_venues": ["Able Meeting"]}
    source = write_papers(tmp_path_factory.mktemp("cited") / "papers.jsonl", papers)
    return built_once(tmp_path_factory, "cited", source, text_vectors=False)


@pytest.fixture
def own(cited, tmp_path):
    return shutil.copytree(cited, tmp_path / "atlas")


@pytest.fixture
def add(run, own, tmp_path):
    def add(*records, options=()):
        done = run("add", write_papers(tmp_path / "new.jsonl", records), "--atlas", own, *options)
        assert done.code == 0, done.stderr
        return done

    return add


def documents_of(path):
    return {row["id"]: row for row in graph_of(path)["Document"]}


def test_missing_ranks_the_works_in_every_format(run, cited):
    tides, other = run("missing", "--atlas", cited, "--format", "json").json()
    assert tides == {
        "id": "10.5555/tide",
        "title": TITLE,
        "year": 1999,
        "authors": ["A. Lee", "L. Roy"],
        "doi": "10.5555/tide",
        "url": "https://doi.org/10.5555/tide",
        "cited_by": 3,
    }
    assert (other["id"], other["cited_by"]) == ("W123456", 1)
    assert run("missing", "--atlas", cited).stdout.splitlines()[1].split()[:2] == ["3", "=Tides"]
    [row] = csv.DictReader(
        io.StringIO(run("missing", "--atlas", cited, "--limit", 1, "--format", "csv").stdout)
    )
    assert (row["title"], row["cited_by"]) == (f"'{TITLE}", "3")
    with Atlas.open(cited) as atlas, pytest.raises(InputError, match="at least 1"):
        atlas.missing(0)


@pytest.mark.parametrize("format_name", ["bibtex", "ris"])
def test_an_exported_work_that_is_added_becomes_a_document_with_its_citations(
    run, own, tmp_path, format_name
):
    wanted = tmp_path / "wanted.txt"
    wanted.write_bytes(run("missing", "--atlas", own, "--limit", 1, "--format", format_name).stdout.encode())
    with Atlas.open(own) as atlas:
        atlas.add(wanted)
        assert [work.id for work in atlas.missing()] == ["W123456"]
        query = "MATCH (d:Document {title: $title})<-[:CITES]-() RETURN count(*) AS n"
        assert atlas.cypher(query, title=TITLE) == [{"n": 3}]


def test_cypher_finds_the_most_cited_papers(cited):
    with Atlas.open(cited) as atlas:
        found = [tuple(row.values()) for row in atlas.cypher(MOST_CITED)]
    assert found == [("tide-02", 40), ("tide-00", 3), ("tide-01", 0)]


def test_a_joint_paper_has_both_venues_and_one_row(cited):
    edges = [
        (row["target"], row["position"])
        for row in graph_of(cited)["PUBLISHED_IN"]
        if row["source"] == "tide-02"
    ]
    assert edges == [("zed-symposium", 1), ("able-meeting", 2)]
    with Atlas.open(cited) as atlas:
        assert [row["venue"] for row in atlas._now().rows("documents", ids=["tide-02"])] == ["Zed Symposium"]


def test_exports_hold_the_works_and_the_lessons(cited, tmp_path):
    with Atlas.open(cited) as atlas:
        assert atlas.to_networkx().in_degree("Work:10.5555/tide") == 3
        assert atlas.export(tmp_path / "vault", "obsidian").counts["Work"] == 2
        atlas.export(tmp_path / "maps.jsonl")
    maps = map(json.loads, (tmp_path / "maps.jsonl").read_bytes().splitlines())
    assert [(each["book"], each["position"]) for each in maps if "book" in each] == [("Tides", 2)]
    assert "## Cited by" in (tmp_path / "vault" / "Missing works" / "W123456.md").read_text(encoding="utf-8")


def test_another_paper_takes_a_stored_id_only_with_replace(add, own):
    before = documents_of(own)["tide-00"]["title"]
    other = {"id": "tide-00", "title": "Rye flour in wet summers", "abstract": "Rye sprouts."}
    assert "The id tide-00 belongs to another paper" in add(other).stderr
    titles = {name: row["title"] for name, row in documents_of(own).items()}
    assert (titles["tide-00"], len(titles), list(titles.values()).count(other["title"])) == (before, 5, 1)
    assert "Changed tide-00: title, abstract, year" in add(other, options=["--replace"]).stderr
    after = documents_of(own)
    assert (after["tide-00"]["title"], after["tide-00"]["year"], len(after)) == (other["title"], None, 4)


def test_citations_and_fields_wait_for_their_paper_even_across_a_build(add, run, own):
    early = add(
        {"citing": "late", "cited": "tide-01"}, {"id": "late", "year": 2031}, {"id": "tide-01", "year": 1900}
    )
    assert "such as late. These are kept" in early.stderr
    assert "tide-01 keeps its year" in early.stderr
    assert run("build", "--atlas", own).code == 0
    changes = json.loads(add({"id": "late", "title": "Late tides"}, options=["--format", "json"]).stdout)
    assert (changes["added"], changes["replaced"]) == (1, 0)
    assert {"source": "late", "target": "tide-01"} in graph_of(own)["CITES"]
    assert [documents_of(own)[name]["year"] for name in ("late", "tide-01")] == [2031, 2001]
