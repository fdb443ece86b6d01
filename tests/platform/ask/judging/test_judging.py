from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas import StoreError, Topic
from conceptatlas.ask.judging.file import (
    FILE_NAME,
    Answers,
    JudgedTopic,
    Judgment,
    append_judgment,
    read_judgments,
)
from conceptatlas.ask.judging.report import Accuracy, agreement, method_scores
from conceptatlas.ask.judging.sampling import sample_pairs, unordered
from conceptatlas.ask.judging.study import one_way, verdicts

PARSING = JudgedTopic("parsing", ("parser", "treebank", "grammar", "chart", "span"))
SPEECH = JudgedTopic("speech", ("phoneme", "audio", "accent", "pitch", "voice"))
JUDGMENT = Judgment("Zoë", "2020-01-01T00:00:00+00:00", Answers(3, 2, 2, 3, 1), PARSING, SPEECH)
TOPICS = [f"t{number}" for number in range(12)]


def topic(identifier, *phrases):
    return Topic(identifier, "renamed", phrases, 0.0, 0.0, 1)


def test_a_judgment_follows_its_topics_to_their_new_numbers():
    rebuilt = [
        topic("t1", "new", *SPEECH.phrases[:3]),
        topic("t2", *PARSING.phrases[::-1]),
        topic("t3", "parser"),
    ]
    assert verdicts([JUDGMENT], rebuilt).answers == {("t1", "t2"): {"zoë": Answers(2, 3, 2, 1, 3)}}


def test_a_judgment_of_a_dissolved_topic_is_counted_and_not_guessed():
    found = verdicts([JUDGMENT], [topic("t1", *PARSING.phrases), topic("t2", *SPEECH.phrases[:2])])
    assert (found.answers, found.unmatched) == ({}, 1)


def test_a_judges_later_answers_replace_the_earlier():
    again = Judgment("ZOË", "", Answers(1), SPEECH, PARSING)
    topics = [topic("t1", *PARSING.phrases), topic("t2", *SPEECH.phrases)]
    assert verdicts([JUDGMENT, again], topics).answers == {("t1", "t2"): {"zoë": Answers(None, 1)}}


def test_precision_is_the_share_of_judges_who_say_that_the_prerequisite_helps():
    answers = {
        ("a", "b"): {"one": Answers(3, 3, 3, 3, 1), "two": Answers(3, 3, 3, 2, 2)},
        ("a", "c"): {"one": Answers(3, 3, 1, 1, None)},
    }
    ranked = {
        "right": [("b", "a"), ("x", "y")],
        "wrong": [("a", "b"), ("c", "a"), ("a", "c")],
        "unseen": [("x", "y")],
    }
    scores = {score.method: score.top_20 for score in method_scores(answers, ranked)}
    assert scores["right"] == Accuracy(1, 1.0, pytest.approx(1 / 1.5), pytest.approx(0.8))
    assert scores["wrong"] == Accuracy(2, 0.25, pytest.approx(0.5 / 1.5), pytest.approx(1 / 3.5))
    assert scores["unseen"] == Accuracy(0, None, None, None)


def test_a_method_that_weighs_both_ways_is_judged_by_the_way_that_it_claims():
    weights = {"right": (0.9, 0.1), "wrong": (0.2, 0.6), "undirected": (0.5, 0.5)}
    candidates = [
        {"method": method, "topic": topic, "prerequisite": prerequisite, "weight": weight}
        for method, both in weights.items()
        for (topic, prerequisite), weight in zip(("ba", "ab"), both, strict=True)
    ]
    a_helps_b = {("a", "b"): {"judge": Answers(3, 3, 3, 3, 1)}}
    scores = method_scores(a_helps_b, one_way(candidates, {"a": 50, "b": 5}))
    assert {score.method: (score.all.judged, score.all.precision) for score in scores} == {
        "right": (1, 1.0),
        "wrong": (1, 0.0),
        "undirected": (1, 1.0),
    }


def test_agreement_is_pearsons_correlation_over_what_both_judges_answered():
    one, two = [1, 2, 3, 3, None], [1, 3, 2, 3, 1]
    answers = {
        ("a", str(number)): {"one": Answers(3, related=first), "two": Answers(3, related=second)}
        for number, (first, second) in enumerate(zip(one, two, strict=True))
    }
    found = {each.questions: each.correlation for each in agreement(answers)}
    assert found["related"] == pytest.approx(np.corrcoef(one[:4], two[:4])[0, 1])
    assert (found["coherent"], found["dependent"]) == (None, None)


@given(
    st.dictionaries(
        st.sampled_from(["word-similarity", "cross-entropy", "random"]),
        st.lists(st.sampled_from(list(permutations(TOPICS, 2))), unique=True),
    )
)
def test_the_sample_holds_each_methods_strongest_edges_and_no_pair_twice(ranked):
    pairs = [unordered(*pair) for pair in sample_pairs(TOPICS, ranked)]
    assert len(pairs) == len(set(pairs))
    assert {unordered(*edge) for edges in ranked.values() for edge in edges[:20]} <= set(pairs)
    assert sample_pairs(TOPICS[::-1], dict(reversed(ranked.items()))) == sample_pairs(TOPICS, ranked)


@given(name=st.text(st.characters(codec="utf-8")))
def test_any_name_comes_back_from_the_file(name, tmp_path_factory):
    folder = tmp_path_factory.mktemp("judged")
    judgment = Judgment(name, "", Answers(), JudgedTopic(name, (name,)), SPEECH)
    append_judgment(folder, judgment)
    assert read_judgments(folder) == ([judgment], [])


def test_a_file_saved_by_an_editor_reads_the_same_and_takes_more_lines(tmp_path):
    append_judgment(tmp_path, JUDGMENT)
    line = (tmp_path / FILE_NAME).read_text(encoding="utf-8").strip()
    (tmp_path / FILE_NAME).write_bytes(f"{line}\r\n\r\n{line}".encode("utf-8-sig"))
    append_judgment(tmp_path, JUDGMENT)
    assert read_judgments(tmp_path) == ([JUDGMENT] * 3, [])


def test_a_broken_line_is_named_and_costs_no_other(tmp_path):
    append_judgment(tmp_path, JUDGMENT)
    line = (tmp_path / FILE_NAME).read_text(encoding="utf-8")
    (tmp_path / FILE_NAME).write_text(
        line + line.replace(": 3", ": 4") + "[]\n" + line[:30], encoding="utf-8"
    )
    append_judgment(tmp_path, JUDGMENT)
    judgments, warnings = read_judgments(tmp_path)
    assert judgments == [JUDGMENT] * 2
    assert [warning.split()[2] for warning in warnings] == ["2", "3", "4"]
    assert "`first_coherent` must be 1, 2, 3 or null" in warnings[0]


def test_a_file_saved_as_utf_16_is_read_and_never_mixed_with_utf_8(tmp_path):
    append_judgment(tmp_path, JUDGMENT)
    (tmp_path / FILE_NAME).write_text((tmp_path / FILE_NAME).read_text(encoding="utf-8"), encoding="utf-16")
    with pytest.raises(StoreError, match="Save it as UTF-8"):
        append_judgment(tmp_path, JUDGMENT)
    assert read_judgments(tmp_path) == ([JUDGMENT], [])
