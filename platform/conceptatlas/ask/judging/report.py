"""How far the judges agree, and how precise each method is (Gordon et al. 2016, tables 1 and 2)."""

import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from conceptatlas.ask.browse.topics import topics_by_id
from conceptatlas.ask.judging.file import Answers, read_judgments
from conceptatlas.ask.judging.sampling import Pair
from conceptatlas.ask.judging.study import ranked_edges, sampled_pairs, verdicts
from conceptatlas.store.snapshot import Snapshot

Answered = Mapping[Pair, Mapping[str, Answers]]

_QUESTIONS = {
    "coherent": ("first_coherent", "second_coherent"),
    "related": ("related",),
    "dependent": ("first_helps_second", "second_helps_first"),
}
_LEAST_SHARED_ANSWERS = 3


@dataclass(frozen=True)
class Agreement:
    """Pearson's correlation between two judges, averaged over `judge_pairs`. Null where there are none."""

    questions: str
    correlation: float | None
    judge_pairs: int


@dataclass(frozen=True)
class Accuracy:
    """Of a method's strongest edges, `judged` have an answer. The figures are null until some have."""

    judged: int
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True)
class MethodScore:
    method: str
    top_20: Accuracy
    top_150: Accuracy
    all: Accuracy


@dataclass(frozen=True)
class JudgingReport:
    """`judges` counts each judge's pairs. `unmatched` counts judgments of topics that a rebuild dissolved."""

    sampled_pairs: int
    judged_pairs: int
    judges: dict[str, int]
    unmatched: int
    agreement: list[Agreement]
    methods: list[MethodScore]
    warnings: list[str]


def judging_report(snapshot: Snapshot) -> JudgingReport:
    judgments, warnings = read_judgments(snapshot.folder.path)
    given = verdicts(judgments, snapshot.load(topics_by_id).values())
    spelling = {judgment.judge.casefold(): judgment.judge for judgment in judgments}
    judges = Counter(spelling[judge] for by_judge in given.answers.values() for judge in by_judge)
    return JudgingReport(
        len(snapshot.load(sampled_pairs)),
        len(given.answers),
        dict(judges.most_common()),
        given.unmatched,
        agreement(given.answers),
        method_scores(given.answers, snapshot.load(ranked_edges)),
        warnings,
    )


def agreement(answers: Answered) -> list[Agreement]:
    groups = {"all": tuple(name for names in _QUESTIONS.values() for name in names), **_QUESTIONS}
    found = {group: _correlations(answers, questions) for group, questions in groups.items()}
    return [
        Agreement(group, statistics.fmean(own) if own else None, len(own)) for group, own in found.items()
    ]


def _correlations(answers: Answered, questions: Sequence[str]) -> list[float]:
    shared: dict[tuple[str, str], list[tuple[int, int]]] = {}
    for by_judge in answers.values():
        for one, other in combinations(sorted(by_judge), 2):
            both = [(getattr(by_judge[one], name), getattr(by_judge[other], name)) for name in questions]
            shared.setdefault((one, other), []).extend(each for each in both if None not in each)
    correlations = []
    for both in shared.values():
        ones, others = [each[0] for each in both], [each[1] for each in both]
        # A judge who always gives one answer correlates with nobody.
        if len(both) >= _LEAST_SHARED_ANSWERS and len(set(ones)) > 1 and len(set(others)) > 1:
            correlations.append(statistics.correlation(ones, others))
    return correlations


def method_scores(answers: Answered, ranked: Mapping[str, Sequence[Pair]]) -> list[MethodScore]:
    support = _support(answers)
    return [
        MethodScore(method, *(_accuracy(edges[:most], support) for most in (20, 150, None)))
        for method, edges in sorted(ranked.items())
    ]


def _support(answers: Answered) -> dict[Pair, float]:
    """For each (topic, prerequisite), the share of its judges who say that it helps at least somewhat."""
    support = {}
    for (first, second), by_judge in answers.items():
        for edge, name in (((second, first), "first_helps_second"), ((first, second), "second_helps_first")):
            votes = [answer >= 2 for each in by_judge.values() if (answer := getattr(each, name))]
            if votes:
                support[edge] = statistics.fmean(votes)
    return support


def _accuracy(edges: Sequence[Pair], support: Mapping[Pair, float]) -> Accuracy:
    judged = [support[edge] for edge in edges if edge in support]
    if not judged:
        return Accuracy(0, None, None, None)
    right, positives = sum(judged), sum(support.values())
    recall = right / positives if positives else None
    return Accuracy(len(judged), right / len(judged), recall, 2 * right / (len(judged) + positives))
