"""The themes: the broadest topics, each with the topics under it and the papers that are mainly on those."""

from functools import cached_property

import numpy as np

from conceptatlas.ask.browse.records import Named
from conceptatlas.ask.overview.key_papers import key_papers, main_topics, typicality
from conceptatlas.ask.overview.results import Theme
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best

MOST_THEMES = 12


class Themes:
    """A theme goes by the number of its topic in the papers' mixtures."""

    def __init__(self, library: Library) -> None:
        self._library, self._ids, papers = library, library.snapshot.topic_ids, library.papers
        numbers = {each: number for number, each in enumerate(self._ids)}
        self._topics = {
            numbers[row["id"]]: row for row in library.snapshot.rows("topic_parents") if row["id"] in numbers
        }

        def root(topic: int) -> int:
            path = [topic]
            while (parent := numbers.get(self._topics[path[-1]]["parent"], topic)) not in path:
                path.append(parent)
            return path[-1]

        self._roots = np.array(
            [root(each) if each in self._topics else -1 for each in range(len(numbers))], int
        )
        self.of_papers = np.append(self._roots, -1)[main_topics(papers)]
        # Lessons make the themes only of an atlas that has nothing else.
        is_research = papers.roles < Role.NOTICE
        self.counted = is_research if is_research.any() else papers.roles == Role.LESSON
        self._sizes = np.bincount(self.of_papers[self.counted] + 1, minlength=len(numbers) + 1)[1:]
        self.largest = list(best(self._sizes, MOST_THEMES).tolist())

    def name(self, theme: int) -> str:
        return "" if theme < 0 else str(self._topics[theme]["name"] or self._ids[theme])

    def documents(self, identifier: str) -> int:
        return int(self._sizes[self._ids.index(identifier)])

    @cached_property
    def _summed_shares(self) -> Values:
        """Of each topic, over all papers."""
        papers = self._library.papers
        _, topics, shares = papers.topics.entries(np.arange(len(papers.years)))
        return np.bincount(topics, shares, len(self._roots))

    def described(self, theme: int, size: int) -> Theme:
        under = best(self._summed_shares * (self._roots == theme), len(self._roots))
        # Its key papers are from its core, and not from a topic that it only just took in.
        closeness = np.zeros(len(self._roots))
        closeness[under] = [1 if each == theme else self._topics[each]["weight"] ** 0.3 for each in under]
        weights = typicality(self._library, self._ids[theme], closeness) * (self.of_papers == theme)
        return Theme(
            self._ids[theme],
            self.name(theme),
            int(self._sizes[theme]),
            [Named(self._ids[each], self.name(each)) for each in under if each != theme],
            key_papers(self._library, weights, size),
        )
