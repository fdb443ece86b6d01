import gc
import re
from dataclasses import replace
from functools import partial

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptatlas.analyse.corpus import relation_tables, topic_relations
from conceptatlas.errors import InputError
from conceptatlas.settings import CHOICES
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.learned.usage import Usage
from tests.platform.analyse.corpus.toy_corpus import Paper, toy_inputs, with_concept_relations

METHODS = CHOICES["dependency_method"]


def field(dated=True):
    """Spline fitting is old and widely used. Kernel smoothing builds on it. The rest is other work."""
    old = [
        "We use a [spline fitting] and [knot placement].",
        "[Spline fitting] is fast.",
    ]
    new = [
        "[Kernel smoothing]",
        "Our [kernel smoothing] is based on [spline fitting].",
        "We test on [Tide Table].",
    ]
    titles = ["On [spline fitting]" if n < 2 else f"[Area {n} theory]" for n in range(9)]
    papers = [Paper([title, *old], 1990 + n if dated else None) for n, title in enumerate(titles)]
    papers += [Paper(new[: 2 + n % 2], 2010 + n if dated else None, cites=(0, n)) for n in range(4)]
    for n in range(40):
        other = [f"[Area {n % 10} theory]", f"It explains [effect {n % 10} size] in [case {n % 7} data]."]
        papers.append(Paper(other, 1990 + n % 25 if dated else None, topics={1: 1.0}))
    return papers


def run_stage(inputs, **choices):
    relations = with_concept_relations(inputs, **choices).one("concept_relations")
    tables = {f"{name}.parquet": table for name, table in relations.tables().items()}
    return tables | {"warnings.json": relations.json("warnings")}


def by_ids(inputs, table):
    ids = Corpus(inputs.one("corpus")).column("concepts", "id").to_pylist()
    return {(ids[row["source"]], ids[row["target"]]): row for row in table.to_pylist()}


def dependencies(inputs, **choices):
    return by_ids(inputs, run_stage(inputs, **choices)["depends_on.parquet"])


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return toy_inputs(tmp_path_factory.mktemp("field"), field())


def test_a_method_depends_on_what_it_is_based_on(inputs):
    found = dependencies(inputs)
    assert ("kernel-smoothing", "spline-fitting") in found
    assert ("spline-fitting", "kernel-smoothing") not in found


def test_without_years_that_is_still_the_likelier_way(tmp_path):
    inputs = toy_inputs(tmp_path, field(dated=False))
    proposed = run_stage(inputs)["candidates.parquet"]
    found = by_ids(inputs, proposed.filter(proposed["method"].to_numpy() == "default"))
    assert ("kernel-smoothing", "spline-fitting") in found
    assert ("spline-fitting", "kernel-smoothing") not in found


@pytest.mark.parametrize(("name", "is_needed"), [("smoothed spline", True), ("smoothed kernel", False)])
def test_a_phrase_does_not_depend_on_another_form_of_itself(tmp_path, name, is_needed):
    respelt = partial(re.sub, "(?i)spline fitting", name)
    inputs = toy_inputs(
        tmp_path, [replace(each, sentences=[*map(respelt, each.sentences)]) for each in field()]
    )
    proposed = run_stage(inputs)["candidates.parquet"]
    found = by_ids(inputs, proposed.filter(proposed["method"].to_numpy() == "default"))
    assert any(set(pair) == {"kernel-smoothing", name.replace(" ", "-")} for pair in found) == is_needed


def test_a_blocks_memory_is_free_as_soon_as_it_is_done(inputs):
    def held():
        return sum(type(each) is Usage for each in gc.get_objects())

    gc.disable()
    try:
        before = held()
        run_stage(inputs)
        assert held() <= before
    finally:
        gc.enable()


def reason_in(inputs):
    return dependencies(inputs)["kernel-smoothing", "spline-fitting"]["reason"].casefold()


def test_a_reason_gives_true_counts(inputs):
    assert reason_in(inputs) == "all 4 papers that use “kernel smoothing” also use “spline fitting”."


def test_a_reason_counts_the_papers_that_the_model_does_not_read(tmp_path):
    french = Paper(["[Kernel smoothing]", "[Spline fitting]"], language="fr")
    assert reason_in(toy_inputs(tmp_path, [*field(), french])).startswith("all 5 papers")


