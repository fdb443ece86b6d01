"""What is known of each paper whatever the subject, from the papers up to some year and no later ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.papers.timeline import UNDATED, Timeline
from conceptatlas_ml.retrieval.postings import Lists, Postings
from conceptatlas_ml.retrieval.segments import WithKeys, WithMembers, with_rows

Values = NDArray[Any]
Signals = dict[str, Values]

# The years before and after a paper in which the use of its terms is compared.
WINDOW = 5
# A group's mean is drawn towards the average as if it had this many more papers, all average.
SMOOTHING = 10
_USES_AT_ONCE = 2**20

_ONE_EACH = ("years", "roles", "venues", "volumes", "languages", "pages", "title_lengths", "citation_counts")
_PLAIN = (*_ONE_EACH, "citing", "cited", "named_by", "named")
_LISTS = ("authors", "topics", "by_document", "by_concept")


@dataclass(frozen=True)
class Papers:
    """A column for each fact. Venues, volumes and languages are numbered from 1, with 0 for none."""

    years: Values
    roles: Values
    venues: Values
    volumes: Values
    languages: Values
    pages: Values
    title_lengths: Values
    # As the paper's source counted them, on the day of the export.
    citation_counts: Values
    # The two ends of each citation; and of each that stands in a text, as "(Luong et al., 2015)".
    citing: Values
    cited: Values
    named_by: Values
    named: Values
    authors: Lists
    topics: Lists
    # How far each paper is about each concept, and the same by concept.
    by_document: Lists
    by_concept: Lists
    uses: Timeline

    def visible(self, last: int) -> Values:
        """Marks the papers up to a year. A notice is no paper, and a lesson is no research."""
        return np.asarray((self.years <= last) & (self.roles < Role.NOTICE))

    def with_segment(self, rows: Values, segment: "Papers") -> "Papers":
        """The segment's papers take these rows. Citations stay as they are."""
        held, old = len(self.years), rows[rows < len(self.years)]
        owners, concepts, _ = self.by_document.entries(old)
        former = Timeline.of(concepts, self.years[old][owners])
        columns: dict[str, Any] = {
            name: with_rows(getattr(self, name), rows, getattr(segment, name)) for name in _ONE_EACH
        }
        for name in ("authors", "topics", "by_document"):
            columns[name] = WithKeys(getattr(self, name), rows, getattr(segment, name))
        by_concept = WithMembers(self.by_concept, rows, segment.by_concept, held)
        uses = self.uses.plus(segment.uses)
        return replace(
            self, **columns, by_concept=by_concept, uses=uses.plus(former, -1) if len(old) else uses
        )

    @classmethod
    def load(cls, array: Callable[[str], Values]) -> "Papers":
        columns: dict[str, Any] = {name: array(name) for name in _PLAIN}
        columns |= {name: Postings.load(array, name) for name in _LISTS}
        return cls(**columns, uses=Timeline(array("uses_keys"), array("uses_totals")))

    def arrays(self) -> dict[str, Values]:
        arrays = {name: getattr(self, name) for name in _PLAIN}
        for name in _LISTS:
            arrays |= getattr(self, name).arrays(name)
        return arrays | {"uses_keys": self.uses.keys, "uses_totals": self.uses.totals}


