"""Which topic of one build is which of another."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.inflection import root

# The least share of their phrases' weight that two topics have in common, for one to carry the other on.
LEAST_IN_COMMON = 0.25

# Each phrase's share of a topic.
Shares = Mapping[str, float]
# If its id is gone, a user's name goes to the topic that holds the most of its phrases, if it holds this share.
_LEAST_OVERLAP = 0.4


def lasting_numbers(topics: Sequence[Shares], earlier: Mapping[int, Shares], issued: int) -> list[int]:
    """Each topic takes the number of the earlier one that it carries on, and else one that was never issued."""
    holders: dict[str, list[tuple[int, float]]] = {}
    for number, shares in earlier.items():
        for phrase, share in shares.items():
            holders.setdefault(phrase, []).append((number, share))
    common = np.zeros((len(topics), issued + 1))
    for topic, shares in enumerate(topics):
        for phrase, share in shares.items():
            for number, former in holders.get(phrase, ()):
                common[topic, number] += min(share, former)
    numbers = np.zeros(len(topics), np.int64)
    while common.max(initial=0) >= LEAST_IN_COMMON:
        heir, place = divmod(int(common.argmax()), issued + 1)
        numbers[heir], common[heir], common[:, place] = place, 0, 0
    numbers[numbers == 0] = issued + 1 + np.arange(np.count_nonzero(numbers == 0))
    return [int(number) for number in numbers]


def with_chosen_names(
    names: Sequence[str], topics: Mapping[str, Sequence[str]], chosen: Sequence[tuple[Sequence[str], str]]
) -> tuple[list[str], list[str]]:
    """The names, and warnings. An edit remembers its topic by phrases, after `@` and its id where it has one."""
    named, warnings = dict(zip(topics, names, strict=True)), []
    for words, name in chosen:
        phrases = [word for word in words if not word.startswith("@")]
        if topic := remembered_topic(words[0].removeprefix("@"), phrases, topics, _LEAST_OVERLAP):
            named[topic] = name
        else:
            warnings.append(
                f"No topic is now like the one that you named {name!r}, so the name is not in use."
            )
    return list(named.values()), warnings


def remembered_topic(
    identifier: str, phrases: Sequence[str], topics: Mapping[str, Sequence[str]], least: float
) -> str | None:
    """The topic that had this id and these phrases. `topics` gives today's ids and phrases, best first.

    The id counts only beside one of the phrases, since a file of edits may be copied to another atlas.
    Failing that, a topic must hold the share `least` of the phrases.
    """
    wanted = list(map(_wording, phrases))

    def likeness(topic: str) -> tuple[int, int]:
        held = list(map(_wording, topics[topic]))
        moves = [abs(held.index(phrase) - place) for place, phrase in enumerate(wanted) if phrase in held]
        return len(moves), -sum(moves)

    if identifier in topics and likeness(identifier)[0]:
        return identifier
    best = max(topics, key=likeness, default=None)
    return best if best and likeness(best)[0] >= least * max(len(phrases), 1) else None


@lru_cache(maxsize=1 << 14)
def _wording(phrase: str) -> tuple[str, ...]:
    return tuple(map(root, concept_id(phrase).split("-")))
