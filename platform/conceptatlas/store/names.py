"""From what a user types to a concept or a document, with near matches when there is none."""

import re
from functools import cached_property
from typing import Any

import numpy as np

from conceptatlas.errors import NotFoundError
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.phrases.ids import IS_TERM, concept_id

SUGGESTIONS = 5
# Near matches come from the most used concepts: that is quick, and rare phrases make poor advice.
SUGGESTION_POOL = 40_000
LONGEST_NAME = 6  # in words


class Names:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def find_concept(self, name: str) -> int | None:
        """The row of a concept, by its id, or its name in any case, number or hyphenation, or its acronym.

        Failing those, it tries the name without a part in brackets ("tree (graph theory)"), with its acronyms
        spelt out ("AMR parsing"), and without a last word that is no concept by itself ("attention models").
        """
        bare = re.sub(r"\([^()]*\)", " ", name).strip()
        for spelling in dict.fromkeys((name, bare)):
            if (row := self._exactly(spelling)) is not None:
                return row
        if (row := self._spelt_out(bare)) is not None:
            return row
        start, _, last = bare.rpartition(" ")
        head = self._exactly(last) if start else None
        if head is not None and self._corpus.array("concepts", "termhood")[head] < IS_TERM:
            stem = self._exactly(start)
            if stem is not None and self._corpus.array("concepts", "listed")[stem]:
                return stem
        return None

    def in_text(self, text: str) -> list[int]:
        """The rows of the listed concepts that a short text names, longest first. They do not overlap."""
        found: list[int] = []
        listed = self._corpus.column("concepts", "listed")
        clauses = [re.findall(r"\w[\w'’+#*]*", clause) for clause in re.split(r"[,;:()?!]|\.\s", text)]
        taken: set[tuple[int, int]] = set()
        for length in range(LONGEST_NAME, 0, -1):
            for number, words in enumerate(clauses):
                for start in range(len(words) - length + 1):
                    places = {(number, place) for place in range(start, start + length)}
                    row = (
                        None
                        if places & taken
                        else self.by_id(concept_id(" ".join(words[start : start + length])))
                    )
                    if row is not None and listed[row].as_py():
                        found.append(row)
                        taken |= places
        return list(dict.fromkeys(found))

    def _exactly(self, name: str) -> int | None:
        row = self.by_id(name)
        return self.by_id(concept_id(name)) if row is None else row

    def _spelt_out(self, name: str) -> int | None:
        words, ids = name.split(), self._corpus.column("concepts", "id")
        if not 1 < len(words) <= LONGEST_NAME:
            return None
        rows = map(self._exactly, words)
        parts = (word if row is None else ids[row].as_py() for word, row in zip(words, rows, strict=True))
        return self.by_id(concept_id(" ".join(parts)))

    def by_id(self, identifier: str) -> int | None:
        alias, own = (self._corpus.row_of(table, identifier) for table in ("aliases", "concepts"))
        if alias is None:
            return own
        # An acronym's most used meaning may be no node of the graph, and must not hide one that is.
        meaning, listed = (
            self._corpus.array("aliases", "concept")[alias],
            self._corpus.column("concepts", "listed"),
        )
        return int(meaning) if own is None or listed[meaning].as_py() else own

    def concept(self, name: str) -> int:
        """The row of a concept that is a node of the graph."""
        row = self.find_concept(name)
        if row is None:
            raise NotFoundError(f"The atlas has no concept {name!r}.", self.near_concepts(name))
        if not self._corpus.column("concepts", "listed")[row].as_py():
            raise NotFoundError(
                f"{name!r} is too general or too rare to be a concept here.", self.near_concepts(name)
            )
        return row

    def concept_id(self, name: str) -> str:
        return str(self._corpus.column("concepts", "id")[self.concept(name)].as_py())

    def document(self, identifier: str) -> int:
        row = self._corpus.row_of("documents", identifier)
        if row is None:
            raise NotFoundError(
                f"The atlas has no document {identifier!r}.", self._near_documents(identifier)
            )
        return row

    def near_concepts(self, name: str) -> list[str]:
        from rapidfuzz import fuzz, process, utils

        def closest(scorer: Any, cutoff: int) -> list[str]:
            matches = process.extract(
                name[:200],
                self._common_names,
                scorer=scorer,
                processor=utils.default_process,
                score_cutoff=cutoff,
                limit=SUGGESTIONS,
            )
            return [match for match, _, _ in matches]

        misspelt = closest(fuzz.ratio, 78)
        return list(dict.fromkeys(misspelt + closest(fuzz.token_set_ratio, 90)))[:SUGGESTIONS]

    @cached_property
    def _common_names(self) -> list[str]:
        listed = np.flatnonzero(self._corpus.array("concepts", "listed"))
        order = np.argsort(-self._corpus.array("concepts", "uses")[listed], kind="stable")
        return list(self._corpus.column("concepts", "name").take(listed[order[:SUGGESTION_POOL]]).to_pylist())

    def _near_documents(self, typed: str) -> list[str]:
        """People mistype an id, or give a title in its place."""
        from rapidfuzz import fuzz, process

        ids, titles = self._corpus.table("documents", ["id", "title"]).columns
        choices, scorer = (titles, fuzz.WRatio) if " " in typed else (ids, fuzz.ratio)
        matches = process.extract(
            typed[:200], choices.to_pylist(), scorer=scorer, processor=str.lower, score_cutoff=75, limit=3
        )
        return [f"{ids[row]} ({titles[row].as_py()[:60]})" for _, _, row in matches]
