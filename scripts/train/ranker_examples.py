"""Training lists for the ranker, made from citations: a question, asked in some year, and what was then cited."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.reading_lists.ranking import match_of, signals_for
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.reading.standing import Signals, Values, standing
from conceptatlas_ml.retrieval.postings import best

KINDS = ("title", "keywords", "concept", "pair", "title", "pair")
# What the atlas knows of citations when the question is asked.
STATES = ("all", "stale", "few", "counts", "none", "plain")
# A subject's canon is read off its papers of up to so many years after the question.
HINDSIGHT = 3
# A paper is worth more the more of its citations come from the subject: a toolkit is cited by every subject.
SPECIFICITY = 0.6
# Between a count of citations (0), which favours the old, and their rate (1).
AGE_DISCOUNT = 0.6


@dataclass(frozen=True)
class Example:
    kind: str
    state: str
    signals: Signals
    # For each candidate.
    worth: Values


class Teacher:
    """Asks questions that the citations of an atlas can answer."""

    def __init__(self, cited: Library, plain: Library, seed: int) -> None:
        self.cited, self.plain, self.papers = cited, plain, cited.papers
        self.random = np.random.default_rng(seed)
        ids = cited.snapshot.corpus.column("documents", "id").to_pylist()
        rows = {identifier: row for row, identifier in enumerate(ids)}
        self.rows_of_plain = np.array(
            [rows.get(each, 0) for each in plain.snapshot.corpus.column("documents", "id").to_pylist()]
        )
        self.references = np.bincount(self.papers.citing, minlength=len(ids))

    def examples(self, year: int, state: str, count: int) -> Iterator[Example]:
        library = self.plain if state == "plain" else self.cited
        evidence = self._evidence(library, year, state)
        asking = np.flatnonzero((self.papers.years == year + 1) & (self.references >= 5))
        for number, paper in enumerate(self.random.permutation(asking)[:count]):
            kind = KINDS[number % len(KINDS)]
            text, worth = self._question(kind, int(paper), year)
            concept = library.snapshot.names.find_concept(text) if text else None
            if not text or not worth.any():
                continue
            query = library.engine.parse(text if concept is None else library.words(concept))
            # An atlas may have no text vectors.
            query = replace(query, vector=None) if self.random.random() < 0.15 else query
            match = match_of(library, evidence, query, concept)
            if match.search.any():
                rows, signals = signals_for(library, evidence, match)
                own = self.rows_of_plain[rows] if state == "plain" else rows
                compact = {name: values.astype(np.float16) for name, values in signals.items()}
                yield Example(kind, state, compact, worth[own])

    def _evidence(self, library: Library, year: int, state: str) -> Evidence:
        papers, visible = library.papers, library.papers.visible(year)
        counts = np.bincount(papers.cited, visible[papers.citing], len(visible))
        shown = {
            "all": visible,
            "stale": papers.years <= year - self.random.integers(1, 7),
            "few": self.random.random(len(visible)) < self.random.uniform(0.03, 0.4),
        }.get(state, np.zeros(len(visible), bool))[papers.citing]
        if state == "none":
            # Outside works are in the atlas because they were cited, which would give the answer away.
            visible &= np.isin(np.arange(len(visible)), self.rows_of_plain)
        papers = replace(
            papers,
            citing=papers.citing[shown],
            cited=papers.cited[shown],
            citation_counts=counts * (state == "counts"),
        )
        return Evidence(papers, visible, standing(papers, visible, year))

    def _question(self, kind: str, paper: int, year: int) -> tuple[str, Values]:
        papers = self.papers
        concepts, about = papers.by_document.of(paper)
        sizes = papers.by_concept.sizes(concepts)
        termhood = self.cited.snapshot.corpus.array("concepts", "termhood")[concepts]
        is_term = (sizes >= 20) & (termhood > 0.5)
        subject = np.zeros(len(papers.years))
        if kind in ("title", "keywords"):
            subject[paper] = 1
            named = concepts[
                best(about * is_term * np.log(len(subject) / sizes), int(self.random.integers(2, 6)))
            ]
            text = (
                facts.named_rows(self.cited.snapshot, "document", [paper])[0][1]
                if kind == "title"
                else self._names(named, ", ")
            )
            near = self.cited.engine.index.rank(self.cited.engine.like(paper)).scores
            kindred = np.isin(np.arange(len(subject)), best(near * (self.references > 0), 200))
            return text, self._cited_by(subject, year) * self._specificity(kindred, year) ** (SPECIFICITY / 2)
        named = concepts[best(is_term * (about > IN_TITLE) * self.random.random(len(about)), 1)]
        if kind == "pair":
            words = set(self._names(named, " ").split())
            apart = [
                words.isdisjoint(name.split())
                for _, name in facts.named_rows(self.cited.snapshot, "concept", concepts)
            ]
            named = np.append(named, concepts[best(is_term * about * apart * np.log(sizes), 1)])
        if len(named) < (1 if kind == "concept" else 2):
            return "", subject
        each = np.array([papers.by_concept.total(np.array([one]), np.ones(1), len(subject)) for one in named])
        subject = each.min(axis=0) * (self.references > 0) * (papers.years <= year + HINDSIGHT)
        if (subject > 0).sum() < 10:
            return "", subject
        years = np.minimum(papers.years, year + HINDSIGHT + 1)
        by_year = np.bincount(years, subject)
        later = (by_year.sum() - np.cumsum(by_year) + by_year / 4)[years]
        worth = self._cited_by(subject, year) / (later + by_year.sum() / 20 + 1) ** AGE_DISCOUNT
        return self._names(named, " "), worth * self._specificity(each.min(axis=0) > 0, year) ** SPECIFICITY

    def _cited_by(self, weights: Values, year: int) -> Values:
        return np.bincount(
            self.papers.cited, weights[self.papers.citing], len(weights)
        ) * self.papers.visible(year)

    def _specificity(self, subject: Values, year: int) -> Values:
        in_time = self.papers.years <= year + HINDSIGHT
        return np.asarray(
            (self._cited_by(subject * in_time, year) + 0.5) / (self._cited_by(in_time, year) + 5)
        )

    def _names(self, concepts: Values, between: str) -> str:
        return between.join(name for _, name in facts.named_rows(self.cited.snapshot, "concept", concepts))