def standing(papers: Papers, visible: Values, last: int) -> Signals:
    """`visible` marks the papers that count as evidence; none is later than the year `last`."""
    size, dated = len(visible), papers.years[visible & (papers.years != UNDATED)]
    # The newest year, but for the few papers whose year is mistyped.
    now = int(np.quantile(dated, 0.998, method="higher")) if len(dated) else 0
    years = np.minimum(papers.years, now)

    def mean_by(groups: Values, values: Values, fallback: Values | float = 0.0) -> Values:
        totals, sizes = np.bincount(groups, values * visible)[groups], np.bincount(groups, visible)[groups]
        return np.where(groups > 0, (totals + SMOOTHING * fallback) / (sizes + SMOOTHING), fallback)

    def above_its_year(values: Values) -> Values:
        return np.asarray(values - mean_by(years, values, (values * visible).sum() / max(visible.sum(), 1)))

    def later(weights: Values) -> Values:
        by_year = np.bincount(years, weights * visible)
        return np.asarray((by_year.sum() - np.cumsum(by_year) + by_year / 4)[years])

    citing, targets = papers.citing[visible[papers.citing]], papers.cited[visible[papers.citing]]
    cited = np.bincount(targets, minlength=size)
    named = np.log1p(np.bincount(papers.named, visible[papers.named_by], size))
    counted = above_its_year(np.log1p(np.maximum(cited, papers.citation_counts)))
    counted /= max(float(np.sqrt((counted**2 * visible).sum() / max(visible.sum(), 1))), 0.5)
    # No citations means "unknown" where the papers that could cite it have no references.
    could_cite = later(np.bincount(citing, minlength=size) > 0)
    lately = np.minimum(years[citing] - np.quantile(np.append(years[citing], 0), 0.97), 0)
    uptake = _uptake(papers, years, last)
    pages = np.log(np.clip(papers.pages, 1, 40))
    usual_pages = np.median(pages[papers.pages > 0]) if papers.pages.any() else 0
    signals = uptake | {
        "age": np.log1p(now - years),
        "newest": years == now,
        "cited": np.log1p(cited),
        "cited_lately": np.log1p(np.bincount(targets, np.exp(lately * 4 / WINDOW), size)),
        "counted": counted,
        "named": named,
        "coverage": could_cite / (later(np.ones(size)) + 1),
        "pages": (pages - usual_pages) * (papers.pages > 0),
        **_own_signals(papers),
    }

    paper, author, _ = papers.authors.entries(np.arange(size))
    team = np.maximum(papers.authors.sizes(np.arange(size)), 1)

    def of_other_papers(values: Values) -> Values:
        own = (values * visible)[paper]
        return np.asarray(np.bincount(author, own)[author] - own)

    def team_mean(values: Values) -> Values:
        return np.asarray(np.bincount(paper, values, size) / team)

    others = of_other_papers(np.ones(size))
    impact = uptake["title_uptake"] + uptake["text_uptake"] + 3 * named
    fame, most = np.log1p(np.maximum(of_other_papers(impact), 0)), np.zeros(size)
    np.maximum.at(most, paper, fame)
    authors = above_its_year((most + team_mean(fame)) / 2)
    venue = mean_by(papers.volumes, authors, mean_by(papers.venues, authors))
    signals |= {
        "team": above_its_year(np.log(team)),
        "output": above_its_year(team_mean(np.log1p(others))),
        "authors": authors,
        "series": mean_by(papers.venues, authors),
        "venue": venue,
        "venue_impact": mean_by(
            papers.volumes, above_its_year(impact), mean_by(papers.venues, above_its_year(impact))
        ),
        "venue_cited": mean_by(papers.volumes, counted, mean_by(papers.venues, counted)),
    }
    for name, values in {"record": above_its_year(impact), "record_cited": counted, "company": venue}.items():
        signals[name] = above_its_year(team_mean(of_other_papers(values) / (others + SMOOTHING / 3)))
    return {name: values.astype(np.float32) for name, values in signals.items()}


def with_newcomers(papers: Papers, signals: Signals) -> Signals:
    """For the papers past the end of the signals too. Each stands as is usual in the nearest year that has some."""
    held = len(signals["age"])
    years, year = np.unique(papers.years[:held], return_inverse=True)
    nearest = np.abs(papers.years[held:, None].astype(int) - years).argmin(axis=1)
    peers = np.flatnonzero(np.isin(year, nearest))
    sizes, own = np.bincount(year[peers])[nearest], _own_signals(papers)

    def usual(name: str) -> Values:
        return np.asarray(np.bincount(year[peers], signals[name][peers])[nearest] / sizes)

    return {
        name: (own[name] if name in own else np.append(values, usual(name))).astype(np.float32)
        for name, values in signals.items()
    }


def _own_signals(papers: Papers) -> Signals:
    roles = {role.label: papers.roles == role for role in Role if Role.METHOD < role < Role.NOTICE}
    return {"title_length": np.log(np.clip(papers.title_lengths, 15, 200) / 70), **roles}


def _uptake(papers: Papers, years: Values, last: int) -> Signals:
    """Whether a paper was ahead of its time: how many papers soon used its new terms, and how its terms grew."""
    size, users = len(years), papers.by_concept
    concept, year = papers.uses.subjects_and_years()
    start, end = np.maximum(year - WINDOW, 0), np.minimum(year + WINDOW, min(last, UNDATED - 1))
    before, after = papers.uses.count(concept, start, year), papers.uses.count(concept, year + 1, end)
    so_far = papers.uses.count(concept, last=year)
    uses = np.bincount(year, np.diff(papers.uses.totals), UNDATED + 1)
    in_all = np.concatenate([[0], np.cumsum(uses)])
    all_before, all_after = (
        in_all[year + 1] - in_all[start],
        np.maximum(in_all[end + 1] - in_all[year + 1], 0),
    )
    expected = (before + after) * all_after / (all_before + all_after)
    growth = np.log((after + 1) / (expected + 1) * (before + after - expected + 1) / (before + 1))
    # The papers that had a term by then share the credit for those that took it up.
    credit = after / so_far * after / (after + so_far)
    # For titles and for texts: each paper's credit, its terms' growth, and their number.
    totals = np.zeros((2, 3, size))
    for concepts in np.array_split(np.arange(len(users)), papers.uses.totals[-1] // _USES_AT_ONCE + 1):
        owners, paper, about = users.entries(concepts)
        titled = about > IN_TITLE
        cell = papers.uses.place_of(concepts[owners], papers.years[paper])
        for own, chosen in zip(totals, (titled, ~titled), strict=True):
            own += [np.bincount(paper, chosen * each, size) for each in (credit[cell], growth[cell], 1)]
    signals: Signals = {}
    for place, (credited, grown, terms) in zip(("title", "text"), totals, strict=True):
        signals |= {f"{place}_uptake": np.log1p(credited), f"{place}_trend": grown / (terms + 2)}
    return signals
