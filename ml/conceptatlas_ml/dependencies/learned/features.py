"""The statistics of a pair of concepts. Each means the same in any field.

In a pair, the source is the concept and the target is its supposed prerequisite.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Rows,
    Values,
    cells_at,
    distributions,
    largest_in_rows,
    row_products,
    share,
    unit_rows,
)
from conceptatlas_ml.dependencies.learned.books import Books
from conceptatlas_ml.dependencies.learned.contexts import Contexts
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.meetings import Meetings
from conceptatlas_ml.dependencies.learned.model import Described, Features
from conceptatlas_ml.dependencies.learned.traits import traits_of
from conceptatlas_ml.dependencies.learned.usage import Usage
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms
from conceptatlas_ml.phrases.meanings import shipped_meanings

_MAIN_TOPICS = 4


class Statistics:
    def __init__(self, usage: Usage, phrasing: Phrasing, books: Books) -> None:
        self.usage, self.phrasing, self.books = usage, phrasing, books
        self.wordforms = Wordforms(usage.ids)

    @cached_property
    def traits(self) -> Features:
        traits = traits_of(self.usage, self.phrasing, self.wordforms) | self.books.traits
        return {name: values.astype(np.float32) for name, values in traits.items()}

    def meanings(self, concepts: Rows) -> Values:
        return shipped_meanings().phrase_vectors([self.usage.ids[row] for row in concepts.tolist()])

    def described(self, pairs: Edges, contexts: Contexts | None = None) -> Described:
        """`contexts` must hold the pairs' concepts, and the terms that are closest to those."""
        usage, uses = self.usage, self.usage.uses
        concepts, source, target = pairs.compacted()
        if contexts is None:
            contexts = Contexts(usage, np.union1d(concepts, Contexts(usage, concepts).closest.indices))
        met = Meetings(pairs, uses.document, uses.concept, usage.concepts)
        ways = (pairs, met.source, met.target), (pairs.reversed(), met.target, met.source)
        one_way = [
            self._in_papers(way, met, ours, theirs)
            | self._in_words(way, met.total())
            | self.books.features(way)
            for way, ours, theirs in ways
        ]
        both_ways = Edges(np.append(source, target), np.append(target, source), np.zeros(2 * len(pairs)))
        for name, values in self._in_company(both_ways, concepts, contexts).items():
            one_way[0][name], one_way[1][name] = np.split(values.astype(np.float32), 2)
        profiles, lessons = unit_rows(contexts.profiles), np.unique(self.books.uses.document)
        meanings = self.meanings(concepts)
        mutual = {
            "names_alike": np.einsum("ij,ij->i", meanings[source], meanings[target]),
            "together": np.log1p(met.total()),
            "context": row_products(profiles, profiles, pairs),
            "same_head": self.wordforms.same_head(pairs),
            "lessons": np.full(
                len(pairs), np.isin(uses.document, lessons).sum() / max(len(uses.document), 1)
            ),
        }
        traits = {name: values[concepts] for name, values in self.traits.items()}
        return Described(source, target, one_way[0], one_way[1], mutual, traits, meanings)

    def _in_papers(self, pairs: Edges, met: Meetings, ours: Rows, theirs: Rows) -> Features:
        """`ours` and `theirs` are the uses of the source and of the target, wherever the two meet."""
        usage = self.usage
        room, focused = usage.focused_room[pairs.source], met.total(usage.focus[ours])
        rate = (focused + 0.2 * usage.chance[pairs.target]) / (room + 0.5)
        early_focus = usage.earliness * (usage.focus + 0.1)
        early, early_room = met.total(early_focus[ours]), usage.total(early_focus * usage.room)[pairs.source]
        # Chance is taken from the concept's own time, so that a fashion of those years is no prerequisite.
        concepts, source, target = pairs.compacted()
        chance = share(usage.by_era(np.ones(len(usage.focus)), concepts), usage.room_by_era).astype(
            np.float32
        )
        expected = np.einsum(
            "ij,ij->i", usage.by_era(usage.focus * usage.room, concepts)[source], chance[target]
        )
        # Here every era counts alike, however few its papers.
        course = share(chance, chance.sum(axis=1, keepdims=True)).astype(np.float32)

        return {
            "rate": np.log(rate + 0.003),
            "lift": np.log((focused + 0.1) / (expected + 0.1)),
            # A later application is missing from a concept's first papers, and a foundation is not.
            "early": np.log((early + 0.3 * rate + 0.05) / (rate * (early_room + 0.3) + 0.05)),
            "came_later": np.einsum("ij,ij->i", course[source], (course.cumsum(axis=1) - course / 2)[target]),
            "classics_use": np.sqrt(met.total(usage.renown[ours])),
            "its_place": (met.total(usage.place[theirs]) + 0.4) / (met.total() + 1),
        }

    def _in_words(self, pairs: Edges, together: Values) -> Features:
        inside = self.wordforms.place_within(pairs.source, pairs.target)
        features: Features = {
            "name_head": inside == 0,
            "name_modifier": inside > 0,
            "name_covered": self.wordforms.shared_stems(pairs.source, pairs.target)[1],
        }
        for name, joined in self.phrasing.joins.items():
            times = cells_at(joined.matrix(self.usage.concepts), pairs.source, pairs.target)
            features[f"joined_{name}"] = np.sqrt(times / (1 if name == "definition" else together + 2))
        return features

    def _in_company(self, pairs: Edges, concepts: Rows, contexts: Contexts) -> Features:
        """What the concept's topics, closest terms and references hold. `pairs` are numbered as `concepts`."""
        usage, wanted = self.usage, concepts[pairs.target]
        about = usage.matrix(usage.focus, concepts)
        topics = distributions(csr_array(about @ usage.mixtures))
        main = largest_in_rows(topics, _MAIN_TOPICS)[pairs.source].tocoo()
        covered = main.data * np.sqrt(topics.astype(np.float32).toarray())[pairs.target[main.row], main.col]
        profiles = unit_rows(contexts.profiles)

        def through(left: csr_array, right: csr_array) -> Values:
            return cells_at(csr_array(left @ right[:, concepts]), pairs.source, pairs.target)

        # Only papers with references count, since the others may cite anything.
        citing = np.diff(usage.citations.indptr) > 0
        room, cites = (about @ citing)[pairs.source], through(about, usage.cited_subjects)
        chance = share(usage.cited_subjects.sum(axis=0), citing.sum())[wanted]
        return {
            "topics_covered": np.bincount(main.row, covered, len(pairs)),
            "second_hand": np.sqrt(through(contexts.closest[concepts], profiles)),
            "citing": room / (room + 2),
            "cites": np.sqrt(cites / (room + 1)),
            "cites_lift": np.log((cites + 0.3) / (room * chance + 0.3)),
        }
