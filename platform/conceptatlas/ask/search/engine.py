"""One generation's indexes, and the means to turn a text or a paper into a query."""

import logging
import re
from dataclasses import replace
from functools import cached_property

import numpy as np

from conceptatlas.ask import indexes
from conceptatlas.ask.search.lexical import word_index
from conceptatlas.ask.search.named_papers import NamedPapers
from conceptatlas.errors import InputError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import Rows, best
from conceptatlas_ml.retrieval.query import Query, Weighted
from conceptatlas_ml.retrieval.ranking import Index
from conceptatlas_ml.retrieval.terms import query_words
from conceptatlas_ml.vectors.encoder import (
    FOLDER_VARIABLE,
    Encoder,
    EncoderUnavailableError,
    load_encoder,
    same_model,
)

log = logging.getLogger("conceptatlas")

MAX_QUERY_CHARACTERS = 10_000
TERMS_OF_A_PAPER = 30
# A concept that the query does not spell out must be in this share of the best hits for its words.
FITTING_HITS, FITTING_SHARE = 10, 0.2


def checked(text: str) -> str:
    if not isinstance(text, str) or not text.strip():
        raise InputError("The query is empty. Give some keywords or a sentence.")
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(
            f"The query has {len(text):,} characters, and the limit is {MAX_QUERY_CHARACTERS:,}."
        )
    return text.encode(errors="replace").decode().strip()  # JSON can carry half a surrogate pair.


class Engine:
    """Get it through `snapshot.load(Engine)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._names = snapshot.names
        self.named_papers = NamedPapers(snapshot)
        self._text_index = snapshot.artifacts.get("text_index")
        self.maps = snapshot.load(indexes.maps)
        self.index = Index(word_index(snapshot), self.maps, snapshot.load(indexes.vectors))

    def parse(self, text: str) -> Query:
        text = checked(text)
        words = query_words(text)
        concepts = self.concepts_in(text)
        terms, own = Weighted(*self.index.words.terms_of(words)), Weighted(concepts, np.ones(len(concepts)))
        query = Query(terms, own, self.named_papers(text))
        if not words or not self.encoder:
            return query
        return replace(query, vector=self.encoder.encode([text])[0])

    def concepts_in(self, text: str) -> Rows:
        """An acronym must be written as one, or fit the rest: "do" is no direct object."""
        concepts = np.array(self._names.in_text(text), np.int64)
        terms = self.index.words.terms_of(query_words(text))
        doubtful = concepts[self.maps.named_share(concepts, terms[0]) < 0.5].tolist()
        if not doubtful:
            return concepts
        is_shouted = text.isupper() and len(text.split()) > 2
        written = self._names.in_text(
            "" if is_shouted else ", ".join(re.findall(r"\w*[A-Z]\w*[A-Z]\w*", text))
        )
        hits = best(self.index.words.scores(*terms), FITTING_HITS)
        misfits = [
            concept
            for concept in doubtful
            if concept not in written
            and np.isin(hits, self.maps.users.of(concept)[0]).sum() < max(1, FITTING_SHARE * len(hits))
        ]
        return concepts[~np.isin(concepts, misfits)]

    def like(self, document: int) -> Query:
        """A paper's most telling terms, its map and its stored vector."""
        terms, frequencies = self.index.words.by_document.of(document)
        shared = self.index.words.by_term.sizes(terms) > 1
        telling = np.sort(best(frequencies * self.index.words.idf(terms) * shared, TERMS_OF_A_PAPER))
        vectors = self.index.vectors
        return Query(
            Weighted(terms[telling], frequencies[telling]),
            Weighted(*self.maps.maps.of(document)),
            vector=vectors.vectors(np.array([document]))[0] if vectors else None,
        )

    @cached_property
    def encoder(self) -> Encoder | None:
        """Never downloaded here, so that no question waits on the network."""
        if self._text_index is None:
            return None
        try:
            encoder = load_encoder(download=False)
        except EncoderUnavailableError as error:
            log.warning(f"{error} Searching without text vectors.")
            return None
        if not same_model(encoder.signature, self._text_index.array("signature")):
            log.warning(
                f"Another encoder built this atlas; see {FOLDER_VARIABLE}. Searching without text vectors."
            )
            return None
        return encoder
