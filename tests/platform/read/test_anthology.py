import gzip
import json
import shutil

import pytest

from conceptatlas.errors import InputError
from conceptatlas.read.formats.anthology import anthology_id
from conceptatlas.read.identity.merging import take_in
from conceptatlas.read.options import ReadOptions
from conceptatlas.read.sources import read_sources
from tests.platform.read.samples import jsonl

COLLECTION = """<?xml version='1.0' encoding='UTF-8'?>
<collection id="2031.pond">
  <volume id="main">
    <meta><booktitle>The <fixed-case>P</fixed-case>ond Workshop</booktitle><year>2031</year>
      <venue>ws</venue><venue>pond</venue></meta>
    <frontmatter><url>2031.pond-main.0</url></frontmatter>
    <paper id="1">
      <title><fixed-case>NEWT</fixed-case>: <tex-math>k</tex-math>-best <i>parsing</i></title>
      <author><first>Annie</first><last>Lee</last></author>
      <author id="bo-chen-fen"><first>Bo</first><last>Chen</last></author>
      <author><first/><last>Röy</last></author>
      <abstract>It is <tex-math>3\\times</tex-math> faster, with 9\\% more <tex-math>F_{1}</tex-math>.</abstract>
      <doi>10.5555/2031.pond-main.1</doi>
    </paper>
    <paper id="2"><title>Les étangs et leurs tritons</title><language>fra</language></paper>
    <paper id="3"><title>Les étangs et leurs tritons</title><language>fra</language></paper>
  </volume>
</collection>
"""
NAMES = """- canonical: {first: Ann, last: Lee}
  variants:
  - {first: Annie, last: Lee}
- canonical: {first: Bo, last: Chen}
  id: bo-chen-fen
- canonical: {first: Bo, last: Chen}
  id: bo-chen-marsh
"""


@pytest.fixture
def repository(write, tmp_path):
    write("acl/data/xml/2031.pond.xml.gz", gzip.compress(COLLECTION.encode()))
    write("acl/data/xml/schema.rnc", "start = Collection")
    write("acl/data/yaml/name_variants.yaml", NAMES)
    write("acl/data/yaml/venues/pond.yaml", "acronym: PoND\n")
    write("acl/README.md", "# The repository")
    return tmp_path / "acl"


@pytest.mark.parametrize("part", ["", "data", "data/xml", "data/xml/2031.pond.xml.gz", "../acl.zip"])
def test_any_level_of_the_repository_gives_its_papers(repository, part):
    shutil.make_archive(str(repository), "zip", repository.parent, "acl")
    papers = read_sources([repository / part], ReadOptions(strict=True)).documents
    assert [paper.id for paper in papers] == ["2031.pond-main.1", "2031.pond-main.2", "2031.pond-main.3"]
    first = papers[0]
    assert (first.title, first.abstract) == ("NEWT: k-best parsing", "It is 3× faster, with 9% more F1.")
    assert (first.authors, first.author_ids) == (
        ("Ann Lee", "Bo Chen", "Röy"),
        ("ann-lee", "bo-chen-fen", "roy"),
    )
    assert (first.venue, first.booktitle, first.year) == ("PoND", "The Pond Workshop", 2031)
    assert first.url == "https://aclanthology.org/2031.pond-main.1/"
    assert papers[1].language == "fr"


def test_todays_layout_merges_variants_and_keeps_unverified_namesakes_apart(write, tmp_path):
    def entry(*names, **more):
        return {"names": [dict(zip(("first", "last"), name.split(), strict=True)) for name in names], **more}

    people = {
        "ann-lee": entry("Ann Lee", "Annie Lee"),
        "bo-chen": entry("Bo Chen"),
        "bo-chen-fen": entry("Bo Chen"),
        "li-roy": entry("Li Roy", disable_name_matching=True),
    }
    names = ["Ánnie LEE", "Bo Chen", "Li Roy", "Di Moss"]
    authors = "".join(
        "<author><first>{}</first><last>{}</last></author>".format(*name.split()) for name in names
    )
    write("acl/data/xml/2031.pond.xml", COLLECTION.replace('<paper id="2">', f'<paper id="2">{authors}'))
    write("acl/data/json/people.json", json.dumps(people))
    write("acl/data/json/venues.json", json.dumps({"pond": {"acronym": "PoND"}}))
    write("acl/data/json/sigs.json", json.dumps({"sigpond": {"name": "Ponds"}}))
    intake = read_sources([tmp_path / "acl/data"])
    first, second, _ = intake.documents
    assert (first.venue, first.author_ids[:2], intake.problems) == ("PoND", ("ann-lee", "bo-chen-fen"), [])
    assert second.authors == ("Ann Lee", "Bo Chen", "Li Roy", "Di Moss")
    assert second.author_ids == ("ann-lee", "bo-chen/unverified", "li-roy/unverified", "di-moss/unverified")


def test_joint_venues_pages_and_retractions_are_kept(read):
    text = COLLECTION.replace("</meta>", "<venue>fen</venue></meta>").replace(
        "<doi>", "<pages>12–19</pages><doi>"
    )
    text = text.replace('<paper id="2">', '<paper id="2"><retracted date="2032-01-01"/>')
    papers = read(
        "pond.xml", text.replace('<paper id="3">', '<paper id="3"><removed>Copied.</removed>')
    ).documents
    assert (papers[0].venue, papers[0].other_venues, papers[0].pages) == ("POND", ("FEN",), "12-19")
    assert [paper.retracted for paper in papers] == [False, True, True]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("N19", "1", "423"), "N19-1423"),
        (("P02", "1", "4"), "P02-1004"),
        (("W04", "1", "2"), "W04-0102"),
        (("D19", "50", "1"), "D19-5001"),
        (("C69", "1", "1"), "C69-0101"),
    ],
)
def test_old_ids_share_four_digits(parts, expected):
    assert anthology_id(*parts) == expected


def test_full_texts_add_to_the_papers_in_any_order(repository, write):
    texts = write(
        "full/papers.jsonl", jsonl({"id": "2031.pond-main.1", "title": "1 Intro duction", "text": "Long."})
    )
    write("full/citations.csv", "citing,cited\n2031.pond-main.2,2031.pond-main.1\n")
    sources = [repository, texts.parent]
    together = take_in([], read_sources(sources))
    assert (together[0].title, together[0].text) == ("NEWT: k-best parsing", "Long.")
    assert together[1].references == ("2031.pond-main.1",)
    assert take_in([], read_sources(sources[::-1])) == together
    assert take_in(take_in([], read_sources([repository])), read_sources([texts.parent])) == together
    assert take_in(take_in([], read_sources([texts])), read_sources(sources)) == together
    for source in sources:
        assert take_in(together, read_sources([source])) == together


def test_broken_xml_is_reported_with_its_line(read):
    with pytest.raises(InputError, match=r"pond\.xml, line 8: the XML is broken"):
        read("pond.xml", COLLECTION.replace("</i>", ""))


def test_an_outside_entity_is_never_loaded(read, write):
    private = write("private.txt", "do not show")
    doctype = f'<!DOCTYPE collection [<!ENTITY leak SYSTEM "{private.as_uri()}">]>\n<collection'
    with pytest.raises(InputError, match="entities are never loaded") as raised:
        read("pond.xml", COLLECTION.replace("<collection", doctype).replace("parsing", "&leak;"))
    assert "do not show" not in str(raised.value)
