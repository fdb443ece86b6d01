"""The papers that matter most among some, by the ranker of reading lists."""

from dataclasses import replace

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.assembly import assemble
from conceptatlas.ask.reading_lists.drafts import Draft, Shelf
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.ranking import Ranked, signals_for
from conceptatlas.ask.reading_lists.request import LEVELS
from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.ask.reading_lists.shape import subject_papers
from conceptatlas.errors import NotFoundError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.reading.ranker import shipped_ranker
from conceptatlas_ml.reading.signals import Match
from conceptatlas_ml.reading.standing import Papers, Values
from conceptatlas_ml.retrieval.postings import spans

_TIMELESS = replace(LEVELS["intermediate"], frontier=0)


def key_rows(library: Library, weights: Values, size: int, shelf: Shelf | None = None) -> list[int]:
    """The best first. `weights` say how far each paper belongs, and one with none is never chosen."""
    evidence, shelf = library.evidence(None), shelf or Shelf(library, None, [])
    weights = weights * evidence.visible
    if not weights.any():
        return []
    near = np.sqrt(weights / weights.max())
    match = Match(near, near, np.sign(near), near, near, vector=None, terms=2, is_concept=True)
    rows, signals = signals_for(library, evidence, match)
    # The ranker is for a query's reader. A key paper must also be squarely among these, and cited by them.
    scores = shipped_ranker().scores(signals) + 2 * near[rows] + signals["broad_vote"] / 2
    no_themes = np.zeros((len(rows), 0))
    ranked = Ranked(rows, scores, near[rows], near[rows] > 0, rows[:0], no_themes, near > 0)
    return subject_papers(library, evidence, shelf, ranked, _TIMELESS, size)


def entries(library: Library, members: Values, picks: dict[int, str]) -> list[Entry]:
    """`picks` are rows, each with its reason if that is not its standing among the `members`."""
    # Any other kind of step would be searched for the works that it lacks.
    draft = Draft("", None, "start", "", picks)
    return list(assemble(library, library.evidence(None), members, "", [draft], []).entries)


def key_papers(library: Library, weights: Values, size: int) -> list[Entry]:
    return entries(library, weights > 0, dict.fromkeys(key_rows(library, weights, size), ""))


def of_concept(snapshot: Snapshot, name: str, size: int) -> list[Entry]:
    """The texts that teach or introduced it, and then the best of those whose maps hold it."""
    library, concept = snapshot.load(Library), snapshot.names.concept(name)
    corpus, shelf = snapshot.corpus, Shelf(library, None, [])
    weights, (users, about) = np.zeros(len(shelf.allowed)), library.papers.by_concept.of(concept)
    mapped = corpus.array("map_concepts", "document")[corpus.array("map_concepts", "concept") == concept]
    weights[users] = about * np.isin(users, mapped)
    [(identifier, name)] = facts.named_rows(snapshot, "concept", [concept])
    picks = dict(list(shelf.texts_for(identifier, name).items())[:size])
    shelf.take(picks)
    shelf.ban([identifier])
    picks |= dict.fromkeys(key_rows(library, weights, size - len(picks), shelf), "")
    return entries(library, weights > 0, picks)


def of_topic(snapshot: Snapshot, identifier: str, size: int) -> list[Entry]:
    """From the papers that are more on this topic than on any other, if it has such."""
    library, ids = snapshot.load(Library), topic_ids(snapshot)
    if identifier not in ids:
        raise NotFoundError(f"The atlas has no topic {identifier!r}. `conceptatlas topics` lists them.")
    topic, numbers = ids.index(identifier), np.arange(len(ids))
    weights, is_main = typicality(library, numbers == topic), main_groups(library.papers, numbers) == topic
    return key_papers(library, weights * is_main if is_main.any() else weights, size)


def topic_ids(snapshot: Snapshot) -> list[str]:
    """By the topics' numbers in the papers' mixtures."""
    return list(snapshot.artifacts["topics"].table("topics", ["id"])["id"].to_pylist())


def typicality(library: Library, topic_weights: Values) -> Values:
    """Each paper's share of some topics. A large share of a bare title says little."""
    paper, topic, share = _mixtures(library.papers)
    has_text = library.snapshot.corpus.array("documents", "length") > 0
    return np.bincount(paper, share * topic_weights[topic], len(has_text)) * np.where(has_text, 1, 0.5)


def main_groups(papers: Papers, group_of_topic: Values) -> Values:
    """For each paper, the group of topics that has the largest share of it, or -1."""
    paper, topic, share = _mixtures(papers)
    width, main = len(group_of_topic) or 1, np.full(len(papers.years), -1)
    cells, place = np.unique(paper * width + group_of_topic[topic], return_inverse=True)
    rising = cells[np.argsort(np.bincount(place, share), kind="stable")]
    # Of the values given to one place, the last stays.
    main[rising // width] = rising % width
    return main


def _mixtures(papers: Papers) -> tuple[Values, Values, Values]:
    places, paper = spans(papers.topics.starts, np.arange(len(papers.years)))
    return paper, papers.topics.members[places], papers.topics.weights[places]
