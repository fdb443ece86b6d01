"""How a block of papers words its concepts: the one step towards prerequisites that reads the texts."""

from collections.abc import Iterator, Mapping
from dataclasses import fields

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.relation_tables import is_english, parts_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Rows
from conceptatlas_ml.dependencies.learned.cues import WAYS, Mentions, Phrasing, phrasing_of

# The maps' relations that count as each way of joining two concepts.
_RELATIONS = {"used_for": "used_for", "kind_of": "kind_of", "listed": "compared_with"}


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    documents = np.array_split(np.flatnonzero(is_english(corpus)), settings["blocks"])[settings["block"]]
    return {"phrasing.parquet": phrasing_table(phrasing_in(corpus, documents))}


def phrasing_in(corpus: Corpus, documents: Rows) -> Phrasing:
    return Phrasing.total(_counted(corpus, documents))


def phrasing_table(phrasing: Phrasing) -> pa.Table:
    counts = Edges.joined([phrasing.counts[way] for way in WAYS])
    way = np.repeat(np.arange(len(WAYS)), [len(phrasing.counts[way]) for way in WAYS])
    columns = {"way": way, "source": counts.source, "target": counts.target, "count": counts.weight}
    return pa.table({name: values.astype(np.int32) for name, values in columns.items()})


def read_phrasing(artifact: Artifact) -> Mapping[str, Edges]:
    way, *columns = (column.to_numpy() for column in artifact.table("phrasing"))
    bounds = way.searchsorted(np.arange(len(WAYS) + 1))
    return {
        name: Edges(*(column[bounds[number] : bounds[number + 1]] for column in columns))
        for number, name in enumerate(WAYS)
    }


def _counted(corpus: Corpus, documents: Rows) -> Iterator[dict[str, Edges]]:
    defined = np.flatnonzero(corpus.column("concepts", "definition").is_valid())
    definitions = corpus.table("concepts", ["defined_in", "definition"]).take(defined)
    defined_in = definitions["defined_in"].to_numpy()
    for rows, part in parts_of(corpus, documents):
        table = part.table("mentions", [field.name for field in fields(Mentions)])
        mentions = Mentions(*(column.to_numpy() for column in table.columns))
        texts = part.texts()["text"].to_pylist()
        counts = phrasing_of(mentions, texts)
        source, target, relation = part.table("map_links", ["source", "target", "relation"]).columns
        links = Edges(source.to_numpy(), target.to_numpy(), np.ones(len(source)))
        for way, name in _RELATIONS.items():
            stated = links.take(np.asarray(pc.fill_null(pc.equal(relation, name), False)))
            counts[way] = Edges.joined([counts[way], stated]) if way in counts else stated
        here = np.flatnonzero(np.isin(defined_in, rows))
        sentences = definitions["definition"].take(here).to_pylist()
        named = _named_in(sentences, rows.searchsorted(defined_in[here]), mentions, texts)
        counts["definition"] = Edges(defined[here][named.source], named.target, named.weight)
        yield {
            way: each.take(each.source != each.target) if way != "marks" else each
            for way, each in counts.items()
        }


def _named_in(sentences: list[str], documents: Rows, mentions: Mentions, texts: list[str]) -> Edges:
    """From the number of each sentence to the concepts in it."""
    # Mentions are in order of document and place, so a sentence's are one stretch.
    keys, named = (mentions.document.astype(np.int64) << 32) | mentions.start, []
    for number, (sentence, document) in enumerate(zip(sentences, documents.tolist(), strict=True)):
        if (start := texts[document].find(sentence[:40])) >= 0:
            start += document << 32
            first, last = keys.searchsorted([start, start + len(sentence)])
            named += [(number, concept) for concept in set(mentions.concept[first:last].tolist())]
    source, target = np.array(named, np.int64).reshape(-1, 2).T
    return Edges(source, target, np.ones(len(named)))
