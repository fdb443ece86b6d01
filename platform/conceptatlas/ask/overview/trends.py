"""Drift over time: what rises and falls, what took a method's place, and how a concept's company changed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from conceptatlas.ask.overview.results import (
    MOST_CHANGES,
    MOST_CONCEPTS,
    Change,
    Company,
    History,
    Period,
    Replacement,
    Trends,
    YearShare,
)
from conceptatlas.ask.overview.usage import Tally, Usage, title_rate
from conceptatlas.errors import InputError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best

SHORTLIST = 100
# The two periods' years. One is widened until it has so many papers, or a third of them all.
RECENT_YEARS, EARLIER_YEARS, ENOUGH_PAPERS = 3, 6, 300
# A change must be by this factor, and reach this log-likelihood ratio (p < 0.05).
LEAST_FACTOR, SIGNIFICANT = 1.5, 3.84
# The share and the ratio that a change must reach. All papers offer far more concepts to chance (so p < 0.01).
IN_ALL, IN_TASK = (0.003, 6.63), (0.02, SIGNIFICANT)
# A narrower name that so much of a task goes by, such as "neural machine translation", is a way to do it.
PARADIGM = 0.3
# A year with fewer papers has no share worth drawing, unless most years are like it.
FEWEST_A_YEAR = 50
# With less of its papers outside its own few volumes and its own team, a concept is a shared task or a project.
LEAST_SPREAD = 0.4
ERAS, NEIGHBOURS, TASKS = 4, 6, 4


def trends(
    snapshot: Snapshot, concepts: Iterable[str] = (), until: int | None = None, limit: int = 15
) -> Trends:
    names = list(concepts)
    if len(names) > MOST_CONCEPTS:
        raise InputError(f"Trends compares at most {MOST_CONCEPTS} concepts, and not {len(names)}.")
    if not 1 <= limit <= MOST_CHANGES:
        raise InputError(f"The limit must be from 1 to {MOST_CHANGES}, and not {limit}.")
    chosen, usage = list(dict.fromkeys(map(snapshot.names.concept, names))), Usage(snapshot, until)
    histories = [_history(usage, concept) for concept in chosen]
    if (drift := latest_drift(usage)) is None:
        return Trends(None, None, [], [], [], histories)
    if chosen:
        peaks = (history.peak for history in histories)
        replaced = [_replacements_around(usage, *each, drift) for each in zip(chosen, peaks, strict=True)]
    else:
        tasks = _main_tasks(usage, np.union1d(*drift.rows), min(limit, 2 * TASKS))
        replaced = [_replacement(usage, task, drift.earlier, drift.recent) for task in tasks]
    rising, falling = (drift.changes(drift.moved(way, limit)) for way in (1, -1))
    return Trends(drift.earlier, drift.recent, rising, falling, list(chain(*replaced)), histories)


class Drift:
    """Some papers of one period against those of a later one."""

    def __init__(
        self, usage: Usage, rows: Values, earlier: Period, recent: Period, bar: tuple[float, float]
    ) -> None:
        self.usage, (self.least_share, self.least_ratio) = usage, bar
        self.earlier, self.recent = (usage.period(rows, each.first, each.last) for each in (earlier, recent))
        self.rows = usage.within(rows, earlier), usage.within(rows, recent)
        self.then, self.now = map(usage.tally, self.rows)
        self.rate = rate = title_rate(self.then, self.now)
        self.before, self.after = self.then.shares(rate), self.now.shares(rate)

    @cached_property
    def scores(self) -> Values:
        # What is new may still be small, but a fall is news only of what was established.
        size = np.maximum(self.before / 2, self.after)
        return np.asarray(_contrast(self.usage, self.then, self.now) * (size >= self.least_share) * size**0.3)

    def moved(
        self, direction: int, count: int, is_wanted: Callable[[int], bool] = lambda _: True
    ) -> list[int]:
        def weight(concept: int) -> float:
            return self._soundness(concept) if is_wanted(concept) else 0

        return _distinct(self.usage, direction * self.scores, self.rows[direction > 0], count, weight)

    @cached_property
    def _by_venue(self) -> list[tuple[Values, Values]]:
        """For each period, each venue's papers and its bare ones."""
        return [self.usage.by_venue(rows) for rows in self.rows]

    def _soundness(self, concept: int) -> float:
        """How much of a change holds within each venue. A conference that meets every other year moves nothing."""
        users = self.usage.users(concept)
        then, now = (self.usage.among(users, rows) for rows in self.rows)
        one, other = (papers - bare * (1 - self.rate[concept]) for papers, bare in self._by_venue)
        recent = (other / np.maximum(one + other, 1e-9))[
            self.usage.venues[np.concatenate([then, now])]
        ].mean()
        within, overall = (
            float(_likelihood_ratio(np.array(len(then)), np.array(len(now)), *sizes))
            for sizes in ((1 - recent, recent), (one.sum(), other.sum()))
        )
        return float(min(within / overall, 1) * (within * np.sign(overall) >= self.least_ratio))

    def changes(self, concepts: Sequence[int]) -> list[Change]:
        return [
            Change(
                named.id,
                named.name,
                self.usage.kind(concept),
                round(float(self.before[concept]), 5),
                round(float(self.after[concept]), 5),
                int(self.then.uses[concept] + self.now.uses[concept]),
            )
            for concept, named in zip(concepts, self.usage.named(concepts), strict=True)
        ]


