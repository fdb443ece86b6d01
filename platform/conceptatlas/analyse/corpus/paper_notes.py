"""What a block of papers says of itself: each one's role, what it is about, and whom its text cites."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.paper_terms import about, roles_in
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.papers.text_citations import Key, cited_in
from conceptatlas_ml.retrieval.postings import Postings


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus, roles, terms, cited = Corpus(inputs.one("corpus")), [], [], []
    documents = np.array_split(np.arange(corpus.summary["documents"]), settings["blocks"])[settings["block"]]
    for rows, part in corpus.parts(documents):
        roles.append(roles_in(part))
        terms.append(about(part))
        cited += [(int(rows[row]), sorted(keys)) for row, keys in cited_in(part.texts()["text"]).items()]
    arrays = Postings.joined(terms).arrays("about") | {"roles": np.concatenate(roles)}
    return {"notes.safetensors": arrays, "cited.json": cited}


def read_roles(blocks: Sequence[Artifact]) -> NDArray[np.int8]:
    return np.concatenate([block.arrays("notes")["roles"] for block in blocks])


def read_about(blocks: Sequence[Artifact]) -> Postings:
    return Postings.joined([Postings.load(block.arrays("notes").__getitem__, "about") for block in blocks])


def read_cited(blocks: Sequence[Artifact]) -> dict[int, set[Key]]:
    return {row: set(map(tuple, keys)) for block in blocks for row, keys in block.json("cited")}
