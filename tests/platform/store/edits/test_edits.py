import networkx
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas import Atlas, InputError, NotFoundError
from conceptatlas.analyse.corpus.joining.hidden_links import bridges
from conceptatlas.store.edits.dependencies import dependency_settings
from conceptatlas.store.edits.file import Edit, Edits, parse_edits, read_edits
from tests.corpora import assert_answers_whole, graph_of


def needs(atlas, concept):
    return {each.name: each for each in atlas.prerequisites(concept)}


def test_edits_take_effect_and_survive_a_rebuild_with_another_seed(own_atlas):
    atlas = own_atlas
    learned = atlas.prerequisites("neural machine translation")[0].name
    topic = max(atlas.topics(), key=lambda topic: topic.coherence)
    atlas.edit("forbid", "NMT", learned)
    atlas.edit("require", "GPT-3", "WordNet", 'Our course\'s "order".')
    atlas.edit("rename", "hidden Markov model", "Markov source")
    atlas.edit("merge", "Penn Treebank", "FrameNet")
    atlas.edit("hide", "BLEU")
    atlas.edit("name-topic", topic.id, "My favourite")
    for is_rebuilt in (False, True):
        if is_rebuilt:
            Atlas.build(atlas.path, seed=5)
        assert learned not in needs(atlas, "neural machine translation")
        required = needs(atlas, "GPT-3")["WordNet"]
        assert (required.weight, required.method, required.reason) == (1, "edit", 'Our course\'s "order".')
        names = atlas._now().names
        assert {names.concept_id(name) for name in ("HMM", "hidden Markov models", "Markov sources")} == {
            "hidden-markov-model"
        }
        assert names.concept_id("Penn Treebank") == "framenet"
        shown = {row["name"] for row in atlas.cypher("MATCH (c:Concept) RETURN c.name AS name")}
        assert "Markov source" in shown
        assert not shown & {"BLEU", "Penn Treebank", "hidden Markov model"}
        (named,) = [each for each in atlas.topics() if each.name == "My favourite"]
        assert len(set(named.phrases) & set(topic.phrases)) >= 4
        assert_answers_whole(atlas.path)


def test_an_edit_that_would_close_a_cycle_is_refused_with_the_cycle_and_not_saved(own_atlas):
    learned = own_atlas.prerequisites("BERT")[0].name
    with pytest.raises(InputError, match=f"{learned} -> BERT -> {learned}"):
        own_atlas.edit("require", learned, "BERT")
    assert read_edits(own_atlas.path).edits == []


def test_a_merge_that_would_close_a_cycle_of_edits_is_refused(own_atlas):
    (own_atlas.path / "edits.txt").write_text('require BERT WordNet\nrequire WordNet "BLEU"\n')
    with pytest.raises(InputError, match="cycle"):
        own_atlas.edit("merge", "BLEU", "BERT")
    assert len(read_edits(own_atlas.path).edits) == 2


def test_undo_gives_back_the_graph_and_keeps_the_files_comments(own_atlas, example_atlas, run):
    (own_atlas.path / "edits.txt").write_text("# mine\nhide BLEU\n")
    assert run("edit", "apply", "--atlas", own_atlas.path).code == 0
    assert graph_of(own_atlas.path) != graph_of(example_atlas.path)
    listed = run("edit", "list", "--atlas", own_atlas.path, "--format", "json").json()
    assert listed == [{"number": 1, "action": "hide", "arguments": ["BLEU"]}]
    assert run("edit", "undo", 1, "--atlas", own_atlas.path).code == 0
    assert graph_of(own_atlas.path) == graph_of(example_atlas.path)
    assert (own_atlas.path / "edits.txt").read_text() == "# mine\n"


@pytest.mark.parametrize(
    ("edit", "error", "cause"),
    [
        (("require", "BERT", "bert"), InputError, "same concept"),
        (("rename", "BERT", "BLEU"), InputError, "edit merge"),
        (("rename", "BERT", " "), InputError, "NAME must be"),
        (("hide", "BURT"), NotFoundError, "no concept"),
        (("name-topic", "t999", "x"), NotFoundError, "no topic"),
        (("merge", "BERT"), InputError, "merge CONCEPT INTO"),
        (("pin", "BERT", "N19-1432"), NotFoundError, "no document.*N19-1423"),
        (("ban", "BURT", "N19-1423"), NotFoundError, "no concept"),
    ],
)
def test_a_wrong_edit_is_refused(own_atlas, edit, error, cause):
    with pytest.raises(error, match=cause):
        own_atlas.edit(*edit)


def test_an_edit_keeps_its_number_and_no_number_is_given_twice(own_atlas, run):
    def numbers():
        return [
            each["number"]
            for each in run("edit", "list", "--atlas", own_atlas.path, "--format", "json").json()
        ]

    assert [own_atlas.edit(action, "BERT", "N19-1423") for action in ("pin", "ban", "pin", "pin")] == [
        1,
        2,
        3,
        3,
    ]
    own_atlas.undo(1)
    again = run("edit", "undo", 1, "--atlas", own_atlas.path)
    assert (again.code, numbers()) == (1, [2, 3])
    assert "it has been undone" in again.stderr
    own_atlas.undo(3)
    assert own_atlas.edit("pin", "BERT", "P02-1040") == 4

    file = own_atlas.path / "edits.txt"
    file.write_text("pin BLEU P02-1040\n2: ban bert N19-1423\n2: ban bert P02-1040\n")
    assert numbers() == [5, 2, 6]
    own_atlas.undo(5)
    assert file.read_text() == "2: ban bert N19-1423\n6: ban bert P02-1040\n"
    file.unlink()
    assert own_atlas.edit("pin", "BERT", "P02-1040") == 7


