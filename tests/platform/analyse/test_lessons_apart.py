import pytest

from tests.corpora import build, invented_papers

PAPERS = invented_papers(subjects=["tide", "loaf"])
LESSONS = [
    {
        "id": f"lesson-{number}",
        "title": f"Firing a wood kiln, part {number}",
        "text": "A wood kiln melts the ash glaze. The clay body needs a firing schedule. " * 20
        + "It is no tidal turbine.",
        "role": "lesson",
        "book": "Pots",
        "order": number,
    }
    | ({"year": 1950} if number % 2 else {})
    for number in range(1, 31)
]
UNDATED = {"id": "undated", "title": "The blade fatigue of a tidal turbine at sea"}


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    return build(tmp_path_factory.mktemp("lessons") / "atlas", [*PAPERS, *LESSONS, UNDATED], topics=2)


def test_lessons_make_no_topic_and_no_first_year(atlas):
    assert not any("kiln" in phrase for topic in atlas.topics() for phrase in topic.phrases)
    assert sum(topic.documents for topic in atlas.topics()) < len(LESSONS)
    years = atlas.cypher("MATCH (c:Concept) RETURN c.name AS name, c.first_year AS year")
    years = {row["name"]: row["year"] for row in years}
    assert years["wood kiln"] is None
    assert years["tidal turbine"] >= 2000


def test_a_book_alone_still_has_topics(tmp_path):
    assert build(tmp_path / "atlas", LESSONS).topics()


def test_a_hit_names_its_book(atlas):
    assert atlas.search("ash glaze")[0].book == "Pots"


@pytest.mark.parametrize("years", [{"until": 2020}, {"since": 1900}])
def test_a_filter_by_year_leaves_out_what_has_none(atlas, years):
    assert "undated" in [hit.id for hit in atlas.search("blade fatigue", limit=99)]
    for hits in (
        atlas.search("blade fatigue", limit=99, **years),
        atlas.similar("tide-01", limit=99, **years),
    ):
        assert hits
        assert None not in [hit.year for hit in hits]
