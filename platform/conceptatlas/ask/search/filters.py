"""Which papers a search may return."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.people import slug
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


def _topics(snapshot: Snapshot) -> tuple[list[dict[str, str]], Mask]:
    """The topics, and which rows of the mixtures are large enough."""
    documents, weights = (snapshot.corpus.array("mixtures", column) for column in ("document", "weight"))
    largest = np.zeros(snapshot.corpus.summary["documents"])
    np.maximum.at(largest, documents, weights)
    large = weights >= np.minimum(largest[documents], LEAST_TOPIC_SHARE)
    return snapshot.artifacts["topics"].table("topics", ["id", "name"]).to_pylist(), large


def _on_topic(snapshot: Snapshot, name: str) -> Mask:
    topics, large = snapshot.load(_topics)
    named = np.array([slug(name) in (topic["id"], slug(topic["name"])) for topic in topics], bool)
    if not named.any():
        near = _near(name, [topic["name"] for topic in topics])
        raise NotFoundError(f"The atlas has no topic {name!r}; `conceptatlas topics` lists them.", near)
    covers = large & named[snapshot.corpus.array("mixtures", "topic")]
    return _marked(snapshot, snapshot.corpus.array("mixtures", "document")[covers])


def _marked(snapshot: Snapshot, documents: NDArray[np.int32]) -> Mask:
    return np.bincount(documents, minlength=snapshot.corpus.summary["documents"]) > 0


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