def test_pins_and_bans_hold_at_once_with_nothing_derived_and_the_later_wins(own_atlas, run):
    snapshot = own_atlas._now()
    assert snapshot.choices("bert") == ([], set())
    for action, paper in [("pin", "P02-1040"), ("ban", "J93-2003"), ("pin", "N19-1423"), ("pin", "J93-2003")]:
        outcome = run("edit", action, "BERT", paper, "--atlas", own_atlas.path)
        assert (outcome.code, outcome.stderr) == (0, "")
    assert snapshot.choices("bert") == (["P02-1040", "N19-1423", "J93-2003"], set())
    number = own_atlas.edit("ban", "BERT", "N19-1423")
    assert snapshot.choices("bert") == (["P02-1040", "J93-2003"], {"N19-1423"})
    assert snapshot.choices("wordnet") == snapshot.choices("phlogiston") == ([], set())
    own_atlas.undo(number)
    assert snapshot.choices("bert") == (["P02-1040", "N19-1423", "J93-2003"], set())
    assert own_atlas._now() is snapshot


def test_pins_follow_a_merge_outlive_a_rebuild_and_pass_over_a_removed_paper(small_atlas):
    atlas = small_atlas
    atlas.edit("pin", "rye flour", "loaf-01")
    atlas.edit("pin", "oven steam", "loaf-02")
    atlas.edit("pin", "rye flour", "loaf-03")
    with (atlas.path / "edits.txt").open("a") as file:
        file.write("merge oven-steam rye-flour\n")
    atlas.remove("loaf-03")
    assert Atlas.build(atlas.path, seed=2)._now().choices("rye-flour") == (["loaf-01", "loaf-02"], set())


def test_an_edit_whose_concept_is_gone_costs_a_warning(small_atlas, caplog):
    (small_atlas.path / "edits.txt").write_text("hide phlogiston\nrequire rye-flour phlogiston\n")
    Atlas.build(small_atlas.path)
    assert caplog.text.count("phlogiston") == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_reads_as_people_type_and_save_it(tmp_path, encoding):
    text = "\r\n# café\r\n  Rename\t“Zipf's law”  C#\r\n"
    (tmp_path / "edits.txt").write_bytes(text.encode(encoding))
    assert read_edits(tmp_path).edits == [Edit("rename", ("Zipf's law", "C#"))]


@pytest.mark.parametrize("line", ['hide "BERT', "hyde BERT", "hide neural network"])
def test_a_wrong_line_is_named(line):
    with pytest.raises(InputError, match=r"edits\.txt, line 2: "):
        parse_edits(f"hide BLEU\n{line}\n", "edits.txt")


ARGUMENTS = (
    st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1)
    .map(str.split)
    .filter(bool)
    .map(" ".join)
)


@given(st.lists(st.tuples(ARGUMENTS, ARGUMENTS), min_size=1, max_size=3))
def test_any_edit_reads_back_from_its_line(pairs):
    edits = Edits(tuple(Edit("rename", pair) for pair in pairs))
    assert parse_edits("\n".join(map(str, edits.lines)), "edits.txt").lines == edits.lines


def test_the_cycle_shown_is_the_shortest(example_snapshot):
    lines = ["BERT WordNet", "WordNet BLEU", "BLEU FrameNet", "FrameNet BERT", "WordNet FrameNet"]
    with pytest.raises(InputError, match=r": BERT -> WordNet -> FrameNet -> BERT\."):
        edits = parse_edits("".join(f"require {line}\n" for line in lines), "edits.txt")
        dependency_settings(edits, example_snapshot.corpus)


@given(st.lists(st.integers(0, 99), min_size=1, max_size=7), st.sets(st.integers(0, 7)), st.booleans())
def test_hiding_concepts_leaves_a_map_in_one_piece_by_the_fewest_new_links(parents, hidden, has_ring):
    ends = [(parent % child, child) for child, parent in enumerate(parents, start=1)]
    ends += [(0, len(parents))] if has_ring else []
    links = pa.Table.from_pylist(
        [
            {"document": 3, "source": f"c{a}", "target": f"c{b}", "weight": 1 / (1 + b), "sentence": 0}
            for a, b in ends
        ]
    )
    rows = np.where(np.isin(ends, list(hidden)), -1, ends)
    left = networkx.Graph(ends)
    left.remove_nodes_from(hidden)
    pieces = networkx.number_connected_components(left)
    added = bridges(links, *rows.T).to_pylist()
    left.add_edges_from((link["source"], link["target"]) for link in added)
    assert (len(added), networkx.number_connected_components(left)) == (max(pieces - 1, 0), min(pieces, 1))
    assert all((link["document"], link["sentence"]) == (3, None) and link["weight"] > 0 for link in added)


def test_hiding_the_commonest_concepts_splits_no_map(own_atlas):
    commonest = own_atlas.cypher("MATCH (c:Concept) RETURN c.id AS id ORDER BY c.documents DESC, id LIMIT 10")
    (own_atlas.path / "edits.txt").write_text("".join(f"hide {row['id']}\n" for row in commonest[1:]))
    own_atlas.edit("hide", commonest[0]["id"])
    assert_answers_whole(own_atlas.path)


@pytest.mark.parametrize("edit", [("merge", "GloVe", "word embedding"), ("hide", "Word Embeddings")])
def test_an_edit_that_may_have_been_cut_off_can_be_given_again(own_atlas, edit):
    assert [own_atlas.edit(*edit), own_atlas.edit(*edit)] == [1, 1]