def test_a_definition_is_a_better_reason_than_a_count(tmp_path):
    sentence = "Our kernel smoothing is based on spline fitting."
    inputs = toy_inputs(tmp_path, field(), definitions={"kernel-smoothing": (9, sentence)})
    assert reason_in(inputs) == f"the definition uses it: “{sentence.casefold()}”"


def test_a_books_order_is_the_best_reason(tmp_path):
    lessons = [
        Paper(["[Spline fitting]", *["Do [spline fitting]."] * 5], book="Curves", position=1),
        Paper(
            ["[Kernel smoothing]", *["Do [kernel smoothing] by [spline fitting]."] * 3],
            book="Curves",
            position=2,
        ),
    ]
    assert reason_in(toy_inputs(tmp_path, field() + lessons)) == (
        "curves teaches it first, in “spline fitting”, and “kernel smoothing” builds on it."
    )


def test_papers_in_other_languages_change_no_edge(inputs, tmp_path):
    french = Paper(["[Kernel smoothing]", "Le [knot placement]. [Spline fitting]"], 1980, language="fr")
    mixed = dependencies(toy_inputs(tmp_path, [*field(), french, french]))
    assert {pair: row["weight"] for pair, row in mixed.items()} == {
        pair: row["weight"] for pair, row in dependencies(inputs).items()
    }


def test_a_concept_that_is_not_listed_has_no_edges(tmp_path):
    inputs = toy_inputs(tmp_path, field(), unlisted={"spline-fitting"})
    outputs = run_stage(inputs, required=[["kernel-smoothing", "spline-fitting", ""]])
    for name in ("depends_on", "candidates", "similar_to", "correlated_with", "narrower_than"):
        assert not any("spline-fitting" in pair for pair in by_ids(inputs, outputs[f"{name}.parquet"]))


def test_a_required_edge_replaces_the_learned_one_that_runs_against_it(inputs):
    required = [["spline-fitting", "kernel-smoothing", "I say so."], ["no-such-id", "kernel-smoothing", ""]]
    found = dependencies(inputs, required=required)
    edge = found["spline-fitting", "kernel-smoothing"]
    assert (edge["weight"], edge["method"], edge["reason"]) == (1.0, "edit", "I say so.")
    assert ("kernel-smoothing", "spline-fitting") not in found


def test_required_edges_that_form_a_cycle_are_reported(inputs):
    required = [["tide-table", "knot-placement", ""], ["knot-placement", "tide-table", ""]]
    outputs = run_stage(inputs, required=required)
    assert outputs["depends_on.parquet"]["method"].to_pylist().count("edit") == 1
    assert "cycle" in outputs["warnings.json"][0]


def test_a_forbidden_edge_is_left_out(inputs):
    pair = ("kernel-smoothing", "spline-fitting")
    assert pair not in dependencies(inputs, forbidden=[list(pair)])


def test_a_paper_on_the_later_method_presupposes_more(inputs):
    level = run_stage(inputs)["document_levels.parquet"]["level"].to_pylist()
    assert level[9] > level[0]


@pytest.mark.parametrize("method", METHODS)
def test_the_chosen_method_gives_the_edges(inputs, method):
    assert {row["method"] for row in dependencies(inputs, method=method).values()} == {method}


def test_a_method_that_needs_citations_is_refused_where_there_are_none(tmp_path):
    inputs = with_concept_relations(toy_inputs(tmp_path, field()[:9]))
    with pytest.raises(InputError, match="citation needs citations"):
        run_stage(inputs, method="citation")
    with pytest.raises(InputError, match="citation needs citations"):
        topic_relations.run(inputs, {"method": "citation", "seed": 0})


def test_blocks_chunks_and_parts_change_no_table(tmp_path, monkeypatch):
    lessons = [
        Paper([f"[{name}]", *[f"Do [{name}] by [spline fitting]."] * 3], book="Curves", position=place)
        for place, name in enumerate(("spline fitting", "kernel smoothing"))
    ]
    definitions = {"kernel-smoothing": (9, "Our kernel smoothing is based on spline fitting.")}
    inputs = toy_inputs(tmp_path, field() + lessons, definitions=definitions)
    whole = run_stage(inputs)
    monkeypatch.setattr("conceptatlas_ml.dependencies.learned.usage.USES_AT_ONCE", 500)
    monkeypatch.setattr("conceptatlas.store.corpus.PART_DOCUMENTS", 11)
    assert len(whole["depends_on.parquet"]) > 0
    assert run_stage(inputs, blocks=3) == whole


