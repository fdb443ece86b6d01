"""Which papers a search may return."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.people import slug
from conceptatlas.ask import facts
from conceptatlas.ask.search.kinds import using
from conceptatlas.ask.search.people import Families, name_words, papers_of
from conceptatlas.errors import InputError, NotFoundError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import Mask

# A paper counts as on a topic that makes up this share of it, and always as on its largest topic.
LEAST_TOPIC_SHARE = 0.2


@dataclass(frozen=True)
class Filters:
    until: int | None = None
    since: int | None = None
    venue: str | None = None
    author: str | None = None
    topic: str | None = None
    # Each names a concept.
    task: str | None = None
    method: str | None = None
    data: str | None = None
    metric: str | None = None

    def allowed(self, snapshot: Snapshot) -> Mask:
        allowed = np.ones(snapshot.corpus.summary["documents"], bool)
        if self.since is not None or self.until is not None:
            allowed &= _in_years(snapshot, self.since, self.until)
        concepts = [(name, using) for name in (self.task, self.method, self.data, self.metric)]
        for name, papers in [
            (self.venue, _in_venue),
            (self.author, _by_author),
            (self.topic, _on_topic),
            *concepts,
        ]:
            if name is not None:
                allowed &= papers(snapshot, name)
        return allowed


def publication_years(snapshot: Snapshot) -> NDArray[np.float64]:
    return snapshot.corpus.array("documents", "year").astype(np.float64)


def _in_years(snapshot: Snapshot, since: int | None, until: int | None) -> Mask:
    """A paper with no year is not known to lie within them, so it is left out."""
    for year in (since, until):
        if year is not None and not (isinstance(year, int | np.integer) and -9999 <= year <= 9999):
            raise InputError(f"{year!r} is not a year such as 2020.")
    first, last = -np.inf if since is None else since, np.inf if until is None else until
    if first > last:
        raise InputError(f"No year lies from {since} until {until}. Swap the two.")
    years = snapshot.load(publication_years)
    return (years >= first) & (years <= last)


def _venues(snapshot: Snapshot) -> tuple[list[str], NDArray[np.str_], NDArray[np.int32]]:
    encoded = snapshot.corpus.column("documents", "venue").dictionary_encode()
    names = encoded.dictionary.to_pylist()
    return names, np.array([slug(name) for name in names]), encoded.indices.to_numpy()


def _in_venue(snapshot: Snapshot, name: str) -> Mask:
    names, ids, of_document = snapshot.load(_venues)
    named: Mask = ids == slug(name)
    if not named.any():
        raise NotFoundError(f"The atlas has no venue {name!r}.", _near(name, names))
    return named[of_document]


def _by_author(snapshot: Snapshot, name: str) -> Mask:
    """An id means one person, and a name all who bear it."""
    corpus, words = snapshot.corpus, name_words(name)
    bearers = Families(snapshot, words).called(words)
    row = corpus.row_of("authors", name)
    # One word is a family name, even if it is also the id of someone who has no other.
    if row is not None and (len(words) > 1 or not bearers):
        bearers = [row]
    if not bearers:
        near = _near(name, corpus.column("authors", "name").to_pylist())
        raise NotFoundError(f"The atlas has no author {name!r}.", near)
    return papers_of(snapshot, bearers)


def _largest_shares(snapshot: Snapshot) -> NDArray[np.float64]:
    largest = np.zeros(snapshot.corpus.summary["documents"])
    np.maximum.at(largest, *(snapshot.corpus.array("mixtures", column) for column in ("document", "weight")))
    return largest


def _on_topic(snapshot: Snapshot, name: str) -> Mask:
    topics = {row["id"]: str(row["name"]) for row in snapshot.rows("topic_parents")}
    named = [each for each, own in topics.items() if slug(name) in (each, slug(own))]
    if not named:
        near = _near(name, list(topics.values()))
        raise NotFoundError(f"The atlas has no topic {name!r}; `conceptatlas topics` lists them.", near)
    largest = snapshot.load(_largest_shares)
    covers = np.zeros(len(largest), bool)
    for rows, shares in (facts.topic_shares(snapshot, each) for each in named):
        covers[rows] |= shares >= np.minimum(largest[rows], LEAST_TOPIC_SHARE)
    return covers


def _near(typed: str, names: Sequence[str]) -> list[str]:
    from rapidfuzz import fuzz, process, utils

    matches = process.extract(
        typed[:200],
        names,
        scorer=fuzz.token_set_ratio,
        processor=utils.default_process,
        score_cutoff=70,
        limit=4,
    )
    return list(dict.fromkeys(match for match, _, _ in matches))
