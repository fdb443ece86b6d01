"""One generation's indexes, and the means to turn a text or a paper into a query."""

import logging
from functools import cached_property

import numpy as np

from conceptatlas.errors import InputError
from conceptatlas.search.lexical import word_index
from conceptatlas.snapshot import Snapshot
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.ranking import Index, Query, Weighted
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
        self._names = snapshot.names
        self._text_index = snapshot.artifacts.get("text_index")
        self.maps = MapIndex.load(snapshot.artifacts["search_index"].array)
        vectors = VectorIndex.load(self._text_index.array) if self._text_index else None
        self.index = Index(word_index(snapshot), self.maps, vectors)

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
        return Query(
            Weighted(*self.index.words.terms_of(words)),
            Weighted(concepts, np.ones(len(concepts), np.float32)),
            self._encoder.encode([text])[0] if words and self._encoder else None,
        )

    def like(self, document: int) -> Query:
        """A paper's most telling terms, its map and its stored vector."""
        terms, frequencies = self.index.words.by_document.of(document)
        shared = self.index.words.by_term.sizes(terms) > 1
        telling = np.sort(best(frequencies * self.index.words.idf(terms) * shared, TERMS_OF_A_PAPER))
        vectors = self.index.vectors
        return Query(
            Weighted(terms[telling], frequencies[telling]),
            Weighted(*self.maps.maps.of(document)),
            vectors.vectors[document].astype(np.float32) if vectors else None,
        )

    @cached_property
    def _encoder(self) -> Encoder | None:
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
