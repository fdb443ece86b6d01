import shlex
import shutil

import pytest

from conceptatlas import Atlas
from conceptatlas.errors import InputError, NotFoundError


def steps(found):
    return [step.name for step in found.steps if not step.theme]


def ids(found):
    return [entry.id for entry in found.entries]


def entry(found, identifier):
    return next(each for each in found.entries if each.id == identifier)


def test_prerequisites_come_first_and_say_what_needs_them(gardens):
    found = gardens.reading_list("Rain Gardens", size=6, level="beginner", depth=2)
    assert steps(found) == ["pore structure", "soil infiltration", "rain garden"]
    assert [step.needed_for for step in found.steps] == [(2,), (3,), ()]
    assert found.steps[1].reason == "Needed for rain garden. An expert says so."
    assert [(each.id, each.step, each.book, each.minutes) for each in found.entries[:2]] == [
        ("lesson-2", 1, "Soils", 5),
        ("lesson-3", 2, "Soils", 5),
    ]
    assert found.entries[0].reason == "“A pore structure is a part of a soil.” Teaches pore structure."


@pytest.mark.parametrize(("depth", "count"), [(0, 1), (1, 2), (2, 3), (3, 4)])
def test_depth_limits_the_links_that_are_followed(gardens, depth, count):
    assert len(steps(gardens.reading_list("rain garden", size=12, depth=depth))) == count


@pytest.mark.parametrize("size", [1, 2, 5, 12])
def test_a_list_has_the_size_that_was_asked_for(gardens, size):
    found = gardens.reading_list("rain garden", size=size)
    assert len(set(ids(found))) == len(found.entries) == size
    assert found.steps[found.entries[-1].step - 1].kind == "subject"


def test_a_short_list_says_that_the_atlas_has_no_more(gardens):
    found = gardens.reading_list("rain garden", size=100)
    assert f"This atlas has only {len(found.entries)} papers for such a list." in found.notes


def test_a_beginner_gets_more_prerequisites_than_an_advanced_reader(gardens):
    lists = (
        gardens.reading_list("rain garden", size=10, level=level) for level in ("beginner", None, "advanced")
    )
    assert [sum(each.role == "lesson" for each in found.entries) for found in lists] == [3, 2, 1]


def test_a_known_concept_takes_its_own_prerequisites_with_it(gardens):
    assert steps(gardens.reading_list("rain garden", known=["pore structure"])) == [
        "soil infiltration",
        "rain garden",
    ]
    found = gardens.reading_list("rain garden", known=["soil infiltration"])
    assert steps(found) == ["rain garden"]


def test_a_paper_that_was_read_is_left_out_with_its_reprint_and_its_step(gardens):
    found = gardens.reading_list("rain garden", read=["user-b", "pore-0"])
    assert not {"user-b", "reprint", "pore-0"} & set(ids(found))
    assert steps(found) == ["soil infiltration", "rain garden"]


def test_no_preface_nothing_retracted_and_only_one_of_two_near_duplicates_is_recommended(gardens):
    found = ids(gardens.reading_list("rain garden", size=100))
    assert not {"preface", "retracted"} & set(found)
    assert ("user-b" in found) != ("reprint" in found)


def test_a_reason_is_the_papers_own_sentence_and_one_piece_of_evidence(gardens):
    found = gardens.reading_list("rain garden", size=100)
    own = "“We introduce RainSize, a model of a rain garden.”"
    assert entry(found, "named").reason == f"{own} Cited by 3 of the subject's papers."
    assert entry(found, "survey").reason == "“We sort the work on the rain garden.” A survey of rain garden."
    assert entry(found, "late").reason.endswith("Its source counts 900 citations.")
    assert entry(gardens.reading_list("RainSize"), "named").reason == f"{own} Introduced RainSize."


def test_a_much_cited_work_that_the_atlas_lacks_is_named_in_the_subjects_first_step(gardens):
    found = gardens.reading_list("rain garden")
    (work,) = found.missing
    assert (work.title, work.year, work.doi) == (
        "Design manual for bioretention in towns",
        1993,
        "10.5555/manual",
    )
    assert (found.steps[work.step - 1].name, work.reason) == (
        "rain garden",
        "Cited by 3 of the subject's papers.",
    )
    assert gardens.reading_list("rain garden", until=2013).missing == ()


def test_a_paper_that_the_atlas_no_longer_holds_may_stay_among_those_read(gardens):
    found = gardens.reading_list("rain garden", size=5, read=["gone"])
    assert found.entries == gardens.reading_list("rain garden", size=5).entries
    assert found.notes == ("The atlas has no paper 'gone', which you marked as read.",)


def test_pins_and_bans_hold_at_once_and_after_a_rebuild(gardens, tmp_path):
    with Atlas.open(shutil.copytree(gardens.path, tmp_path / "atlas")) as atlas:
        for edit in (
            'pin "rain garden" green-0',
            'ban "rain garden" named',
            'ban "pore structure" lesson-2',
            'pin "pore structure" pore-3',
        ):
            atlas.edit(*shlex.split(edit))
        before = atlas.reading_list("rain garden")
    with Atlas.build(tmp_path / "atlas", seed=1, workers=1) as atlas:
        for found in (before, atlas.reading_list("rain garden")):
            assert [each.id for each in found.entries_of(found.steps[0])] == ["pore-3"]
            assert found.entries_of(found.steps[2])[0].id == "green-0"
            assert "named" not in ids(found)


