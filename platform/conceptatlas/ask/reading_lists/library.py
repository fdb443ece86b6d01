"""The arrays that reading lists are scored from, and what was known of each paper by a given year."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas.errors import ServiceError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.reading.aboutness import IN_TITLE
from conceptatlas_ml.reading.importance import Community, importance, influence
from conceptatlas_ml.reading.introductions import Claims, Uptake, uptake_of
from conceptatlas_ml.reading.role_names import Role
from conceptatlas_ml.reading.timeline import UNDATED, Timeline, last_year
from conceptatlas_ml.reading.trend import TREND_YEARS
from conceptatlas_ml.retrieval.postings import Postings

Values = NDArray[Any]


@dataclass(frozen=True)
class Evidence:
    """Nothing in it depends on a paper later than the year `until`."""

    until: int | None
    # The year of the newest visible papers, but for the few whose year is mistyped.
    now: int
    visible: Values
    uptake: Uptake
    # Citations from the atlas's own papers, and those that a paper's source reported.
    cited_here: Values
    cited_anywhere: Values
    # Papers whose text gives its authors and year.
    named: Values
    importance: Values


class Library:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.corpus = snapshot.corpus
        self._array = array = snapshot.artifacts["papers"].array
        self.years, self.roles = array("years"), array("roles")
        # How far each paper is about each concept.
        self.by_document = Postings.load(array, "by_document")
        self.by_concept = Postings.load(array, "by_concept")
        self.topics = Postings.load(array, "topics")
        self.authors = Postings.load(array, "authors")
        self.languages, self.outlines = array("languages"), array("outlines")
        self.citing, self.cited = array("citing"), array("cited")
        self.claims = Claims(*(array(f"claims_{field.name}") for field in fields(Claims)))
        self.evidence = lru_cache(maxsize=4)(self._evidence)

    def __len__(self) -> int:
        return len(self.years)

    @cached_property
    def levels(self) -> Values:
        return self._relations("document_levels", "level")

    @cached_property
    def titles_with(self) -> Values:
        """For each concept, the number of titles that hold it."""
        titled = self.by_document.members[self.by_document.weights > IN_TITLE]
        return np.bincount(titled, minlength=len(self.by_concept))

    def similar_concepts(self, concept: int) -> dict[int, float]:
        source, target, weight = self._similar_to
        return dict(zip(target[source == concept].tolist(), weight[source == concept].tolist(), strict=True))

    @cached_property
    def _similar_to(self) -> list[Values]:
        return [self._relations("similar_to", column) for column in ("source", "target", "weight")]

    def narrower_concepts(self, concept: int) -> Values:
        source, target = self._narrower_than
        return np.asarray(source[target == concept])

    @cached_property
    def _narrower_than(self) -> list[Values]:
        return [self._relations("narrower_than", column) for column in ("source", "target")]

    def _relations(self, table: str, column: str) -> Values:
        values = self.snapshot.artifacts["concept_relations"].table(table, [column])[column]
        # `to_numpy` would import pandas, which takes longer than the whole list.
        return np.from_dlpack(values.chunk(0)) if len(values) else np.zeros(0, int)

    def text(self, table: str, column: str, row: int) -> str:
        return str(self.corpus.column(table, column)[int(row)].as_py() or "")

    def titles(self, rows: Values) -> list[str]:
        return [self.text("documents", "title", row) for row in rows]

    def termhood(self, concept: int) -> float:
        return float(self.corpus.column("concepts", "termhood")[int(concept)].as_py() or 0)

    def titled(self, concept: int) -> Values:
        """The papers that have the concept in their title."""
        documents, about = self.by_concept.of(concept)
        return documents[about > IN_TITLE]

    def concept_row(self, concept_id: str) -> int:
        row = self.corpus.row_of("concepts", concept_id)
        if row is None:
            raise out_of_date(f"has a concept {concept_id!r} that the atlas lacks")
        return row

    def about(self, concept: int) -> Values:
        """For every paper, how far it is about the concept."""
        documents, weights = self.by_concept.of(concept)
        about = np.zeros(len(self), np.float32)
        about[documents] = weights
        return about

    def introducer(self, concept: int, evidence: Evidence) -> int | None:
        first, stop = np.searchsorted(self.claims.concept, [concept, concept + 1])
        found = np.flatnonzero(evidence.uptake.introduced[first:stop])
        return int(self.claims.document[first + found[0]]) if len(found) else None

    def introduced_by(self, papers: Sequence[int] | Values, evidence: Evidence) -> Values:
        """The concepts that these papers introduced."""
        return self.claims.concept[np.isin(self.claims.document, papers) & (evidence.uptake.introduced > 0)]

    def citations_among(self, rows: list[int]) -> set[tuple[int, int]]:
        """As pairs of the citing and the cited."""
        citing, cited = self.citing, self.cited
        among = np.isin(citing, rows) & np.isin(cited, rows)
        return set(zip(citing[among].tolist(), cited[among].tolist(), strict=True))

    def cited_by(self, weights: Values) -> Values:
        """For every paper, the sum of the weights of the papers that cite it."""
        return np.bincount(self.cited, weights[self.citing], len(self))

    def successors(self, paper: int, evidence: Evidence) -> Values:
        """Marks the other papers that are newer than a paper, cite it, or use a term that it introduced."""
        after = np.array((self.years > self.years[paper]) & (self.years != UNDATED))
        after[self.citing[self.cited == paper]] = True
        for concept in self.introduced_by([paper], evidence):
            after[self.by_concept.of(concept)[0]] = True
        after[paper] = False
        return after

    def in_time(self, until: int | None) -> Values:
        """An undated paper is not known to be later than any year, so it stays."""
        return np.asarray((self.years <= last_year(until)) | (self.years == UNDATED))

    def recommendable(self, until: int | None) -> Values:
        return np.asarray(self.in_time(until) & (self.roles != Role.NOTICE))

    def _evidence(self, until: int | None) -> Evidence:
        last, array, size = last_year(until), self._array, len(self)
        visible = self.years <= last
        dated = self.years[visible & (self.years != UNDATED)]
        now = int(np.quantile(dated, 0.998, method="higher")) if len(dated) else UNDATED
        uses, citing_uses = (
            Timeline(array(f"{name}_keys"), array(f"{name}_totals")) for name in ("uses", "citing")
        )
        uptake = uptake_of(self.claims, uses, citing_uses, last)

        citing, cited = self.citing, self.cited
        cited_here = np.bincount(cited[visible[citing]], minlength=size)
        named = np.bincount(array("named")[visible[array("named_by")]], minlength=size)
        # A source's count is of the day of the export, so it would let later years in.
        cited_anywhere = array("citation_counts") if until is None else np.zeros(size, np.int64)

        community = Community(
            np.repeat(np.arange(size), np.diff(self.authors.starts)),
            self.authors.members,
            self.years,
            array("venues"),
            array("volumes"),
            visible & (self.roles != Role.NOTICE),
        )
        citations = np.log1p(np.maximum(cited_here, cited_anywhere))
        introduced = np.bincount(self.claims.document, (uptake.introduced > 0) * uptake.later, size)
        signals = {
            # Half raw, since a landmark has earned its lead over recent work.
            "citations": (citations + community.above_its_year(citations)) / 2,
            # Only what the known citations do not already say.
            "named": np.log((named + 1) / (np.minimum(cited_here, named) + 1)),
            "introduced": np.log1p(introduced),
            "influence": influence(self.claims, uptake, size),
            "trend": array("trends")[np.clip(now - self.years, 0, TREND_YEARS), np.arange(size)],
            "minor": array("minor"),
            "wordy": np.log(np.clip(array("title_lengths"), 40, 200) / 40),
        }
        signals["trend"] = community.above_its_year(signals["trend"])
        signals |= community.standing(signals["influence"] + 3 * np.log1p(named))
        return Evidence(until, now, visible, uptake, cited_here, cited_anywhere, named, importance(signals))


def library_of(snapshot: Snapshot) -> Library:
    return snapshot.load(Library)


def out_of_date(symptom: str) -> ServiceError:
    return ServiceError(f"The graph {symptom}, so it is out of date. Run `conceptatlas publish`.")
