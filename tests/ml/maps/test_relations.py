import pytest

from conceptatlas import map_text


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "We use a neural network for speech recognition.",
            ("neural-network", "used_for", "speech-recognition"),
        ),
        (
            "We do speech recognition using a neural network.",
            ("neural-network", "used_for", "speech-recognition"),
        ),
        ("We study neural networks, such as BERT.", ("bert", "kind_of", "neural-network")),
        (
            "The neural network outperforms the decision tree.",
            ("neural-network", "compared_with", "decision-tree"),
        ),
        (
            "We evaluate speech recognition in terms of word error rate.",
            ("word-error-rate", "evaluates", "speech-recognition"),
        ),
    ],
)
def test_a_link_points_the_way_that_its_relation_does(text, said):
    (link,) = map_text(text).links
    assert (link.source, link.relation, link.target) == said
    assert link.sentence_text == text


def test_joining_words_that_would_read_backwards_are_left_out():
    (link,) = map_text("We do speech recognition using a neural network.").links
    assert (link.phrase, link.label) == ("", "used for")


def test_a_bare_list_says_no_relation():
    (link,) = map_text("We cover speech recognition and machine translation.").links
    assert (link.relation, link.phrase) == (None, "and")