def test_until_hides_later_papers_and_their_evidence(gardens):
    found = gardens.reading_list("rain garden", size=100, until=2013)
    assert max(each.year or 0 for each in found.entries) == 2013
    assert entry(found, "named").reason.endswith("Cited by 2 of the subject's papers.")


def test_until_leaves_out_a_paper_with_no_year_but_keeps_lessons(gardens):
    assert "undated" in ids(gardens.reading_list("green roof"))
    assert ids(gardens.reading_list("green roof", until=2006)) == ["lesson-1", "green-0", "green-1"]


def test_a_subject_that_did_not_exist_yet_gives_an_empty_list_that_says_so(gardens):
    found = gardens.reading_list("RainSize", until=2005)
    assert (found.entries, found.notes) == ((), ("This atlas has no paper on the subject up to 2005.",))


def test_citations_decide_what_is_picked_and_what_comes_first(gardens):
    assert "late" in ids(gardens.reading_list("rain garden", size=3, depth=0))
    order = ids(gardens.reading_list("RainSize", size=100, until=2013))
    assert order.index("named") < order.index("user-b") < order.index("user-a")


@pytest.mark.parametrize(
    "query", ["rain garden, drains, mulch", "How should I drain my rain garden in a storm?"]
)
def test_keywords_and_sentences_get_the_prerequisites_of_their_concepts(gardens, query):
    found = gardens.reading_list(query, size=8)
    assert steps(found)[-2:] == ["soil infiltration", query]
    assert "user-a" in ids(found)


def test_a_papers_id_leads_up_to_that_paper_through_earlier_ones(gardens):
    found = gardens.reading_list("user-a", size=10)
    assert ids(found)[-1] == "user-a"
    assert "rain garden" in steps(found)
    assert max(each.year or 0 for each in found.entries) == 2013
    assert "named" in ids(found)


def test_a_query_that_the_atlas_does_not_cover_says_so(gardens):
    with pytest.raises(
        NotFoundError, match=r"does not cover 'quantum chromodynamics'. No paper uses “quantum”"
    ):
        gardens.reading_list("quantum chromodynamics")
    with pytest.raises(NotFoundError, match="Did you mean: rain garden"):
        gardens.reading_list("rian gardn")
    assert (
        gardens.reading_list("mulch, drains and frogs of a rain garden on Mars")
        .notes[0]
        .startswith("No paper uses “mars”")
    )


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"query": " "}, InputError, "query is empty"),
        ({"query": "x" * 5001}, InputError, "limit is 5,000"),
        ({"query": "?!"}, NotFoundError, "does not cover"),
        ({"query": "zz-19"}, NotFoundError, "no document 'zz-19'"),
        ({"size": 0}, InputError, "`size` must be a whole number from 1 to 200"),
        ({"size": 2.5}, InputError, "`size` must be"),
        ({"depth": -1}, InputError, "`depth` must be"),
        ({"until": "2020"}, InputError, "`until` must be"),
        ({"level": "guru"}, InputError, "beginner, intermediate, advanced"),
        ({"known": ["soil infiltraton"]}, NotFoundError, "Did you mean: soil infiltration"),
    ],
)
def test_bad_input_gets_a_clear_error(gardens, arguments, error, message):
    with pytest.raises(error, match=message):
        gardens.reading_list(**{"query": "rain garden"} | arguments)


def test_the_graph_holds_roles_and_introductions(gardens):
    query = "MATCH (d:Document)-[:INTRODUCES]->(c:Concept) RETURN d.id AS paper, c.name AS concept"
    assert gardens.cypher(query) == [{"paper": "named", "concept": "RainSize"}]
    query = "MATCH (d:Document) WHERE NOT d.role IN ['method', 'lesson'] RETURN d.id AS id, d.role AS role ORDER BY id"
    assert gardens.cypher(query) == [{"id": "preface", "role": "notice"}, {"id": "survey", "role": "survey"}]
    query = "MATCH (d:Document)-[:TEACHES]->(c:Concept {id: $id}) RETURN d.id AS id"
    assert gardens.cypher(query, id="pore-structure") == [{"id": "lesson-2"}]
    assert gardens.cypher(query, id="rain-garden") == [{"id": "survey"}]


def test_a_subject_has_a_start_named_themes_and_a_frontier(example_atlas):
    found = example_atlas.reading_list("machine translation", depth=0)
    start, *themes = found.steps
    assert start.name == "machine translation" and start.reason.startswith("Where to start.")
    assert start.needed_for == tuple(step.number for step in themes)
    assert len(themes) >= 2
    assert all(
        step.name == f"machine translation: {step.theme}" and found.entries_of(step) for step in themes
    )
    assert {step.concept for step in found.steps} == {"machine-translation"}


def test_the_words_that_ask_for_a_list_are_no_part_of_its_subject(example_atlas):
    asked = example_atlas.reading_list("Give me a reading list about dependency parsing.")
    assert asked.entries == example_atlas.reading_list("dependency parsing").entries


def test_a_thin_subject_is_not_padded_with_papers_that_mention_it_in_passing(example_atlas):
    found = example_atlas.reading_list("dependency parsing", size=40, depth=0)
    titles = [each.title for each in found.entries]
    assert "Non-Projective Dependency Parsing using Spanning Tree Algorithms" in titles
    assert not [title for title in titles if title.startswith(("SQuAD", "Neural Architectures for Named"))]
    assert found.notes == (f"This atlas has only {len(titles)} papers for such a list.",)


def test_a_founding_paper_is_held_though_it_lacks_the_term(example_atlas):
    found = example_atlas.reading_list("neural machine translation", size=10, depth=0)
    assert "neural machine translation" not in entry(found, "D13-1176").abstract.lower()
