import math
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptatlas.ask.browse.paging import Window
from conceptatlas.ask.browse.suggestions import suggest
from conceptatlas.ask.browse.topic_layout import lay_out


def gap(one, other):
    return math.hypot(one.x - other.x, one.y - other.y)


@st.composite
def topic_graphs(draw):
    sizes = draw(st.lists(st.integers(0, 5000), min_size=1, max_size=25))
    place = st.integers(0, len(sizes) - 1)
    ties = draw(st.lists(st.tuples(place, place, st.floats(0.01, 1)), max_size=40))
    return sizes, [tie for tie in ties if tie[0] != tie[1]]


@settings(max_examples=30)
@given(topic_graphs())
def test_topics_never_cover_each_other_whatever_their_ties(graph):
    circles = lay_out(*graph)
    assert len(circles) == len(graph[0])
    assert all(
        gap(one, other) > 0.95 * (one.radius + other.radius) for one, other in combinations(circles, 2)
    )


def test_tied_topics_share_a_region_and_lie_together():
    groups = [range(0, 4), range(4, 8), range(8, 12)]
    circles = lay_out(
        [10] * 12, [(one, other, 0.9) for group in groups for one, other in combinations(group, 2)]
    )
    assert sorted(tuple({circles[place].region for place in group}) for group in groups) == [(0,), (1,), (2,)]
    for one, group in product(range(12), groups):
        nearest = min(set(range(12)) - {one}, key=lambda other: gap(circles[one], circles[other]))
        assert (one in group) == (nearest in group)


@given(st.lists(st.integers(), max_size=30), st.integers(1, 8))
def test_pages_join_up_to_the_whole_list(whole, limit):
    pages = [Window(0, limit).cut(whole)]
    while pages[-1].next_offset is not None:
        pages.append(Window(pages[-1].next_offset, limit).cut(whole))
    assert [item for page in pages for item in page.items] == whole
    assert pages[-1].items or not whole


@pytest.mark.parametrize(
    ("typed", "kind", "name"),
    [
        ("Conditional rand", "concept", "conditional random field"),
        ("crf", "concept", "conditional random field"),
        ("devl", "author", "Jacob Devlin"),
        ("schutze", "author", "Hinrich Schütze"),
        ("SCHÜTZ", "author", "Hinrich Schütze"),
        ("naacl", "venue", "NAACL"),
        ("n19-1423", "document", "BERT: Pre-training"),
        ("bert pre training of", "document", "BERT: Pre-training"),
    ],
)
def test_a_few_letters_find_a_name_whatever_its_case_accents_or_punctuation(
    example_snapshot, typed, kind, name
):
    assert suggest(example_snapshot, typed, kind)[0].name.startswith(name)
    assert any(found.name.startswith(name) for found in suggest(example_snapshot, typed))


@pytest.mark.parametrize("typed", ["", " | ", "\n", "evlin", "\x00"])
def test_what_begins_no_word_finds_nothing(example_snapshot, typed):
    assert suggest(example_snapshot, typed) == []