def test_a_count_of_citations_from_a_sample_says_so(tmp_path, monkeypatch):
    citing = [Paper(["[Kernel smoothing]"], 2015, cites=(0, 1))] * 20
    inputs = toy_inputs(tmp_path, field() + citing)
    assert "”, 24 cite work on “spline fitting”" in reason_in(inputs)
    monkeypatch.setattr(relation_tables, "MOST_CITATIONS", 30)
    assert 4 < int(re.search(r"at least (\d+) cite", reason_in(inputs))[1]) < 24


@pytest.mark.parametrize(
    ("concept", "prerequisite", "topics"), [("sky", "sea", (0, 1)), ("sea", "sky", (1, 0))]
)
def test_a_topic_depends_on_the_one_that_holds_its_concepts_prerequisites(
    tmp_path, concept, prerequisite, topics
):
    both = Paper(["Both"], topics={0: 0.5, 1: 0.5})
    inputs = toy_inputs(tmp_path, [Paper(["[sky]"], topics={0: 1}), Paper(["[sea]"], topics={1: 1}), both])
    inputs = with_concept_relations(inputs, [[concept, prerequisite, ""]])
    (edge,) = topic_relations.run(inputs, {"method": "default", "seed": 0})["depends_on.parquet"].to_pylist()
    assert (edge["source"], edge["target"]) == topics
    assert f"1 of 2. Among their concepts, “{concept}” depends on “{prerequisite}”." in edge["reason"]


def test_a_longer_name_is_narrower_than_its_head(tmp_path):
    papers = [Paper(["[Cubic spline fitting]", "[Spline fitting] for [fitting error]."])] * 2 + field()
    inputs = toy_inputs(tmp_path, papers)
    found = by_ids(inputs, run_stage(inputs)["narrower_than.parquet"])
    assert set(found) == {("cubic-spline-fitting", "spline-fitting")}


names = st.sampled_from(
    ["[graph]", "[graph cut]", "[cut]", "[min flow]", "[max flow]", "[é 图]", "and", "using"]
)
papers = st.builds(
    Paper,
    sentences=st.lists(st.lists(names, max_size=4).map(" ".join), min_size=1, max_size=3),
    year=st.none() | st.integers(1990, 1995),
    language=st.sampled_from(["en", "en", "en", "fr"]),
    topics=st.dictionaries(st.integers(0, 3), st.floats(0.05, 1), min_size=1),
    cites=st.sampled_from([(), (0,)]),
)


@settings(max_examples=20)
@given(corpus=st.lists(papers, min_size=1, max_size=14), method=st.sampled_from(METHODS))
def test_any_corpus_gives_valid_edges_with_no_cycle(tmp_path_factory, corpus, method):
    try:
        inputs = with_concept_relations(toy_inputs(tmp_path_factory.mktemp("any"), corpus), method=method)
    except InputError:
        assert "citation" in method
        return
    of_concepts = {f"{name}.parquet": each for name, each in inputs.one("concept_relations").tables().items()}
    for outputs in (of_concepts, topic_relations.run(inputs, {"method": method, "seed": 0})):
        for name in ("depends_on", "candidates", "similar_to", "correlated_with", "narrower_than"):
            rows = outputs[f"{name}.parquet"].to_pylist()
            assert all(0 < row["weight"] <= 1 and row["source"] != row["target"] for row in rows)
            assert len({(row["source"], row["target"], row.get("method")) for row in rows}) == len(rows)
        assert (
            method != "default" or min(outputs["depends_on.parquet"]["weight"].to_pylist(), default=1) >= 0.5
        )
        edges = [(row["source"], row["target"]) for row in outputs["depends_on.parquet"].to_pylist()]
        assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))
        level = outputs["levels.parquet"]["level"].to_pylist()
        assert all(0 <= value <= 1 for value in level)
        assert all(level[source] >= level[target] for source, target in edges)