def latest_drift(usage: Usage) -> Drift | None:
    years = np.sort(usage.papers.years[usage.rows])
    if not len(years) or years[0] == years[-1]:
        return None
    # The newest year, but for the few papers whose year is mistyped.
    last = int(np.quantile(years, 0.998, method="higher"))
    years, enough = years[years <= last], max(min(ENOUGH_PAPERS, len(years) // 3), 1)
    # Where most papers are recent, the earlier period must still keep enough of them.
    split = max(min(last - RECENT_YEARS + 1, years[-enough]), min(years[enough // 2] + 1, last))
    if not len(older := years[years < split]):
        return None
    first = max(min(split - EARLIER_YEARS, older[-min(enough, len(older))]), older[0])
    return Drift(usage, usage.rows, Period(first, older[-1], 0), Period(split, last, 0), IN_ALL)


def _contrast(usage: Usage, one: Tally, other: Tally) -> Values:
    """Above 0 for the subjects that the other papers use more, and below for those that they use less.

    It is Dunning's log-likelihood ratio. Titles decide how far it counts: people title a paper by its subject,
    and not by a turn of phrase.
    """
    scores, rate = np.zeros(len(one.uses)), title_rate(one, other)
    used = np.flatnonzero(one.titles + other.titles >= 2)
    if not one.papers or not other.papers:
        return scores
    sizes = one.exposure(rate[used]), other.exposure(rate[used])
    in_text = _likelihood_ratio(one.uses[used], other.uses[used], *sizes)
    in_titles = _likelihood_ratio(one.titles[used], other.titles[used], one.papers, other.papers)
    factor = np.log((other.uses[used] / sizes[1] + 1e-9) / (one.uses[used] / sizes[0] + 1e-9))
    is_real = (
        (abs(in_text) >= SIGNIFICANT) & (abs(factor) >= np.log(LEAST_FACTOR)) & (in_text * in_titles > 0)
    )
    strength = np.sqrt(abs(in_text * in_titles) * np.minimum(rate[used], 0.4)) * usage.subjecthood[used]
    scores[used] = is_real * strength * factor.clip(-1.5, 1.5)
    return scores


def _likelihood_ratio(one: Values, other: Values, size: Values | int, other_size: Values | int) -> Values:
    """With the sign of the change."""
    expected = (one + other) * size / (size + other_size)
    pairs = (one, expected), (other, one + other - expected)
    ratio = 2 * sum(seen * np.log(np.maximum(seen, 1e-9) / np.maximum(mean, 1e-9)) for seen, mean in pairs)
    return np.asarray(ratio * np.sign(expected - one))


def _distinct(
    usage: Usage, scores: Values, rows: Values, count: int, weight: Callable[[int], float] = lambda _: 1
) -> list[int]:
    """The best concepts among some papers, without the names of events and the variants of a better one.

    `weight` is asked only of those with the best scores.
    """
    weights = {each: weight(each) for each in best(scores, SHORTLIST + 5 * count).tolist()}
    near = [each for each in weights if weights[each]]
    users = {each: usage.among(usage.users(each), rows) for each in near}
    spread = usage.spread(users.values(), rows)
    chosen: dict[int, set[str]] = {}
    for place in best(
        scores[near] * [weights[each] for each in near] * spread * (spread > LEAST_SPREAD), len(near)
    ):
        concept, words = near[place], usage.words(near[place])
        # A narrower phrase that moved nearly as much is news of its own.
        kin = [
            other
            for other, others in chosen.items()
            if words & others and not (words > others and 2 * scores[concept] > scores[other])
        ]
        if all(2 * np.isin(users[concept], users[other]).sum() <= len(users[concept]) for other in kin):
            chosen[concept] = words
        if len(chosen) == count:
            break
    return list(chosen)


def _main_tasks(usage: Usage, rows: Values, count: int) -> list[int]:
    """One word, such as "classification", is a family of tasks, and so counts for less."""
    titles = usage.tally(rows).titles
    scores = titles * (titles > 2) * usage.subjecthood
    for each in best(scores, SHORTLIST + 5 * count):
        scores[each] /= 1 if len(usage.words(each)) > 1 else 10
    return _distinct(usage, scores, rows, count, lambda each: usage.kind(each) == "task")


def _replacement(
    usage: Usage, task: int, earlier: Period, recent: Period, old: int | None = None
) -> list[Replacement]:
    """The method that lost the most of a task's papers, unless `old` is given, and the one that gained the most."""
    within = Drift(usage, usage.users(task), earlier, recent, IN_TASK)

    def is_method(concept: int) -> bool:
        is_common = max(within.before[concept], within.after[concept]) >= PARADIGM
        return usage.kind(concept) == "method" or (is_common and usage.words(concept) > usage.words(task))

    lost = within.moved(-1, 1, is_method) if old is None else [old] * bool(within.scores[old] < 0)
    pair = within.changes(lost + within.moved(1, 1, is_method)) if lost else []
    if len(pair) < 2:
        return []
    return [Replacement(usage.named([task])[0], within.earlier, within.recent, *pair)]


def _replacements_around(usage: Usage, concept: int, peak: int | None, drift: Drift) -> list[Replacement]:
    """For a task, how its methods changed. For anything else, what its tasks use now, against its heyday."""
    if usage.kind(concept) == "task":
        return _replacement(usage, concept, drift.earlier, drift.recent)
    if peak is None or peak >= drift.recent.first:
        return []
    heyday = Period(peak - RECENT_YEARS, min(peak + RECENT_YEARS, drift.recent.first - 1), 0)
    tasks = _main_tasks(usage, usage.within(usage.users(concept), heyday), TASKS)
    return [each for task in tasks for each in _replacement(usage, task, heyday, drift.recent, concept)]


def _history(usage: Usage, concept: int) -> History:
    users, years = usage.users(concept), usage.papers.years
    size = int(years[usage.rows].max(initial=0)) + 1
    papers = np.bincount(years[usage.rows], minlength=size)
    bare = np.bincount(years[usage.rows], usage.is_bare[usage.rows], size)
    uses = np.bincount(years[users], minlength=size)
    exposure = papers - bare * (1 - title_rate(usage.tally(users))[concept])
    fewest = min(FEWEST_A_YEAR, np.median(papers[papers > 0]) / 2) if len(usage.rows) else 1
    shares = [
        YearShare(int(year), round(min(float(uses[year] / exposure[year]), 1), 5), int(uses[year]))
        for year in np.flatnonzero(papers >= fewest)
    ]
    # The share that a year surely had, so that two papers of a thin year make no peak.
    peak = max(shares, key=lambda each: each.share * (1 - (each.documents + 1) ** -0.5), default=None)
    [named], year = usage.named([concept]), peak.year if peak and peak.documents else None
    return History(named.id, named.name, year, shares, _neighbours(usage, concept, users))


def _neighbours(usage: Usage, concept: int, users: Values) -> list[Company]:
    """Its papers are cut into eras of about equal size."""
    if not len(users):
        return []
    years, eras = usage.papers.years[users], min(ERAS, max(len(users) // 10, 1))
    ends = np.unique(np.quantile(years, np.arange(1, eras + 1) / eras, method="lower"))
    own_words, found = usage.words(concept), []
    for first, last in zip((years.min(), *(ends[:-1] + 1)), ends, strict=True):
        period = usage.period(users, first, last)
        own = usage.within(users, period)
        others = np.setdiff1d(usage.within(usage.rows, period), own, assume_unique=True)
        scores = _contrast(usage, usage.tally(others), usage.tally(own))
        for each in best(scores, SHORTLIST + 5 * NEIGHBOURS):
            # A part of its name, or a name that holds it, is always beside it.
            words = usage.words(each)
            scores[each] *= not (words <= own_words or own_words <= words)
        near = _distinct(usage, scores, own, NEIGHBOURS)
        found.append(Company(period, usage.named(near)))
    return found
