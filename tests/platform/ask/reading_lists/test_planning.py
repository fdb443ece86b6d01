import pytest

from conceptatlas.errors import InputError, NotFoundError


def steps(found):
    return [step.name for step in found.steps]


def ids(found):
    return [entry.id for entry in found.entries]


def entry(found, identifier):
    return next(each for each in found.entries if each.id == identifier)


def test_prerequisites_come_first_and_say_what_needs_them(gardens):
    found = gardens.reading_list("Rain Gardens", size=12)
    assert steps(found) == ["pore structure", "soil infiltration", "rain garden"]
    assert [step.needed_for for step in found.steps] == [(2,), (3,), ()]
    assert found.steps[1].reason == "Needed for rain garden. An expert says so."
    assert all(step.name in each.title for step in found.steps[:2] for each in found.entries_of(step))
    assert [each.step for each in found.entries].count(3) == 8


@pytest.mark.parametrize(("depth", "count"), [(0, 1), (1, 2), (2, 3), (3, 4)])
def test_depth_limits_the_links_that_are_followed(gardens, depth, count):
    assert len(gardens.reading_list("rain garden", size=12, depth=depth).steps) == count


@pytest.mark.parametrize("size", [1, 2, 5, 12])
def test_a_list_has_the_size_that_was_asked_for(gardens, size):
    found = gardens.reading_list("rain garden", size=size)
    assert len(set(ids(found))) == len(found.entries) == size
    assert found.entries[-1].step == len(found.steps)


def test_a_short_list_says_that_the_atlas_has_no_more(gardens):
    found = gardens.reading_list("rain garden", size=100)
    assert f"This atlas has only {len(found.entries)} papers for such a list." in found.notes


def test_a_beginner_gets_more_prerequisites_than_an_advanced_reader(gardens):
    lists = (
        gardens.reading_list("rain garden", size=10, level=level) for level in ("beginner", None, "advanced")
    )
    assert [sum(each.step < len(found.steps) for each in found.entries) for found in lists] == [4, 3, 1]


def test_a_known_concept_takes_its_own_prerequisites_with_it(gardens):
    assert steps(gardens.reading_list("rain garden", known=["pore structure"])) == [
        "soil infiltration",
        "rain garden",
    ]
    found = gardens.reading_list("rain garden", known=["soil infiltration"])
    assert steps(found) == ["rain garden"]
    assert any("beyond what you know" in note for note in found.notes)


def test_a_paper_that_was_read_is_left_out_with_its_reprint_and_its_step(gardens):
    found = gardens.reading_list("rain garden", read=["user-b", "pore-0"])
    assert not {"user-b", "reprint", "pore-0"} & set(ids(found))
    assert steps(found) == ["soil infiltration", "rain garden"]


def test_no_preface_and_only_one_of_two_near_duplicates_is_recommended(gardens):
    found = ids(gardens.reading_list("rain garden", size=100))
    assert "preface" not in found
    assert ("user-b" in found) != ("reprint" in found)


def test_reasons_give_the_evidence(gardens):
    found = gardens.reading_list("rain garden", size=100)
    introduced = "Introduced RainSize; 4 other papers here have used the term since. Cited by 3 papers here."
    assert entry(found, "named").reason == introduced
    assert entry(found, "survey").reason.startswith("A survey of rain garden")
    assert entry(found, "late").reason.endswith("Its source counts 900 citations.")


def test_until_hides_later_papers_and_their_evidence(gardens):
    found = gardens.reading_list("rain garden", size=100, until=2013)
    assert max(each.year or 0 for each in found.entries) == 2013
    introduced = "Introduced RainSize; 2 other papers here have used the term since. Cited by 2 papers here."
    assert entry(found, "named").reason == introduced


def test_until_keeps_an_undated_paper_and_says_so(gardens):
    found = gardens.reading_list("green roof", until=2006, depth=0)
    assert "undated" in ids(found)
    assert "The list holds 1 paper with no year, which may be later than 2006." in found.notes


def test_a_subject_that_did_not_exist_yet_gives_an_empty_list_that_says_so(gardens):
    found = gardens.reading_list("RainSize", until=2005)
    assert (found.entries, found.notes) == ((), ("This atlas has no paper on the subject up to 2005.",))


def test_citations_decide_what_is_picked_and_what_comes_first(gardens):
    assert "late" in ids(gardens.reading_list("rain garden", size=3, depth=0))
    order = ids(gardens.reading_list("rain garden", size=100, until=2013))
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
    assert entry(found, "named").reason.endswith("The paper that you asked about cites it.")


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
        ({"read": ["user-c"]}, NotFoundError, "no document 'user-c'"),
    ],
)
def test_bad_input_gets_a_clear_error(gardens, arguments, error, message):
    with pytest.raises(error, match=message):
        gardens.reading_list(**{"query": "rain garden"} | arguments)


def test_the_graph_holds_roles_and_introductions(gardens):
    query = "MATCH (d:Document)-[:INTRODUCES]->(c:Concept) RETURN d.id AS paper, c.name AS concept"
    assert gardens.cypher(query) == [{"paper": "named", "concept": "RainSize"}]
    query = "MATCH (d:Document) WHERE d.role <> 'method' RETURN d.id AS id, d.role AS role ORDER BY id"
    assert gardens.cypher(query) == [{"id": "preface", "role": "notice"}, {"id": "survey", "role": "survey"}]


def test_a_thin_subject_gives_its_spare_places_to_groundwork(example_atlas):
    found = example_atlas.reading_list("topic model", size=20, level="advanced", depth=3)
    assert 2 < sum(each.step < len(found.steps) for each in found.entries) <= 4


def test_a_thin_subject_is_not_padded_with_papers_that_mention_it_in_passing(example_atlas):
    found = example_atlas.reading_list("dependency parsing", size=40, depth=0)
    titles = [each.title for each in found.entries]
    assert "Non-Projective Dependency Parsing using Spanning Tree Algorithms" in titles
    assert not [title for title in titles if title.startswith(("SQuAD", "Neural Architectures for Named"))]
    assert found.notes == (f"This atlas has only {len(titles)} papers for such a list.",)


def test_a_paper_from_long_before_the_subject_is_not_in_its_step_for_sharing_words(example_atlas):
    found = example_atlas.reading_list("neural machine translation", size=40, depth=0)
    assert min(each.year for each in found.entries) >= 2009
    assert "D13-1176" in ids(found)
