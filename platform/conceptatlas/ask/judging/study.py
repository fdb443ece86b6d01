"""The judging of one atlas: the next pair for a judge, and the answers so far on today's topics."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from conceptatlas.ask.browse.paging import Window
from conceptatlas.ask.browse.papers import PaperLine
from conceptatlas.ask.browse.records import Weighted
from conceptatlas.ask.browse.topics import find_topic, topic_concepts, topic_papers, topics_by_id
from conceptatlas.ask.judging.file import Answers, JudgedTopic, Judgment, append_judgment, read_judgments
from conceptatlas.ask.judging.sampling import Pair, sample_pairs, unordered
from conceptatlas.ask.results import Topic
from conceptatlas.errors import InputError
from conceptatlas.store.controls import one_line
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.topics.identity import remembered_topic

PHRASES_REMEMBERED = 10
# If its id is gone, a judgment holds for the topic that has the most of its phrases, if it has this share.
LEAST_OVERLAP = 0.6
PAPERS_SHOWN = 5


@dataclass(frozen=True)
class ShownTopic:
    """It has no name, which would lead the judge."""

    id: str
    phrases: list[Weighted]
    documents: list[PaperLine]


@dataclass(frozen=True)
class Assignment:
    """`topics` is empty when the judge has judged every sampled pair, and else holds two.

    `topic_model` names the model whose numbering their ids have.
    """

    judged: int
    total: int
    topic_model: str
    topics: list[ShownTopic]


@dataclass(frozen=True)
class Verdicts:
    # By pair and then by judge, as if the topics had been shown in the pair's order.
    answers: dict[Pair, dict[str, Answers]]
    # Judgments of topics that the atlas no longer has.
    unmatched: int


def ranked_edges(snapshot: Snapshot) -> dict[str, list[Pair]]:
    """Each method's (topic, prerequisite) edges, strongest first. Use it through `snapshot.load`."""
    sizes = {topic.id: topic.documents for topic in snapshot.load(topics_by_id).values()}
    return one_way(snapshot.rows("topic_candidates"), sizes)


def one_way(candidates: Iterable[Mapping[str, Any]], sizes: Mapping[str, int]) -> dict[str, list[Pair]]:
    """A method that weighs both ways claims the stronger. In a tie, the rarer topic depends on the commoner."""
    ranked: dict[str, dict[Pair, Pair]] = {}
    for row in sorted(candidates, key=lambda row: (-row["weight"], sizes[row["topic"]])):
        edge = row["topic"], row["prerequisite"]
        ranked.setdefault(row["method"], {}).setdefault(unordered(*edge), edge)
    return {method: list(edges.values()) for method, edges in ranked.items()}


def sampled_pairs(snapshot: Snapshot) -> list[Pair]:
    return sample_pairs(list(snapshot.load(topics_by_id)), snapshot.load(ranked_edges))


def next_assignment(snapshot: Snapshot, judge: str) -> Assignment:
    judge, pairs = _judge_name(judge), snapshot.load(sampled_pairs)
    answers = verdicts(read_judgments(snapshot.folder.path)[0], snapshot.load(topics_by_id).values()).answers
    left = [pair for pair in pairs if judge.casefold() not in answers.get(unordered(*pair), {})]
    shown = [
        ShownTopic(
            each, topic_concepts(snapshot, each), topic_papers(snapshot, each, Window(0, PAPERS_SHOWN)).items
        )
        for each in (left[0] if left else ())
    ]
    return Assignment(len(pairs) - len(left), len(pairs), _topic_model(snapshot), shown)


def record_judgment(
    snapshot: Snapshot, judge: str, first: str, second: str, answers: Answers, topic_model: str | None
) -> Judgment:
    if topic_model not in (None, _topic_model(snapshot)):
        raise InputError(
            "The atlas was rebuilt since this pair was shown, and has other topics. Ask for the next pair."
        )
    topics = [find_topic(snapshot, identifier) for identifier in (first, second)]
    if first == second:
        raise InputError("A judgment is about two different topics.")
    if 1 in (answers.first_coherent, answers.second_coherent):
        answers = Answers(answers.first_coherent, answers.second_coherent)
    sides = [JudgedTopic(topic.name, topic.phrases[:PHRASES_REMEMBERED], topic.id) for topic in topics]
    judgment = Judgment(_judge_name(judge), datetime.now(UTC).isoformat(timespec="seconds"), answers, *sides)
    append_judgment(snapshot.folder.path, judgment)
    return judgment


def verdicts(judgments: Iterable[Judgment], topics: Iterable[Topic]) -> Verdicts:
    """A judge's later answers on a pair replace the earlier."""
    phrases = {topic.id: topic.phrases for topic in topics}

    @cache
    def today(topic: JudgedTopic) -> str | None:
        return remembered_topic(topic.id, topic.phrases, phrases, LEAST_OVERLAP)

    answers: dict[Pair, dict[str, Answers]] = {}
    unmatched = 0
    for judgment in judgments:
        first, second = today(judgment.first), today(judgment.second)
        if first is None or second is None or first == second:
            unmatched += 1
        else:
            given = judgment.answers if first < second else judgment.answers.mirrored()
            answers.setdefault(unordered(first, second), {})[judgment.judge.casefold()] = given
    return Verdicts(answers, unmatched)


def _topic_model(snapshot: Snapshot) -> str:
    return snapshot.artifacts["topic_model"].digest


def _judge_name(typed: str) -> str:
    if not (name := one_line(typed)):
        raise InputError("Give the judge's name.")
    return name
