"""The statistics of a pair of concepts. Each means the same in any field.

In a pair, the source is the concept and the target is its supposed prerequisite.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Mask,
    Values,
    cells_at,
    distributions,
    largest_in_rows,
    row_products,
    share,
    unit_rows,
)
from conceptatlas_ml.dependencies.learned.contexts import Contexts
from conceptatlas_ml.dependencies.learned.cues import CLASSES
from conceptatlas_ml.dependencies.learned.meetings import Meetings
from conceptatlas_ml.dependencies.learned.traits import Features, traits_of
from conceptatlas_ml.dependencies.learned.usage import Usage
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms

_OF_THE_CONCEPT = (
    *("papers", "reach", "titled", "repeated", "time", "one_word", "acronym", "based", "method"),
    *("termhood", "place", "capital", "narrow", "kinds", "kinds_stem"),
)
_MAIN_TOPICS = 4


class Statistics:
    def __init__(self, usage: Usage) -> None:
        self.usage = usage
        self.wordforms = Wordforms(usage.ids)

    @cached_property
    def traits(self) -> Features:
        return traits_of(self.usage, self.wordforms)

    def features(self, pairs: Edges, contexts: Contexts) -> Features:
        """`contexts` must hold the concepts of the pairs."""
        features = self._in_papers(pairs) | self._in_names(pairs) | self._in_comparison(pairs)
        features |= self._in_sentences(pairs, np.expm1(features["together"])) | self._in_topics(pairs)
        features |= {f"prerequisite_{name}": values[pairs.target] for name, values in self.traits.items()}
        features |= {f"concept_{name}": self.traits[name][pairs.source] for name in _OF_THE_CONCEPT}
        profiles = unit_rows(contexts.profiles)
        inside = features["name_head"] + features["name_modifier"]
        return features | {
            "context": row_products(profiles, profiles, pairs),
            "rate_of_commoner": features["rate"] * features["commoner"],
            "name_fragment": inside * (1 - features["prerequisite_whole"]),
        }

    def remote_features(self, pairs: Edges) -> Features:
        """For any pairs. Two concepts may never meet, so these also compare all the company that they keep."""
        contexts = Contexts(self.usage, np.union1d(pairs.source, pairs.target))
        features = self.features(pairs, contexts)
        features |= {f"concept_{name}": values[pairs.source] for name, values in self.traits.items()}
        company = unit_rows(contexts.company)
        among_methods = distributions(company) @ self.traits["method"]
        return features | {
            "company": np.sqrt(row_products(company, company, pairs)),
            "concept_among_methods": among_methods[pairs.source],
            "prerequisite_among_methods": among_methods[pairs.target],
        }

    def joined_by(self, cue: str) -> csr_array:
        """How often one concept is followed by this class of cue and then by the other."""
        phrasing = self.usage.phrasing
        chosen = phrasing.cue == CLASSES[cue]
        pairs = Edges(phrasing.first[chosen], phrasing.second[chosen], np.ones(chosen.sum()))
        return pairs.matrix(self.usage.concepts)

    def _in_papers(self, pairs: Edges) -> Features:
        usage, uses = self.usage, self.usage.uses
        met = Meetings(pairs, uses.document, uses.concept, usage.concepts)
        together = met.total()
        early_focus = usage.earliness * (usage.focus + 0.1)
        early_room = usage.total(early_focus * usage.room)
        features = {}
        for prefix, own, other, own_uses in (
            ("", pairs.source, pairs.target, met.source),
            ("reverse_", pairs.target, pairs.source, met.target),
        ):
            room, chance = usage.focused_room[own], usage.chance[other]
            focused = met.total(usage.focus[own_uses])
            rate = (focused + 0.2 * chance) / (room + 0.5)
            early = met.total(early_focus[own_uses])
            features[f"{prefix}rate"] = np.sqrt(np.minimum(rate, 1))
            features[f"{prefix}log_rate"] = np.log(rate + 0.003)
            features[f"{prefix}lift"] = np.log((focused + 0.3) / (room * chance + 0.3))
            features[f"{prefix}early_rate"] = np.sqrt(np.minimum(early / (early_room[own] + 0.05), 1))
            # A later application is missing from a concept's first papers, and a foundation is not.
            features[f"{prefix}early"] = np.log(
                (early + 0.3 * rate + 0.05) / (rate * (early_room[own] + 0.3) + 0.05)
            )

        features |= self._in_time(pairs, met, early_focus)

        def mean(values: Values | Mask, usual: float) -> Values:
            return (met.total(values) + usual) / (together + 1)

        whole = met.total(usage.focus[met.source] * (uses.whole > 0)[met.target])
        same_sentence = uses.first_sentence[met.source] == uses.first_sentence[met.target]
        return features | {
            "same_sentence": mean(same_sentence & ~uses.in_title[met.source], 0.15),
            "in_opening": mean(uses.first_sentence[met.target] == 1, 0.15),
            "its_title": mean(~uses.in_title[met.source] & uses.in_title[met.target], 0.1),
            "its_whole": mean(uses.whole[met.target] > 0, 0.6),
            "together": np.log1p(together),
            "once": together <= 1,
            "whole_rate": np.sqrt(np.minimum(whole / (usage.focused_room[pairs.source] + 0.5), 1)),
            "both_in_title": mean(uses.in_title[met.source] & uses.in_title[met.target], 0.05),
            "only_in_body": mean(uses.in_title[met.source] & ~uses.in_title[met.target], 0.1),
            "its_repeats": mean(uses.count[met.target] > 1, 0.3),
            "its_share": np.sqrt(together / (usage.papers[pairs.target] + 1)),
            "its_place": mean(usage.place[met.target], 0.4),
            "named_first": mean(uses.first_sentence[met.target] < uses.first_sentence[met.source], 0.4),
            "its_age": mean(usage.age_rank[met.target], 0.5),
        }

    def _in_time(self, pairs: Edges, met: Meetings, early_focus: Values) -> Features:
        """Chance is taken from the concept's own time, so that a fashion of those years is no prerequisite."""
        usage = self.usage
        concepts, source, target = pairs.compacted()
        papers = usage.by_era(np.ones(len(usage.focus)), concepts)
        chance = share(papers, usage.room_by_era).astype(np.float32)
        features = {}
        for name, focus in (("era", usage.focus), ("first_era", early_focus)):
            room = usage.by_era(focus * usage.room, concepts)
            expected = np.einsum("ij,ij->i", room[source], chance[target])
            features[f"{name}_lift"] = np.log((met.total(focus[met.source]) + 0.1) / (expected + 0.1))
            timeless = room.sum(axis=1)[source] * usage.chance[pairs.target]
            features[f"{name}_fashion"] = np.log((expected + 1e-4) / (timeless + 1e-4))
        # Here every era counts alike, however few its papers.
        course = share(chance, chance.sum(axis=1, keepdims=True)).astype(np.float32)
        before = course.cumsum(axis=1) - course / 2
        return features | {"came_first": np.einsum("ij,ij->i", course[source], before[target])}

    def _in_topics(self, pairs: Edges) -> Features:
        """Whether the prerequisite is used in the concept's topics, and the concept in the prerequisite's."""
        concepts, source, target = pairs.compacted()
        topics = distributions(csr_array(self.usage.matrix(self.usage.focus, concepts) @ self.usage.mixtures))
        main, roots = largest_in_rows(topics, _MAIN_TOPICS), np.sqrt(topics.astype(np.float32).toarray())
        features = {}
        for name, own, other in (("topics_covered", source, target), ("its_topics_covered", target, source)):
            cells = main[own].tocoo()
            covered = cells.data * roots[other[cells.row], cells.col]
            features[name] = np.bincount(cells.row, covered, len(own)).astype(np.float32)
        return features

    def _in_sentences(self, pairs: Edges, together: Values) -> Features:
        features = {}
        for cue in ("listed", "means", "example", "for"):
            joined = self.joined_by(cue)
            features[f"joined_{cue}"] = np.sqrt(cells_at(joined, pairs.source, pairs.target) / (together + 2))
            features[f"reverse_joined_{cue}"] = np.sqrt(
                cells_at(joined, pairs.target, pairs.source) / (together + 2)
            )
        return features

    def _in_names(self, pairs: Edges) -> Features:
        forms = self.wordforms
        inside = forms.place_within(pairs.source, pairs.target)
        around = forms.place_within(pairs.target, pairs.source) >= 0
        apart = (inside < 0) & ~around
        ours, theirs = forms.shared_stems(pairs.source, pairs.target)
        return {
            "name_head": inside == 0,
            "name_modifier": inside > 0,
            "name_one_word": (inside >= 0) & (forms.lengths[pairs.target] == 1),
            "name_phrase": (inside >= 0) & (forms.lengths[pairs.target] > 1),
            "name_alike": apart * ours * theirs,
            "name_covered": theirs,
            "name_longer": ours == 1,
            "name_same_head": apart & forms.same_head(pairs),
            "name_overlap": apart * ~forms.same_head(pairs) * theirs,
        }

    def _in_comparison(self, pairs: Edges) -> Features:
        onset, papers = (
            self.traits[name][pairs.source] - self.traits[name][pairs.target] for name in ("onset", "papers")
        )
        method, its_method = self.traits["method"][pairs.source], self.traits["method"][pairs.target]
        reach = self.traits["reach"][pairs.target]
        return {
            # A method's applications, and the methods that every task uses, are no prerequisites.
            "application": np.maximum(method, 0) * np.maximum(-its_method, 0),
            "common_method": its_method * reach,
            "common_method_of_task": np.maximum(-method, 0) * np.maximum(its_method, 0) * reach,
            "older": np.sqrt(np.maximum(onset, 0)),
            "newer": np.sqrt(np.maximum(-onset, 0)),
            "rarer": np.maximum(papers, 0),
            "commoner": np.log1p(np.maximum(-papers, 0)),
        }
