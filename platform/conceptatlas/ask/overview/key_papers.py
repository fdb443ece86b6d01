"""The papers that matter most among some, by the ranker of reading lists."""

from dataclasses import replace

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.browse.topics import find_topic, topic_concepts
from conceptatlas.ask.reading_lists.assembly import assemble
from conceptatlas.ask.reading_lists.drafts import Draft, Shelf
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.ranking import Ranked, signals_for
from conceptatlas.ask.reading_lists.request import LEVELS
from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.ask.reading_lists.shape import subject_papers
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.papers.role_names import OVERVIEWS, Role
from conceptatlas_ml.reading.ranker import shipped_ranker
from conceptatlas_ml.reading.signals import Match
from conceptatlas_ml.reading.standing import Papers, Values
from conceptatlas_ml.retrieval.postings import best

_TIMELESS = replace(LEVELS["intermediate"], frontier=0)
# What a survey's score loses once a third of the list are surveys, which show none of the work itself.
FURTHER_SURVEY = 3
# So many of its best phrases say what a topic is called.
NAMING = 3


def key_rows(library: Library, weights: Values, size: int, shelf: Shelf | None = None) -> list[int]:
    """The best first. `weights` say how far each belongs, and one with none is never chosen.

    Lessons stand in where no paper belongs.
    """
    evidence, shelf = library.evidence(None), shelf or Shelf(library, None, [])
    if not (own := weights * evidence.visible).any():
        return list(best(weights * shelf.allowed, size).tolist())
    near = np.sqrt(own / own.max())
    match = Match(near, near, np.sign(near), near, near, vector=None, terms=2, is_concept=True)
    rows, signals = signals_for(library, evidence, match)
    # The ranker is for a query's reader. A key paper must also be squarely among these, and be cited.
    cited = np.maximum(signals["broad_vote"], np.log1p(library.papers.citation_counts[rows]) / 2)
    scores = shipped_ranker().scores(signals) + 2 * near[rows] + cited
    surveys = np.flatnonzero(np.isin(library.papers.roles[rows], OVERVIEWS))
    scores[surveys[np.argsort(-scores[surveys], kind="stable")[(size + 2) // 3 :]]] -= FURTHER_SURVEY
    no_themes = np.zeros((len(rows), 0))
    ranked = Ranked(rows, scores, near[rows], near[rows] > 0, rows[:0], no_themes, near > 0)
    return subject_papers(library, evidence, shelf, ranked, _TIMELESS, size)


def entries(library: Library, members: Values, picks: dict[int, str]) -> list[Entry]:
    """`picks` are rows, each with its reason if that is not its standing among the `members`."""
    picks = {
        row: why or "A lesson." * int(library.papers.roles[row] == Role.LESSON) for row, why in picks.items()
    }
    # Any other kind of step would be searched for the works that it lacks.
    drafts = [Draft("", None, "start", "", picks)]
    return list(assemble(library, library.evidence(None), members, "", drafts, []).entries) if picks else []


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
    library, topic = snapshot.load(Library), find_topic(snapshot, identifier).id
    is_it = np.array([each == topic for each in snapshot.topic_ids] + [False])
    weights, is_main = typicality(library, topic, is_it), is_it[main_topics(library.papers)]
    return key_papers(library, weights * is_main if is_main.any() else weights, size)


def typicality(library: Library, leader: str, topic_weights: Values) -> Values:
    """Each paper's share of some topics, the more if it is about what their leader is named for.

    A large share of a bare title says little.
    """
    snapshot, (paper, topic, share) = library.snapshot, _mixtures(library.papers)
    has_text = snapshot.corpus.array("documents", "length") > 0
    phrases, about = topic_concepts(snapshot, leader)[:NAMING], np.zeros(len(has_text))
    for phrase in phrases:
        if (concept := snapshot.corpus.row_of("concepts", phrase.id)) is not None:
            users, degrees = library.papers.by_concept.of(concept)
            about[users] = np.maximum(about[users], degrees * np.sqrt(phrase.weight / phrases[0].weight))
    shares = np.bincount(paper, share * topic_weights[topic], len(has_text))
    return np.asarray(shares * np.where(has_text, 1, 0.5) * (0.3 + about))


def main_topics(papers: Papers) -> Values:
    """For each paper, the number of the topic that has the largest share of it, or -1."""
    paper, topic, share = _mixtures(papers)
    rising, main = np.argsort(share, kind="stable"), np.full(len(papers.years), -1)
    # Of the values given to one place, the last stays.
    main[paper[rising]] = topic[rising]
    return main


def _mixtures(papers: Papers) -> tuple[Values, Values, Values]:
    return papers.topics.entries(np.arange(len(papers.years)))
