"""One generation's indexes, and the means to turn a text or a paper into a query."""

import logging
from dataclasses import replace
from functools import cached_property

import numpy as np

from conceptatlas.ask.search.lexical import word_index
from conceptatlas.ask.search.named_papers import NamedPapers
from conceptatlas.errors import InputError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.retrieval.postings import best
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


class Engine:
    """Get it through `snapshot.load(Engine)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._corpus, self._names = snapshot.corpus, snapshot.names
        self._named_papers = NamedPapers(snapshot)
        self._text_index = snapshot.artifacts.get("text_index")
        self.maps = MapIndex.load(snapshot.artifacts["search_index"].array)
        self.index = Index(word_index(snapshot), self.maps)
        if stored := self._text_index:
            self.index = replace(self.index, vectors=VectorIndex.load(stored.array))

    def parse(self, text: str) -> Query:
        if not isinstance(text, str) or not text.strip():
            raise InputError("The query is empty. Give some keywords or a sentence.")
        if len(text) > MAX_QUERY_CHARACTERS:
            raise InputError(
                f"The query has {len(text):,} characters, and the limit is {MAX_QUERY_CHARACTERS:,}."
            )
        text = text.encode(errors="replace").decode()  # JSON can carry half a surrogate pair.
        words = query_words(text)
        concepts = np.array(self._names.in_text(text), np.int64)
        terms, own = Weighted(*self.index.words.terms_of(words)), Weighted(concepts, np.ones(len(concepts)))
        query = Query(terms, own, self._named_papers(text.strip()))
        if not words or not self.encoder:
            return query
        return replace(query, vector=self.encoder.encode([text])[0])

    def like(self, document: int) -> Query:
        """A paper's most telling terms, its map and its stored vector."""
        terms, frequencies = self.index.words.by_document.of(document)
        shared = self.index.words.by_term.sizes(terms) > 1
        telling = np.sort(best(frequencies * self.index.words.idf(terms) * shared, TERMS_OF_A_PAPER))
        vectors = self.index.vectors
        return Query(
            Weighted(terms[telling], frequencies[telling]),
            Weighted(*self.maps.maps.of(document)),
            vector=vectors.vector(document) if vectors else None,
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
