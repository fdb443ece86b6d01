"""Where the papers that have just come in belong."""

from collections.abc import Sequence

import numpy as np

from conceptatlas.analyse.changes import AddedPaper
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.documents import Document
from conceptatlas.store.generation import Generation
from conceptatlas.store.layers import Layers


def added_papers(generation: Generation, papers: Sequence[Document]) -> tuple[AddedPaper, ...]:
    corpus, topics = Corpus.of(generation.artifacts), generation.artifacts["topics"]
    names = Layers("topics", topics, corpus.layers.patches).table("topics", ["name"])["name"].to_pylist()
    broader = dict(
        zip(*topics.table("narrower_than", ["source", "target"]).to_pydict().values(), strict=True)
    )
    rows = [corpus.row_of("documents", paper.id) for paper in papers]
    shares = corpus.layers.table(
        "mixtures", ["document", "topic", "weight"], np.unique(np.array(rows, np.int64))
    )
    largest = {each["document"]: each["topic"] for each in shares.sort_by("weight").to_pylist()}
    placed = (
        (names[topic], names[broader.get(topic, topic)])
        if (topic := largest.get(row)) is not None
        else ("", "")
        for row in rows
    )
    return tuple(AddedPaper(paper.id, paper.title, *own) for paper, own in zip(papers, placed, strict=True))
