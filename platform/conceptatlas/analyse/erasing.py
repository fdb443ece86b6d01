"""Takes documents off the disk: their rows, what was derived from those, and the wording that only they used."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.shard_inputs import texts_of
from conceptatlas.analyse.stages import MODELS
from conceptatlas.store.artifact import Artifact, rewrite_artifact
from conceptatlas.store.generation import Generation, Shard
from conceptatlas.store.shards import live_ids, write_shard
from conceptatlas_ml.phrases.ids import normal_words

# The columns in which a model holds the corpus's wording: as ids, and as it was written.
_ID_COLUMNS = ("id", "concept", "target", "word")
_WORDING_COLUMNS = (*_ID_COLUMNS, "name", "aliases", "acronym", "long_form")
# The per-shard results that hold no id from the lexicon, or are dear to make again.
_KEPT_WITH_ANY_LEXICON = ("documents", "identities", "references", "parses", "words", "text_vectors")
_LONGEST_PHRASE = 12  # in words
_FEW_PHRASES = 200


def erased(generation: Generation, *, from_every_shard: bool) -> Generation:
    """The generation without its dropped documents, which leaves some shards with stages to run again.

    Unless `from_every_shard`, only the shards that have no other document go.
    """
    shards, lost = [], []
    for shard in generation.shards:
        is_empty = bool(shard.dropped) and not live_ids(shard)
        if not is_empty and not (shard.dropped and from_every_shard):
            shards.append(shard)
            continue
        lost += _texts(shard, dropped=True)
        if not is_empty:
            shards.append(_compacted(shard))
    return _forgetting(replace(generation, shards=tuple(shards)), lost)


def _is_dropped(shard: Shard) -> pa.Array:
    ids = shard.artifacts["documents"].table("documents", ["id"])["id"].combine_chunks()
    return pc.is_in(ids, value_set=pa.array(shard.dropped, pa.string()))


def _texts(shard: Shard, dropped: bool) -> list[str]:
    pairs = zip(texts_of(shard.artifacts["documents"]), _is_dropped(shard).to_pylist(), strict=True)
    return [text for text, is_dropped in pairs if is_dropped == dropped]


def _compacted(shard: Shard) -> Shard:
    """Parses and vectors are kept, since making them may need Java or the encoder."""
    stays, old = pc.invert(_is_dropped(shard)), shard.artifacts
    old["documents"].verify()
    new = write_shard(old["documents"].root, old["documents"].table("documents").filter(stays))
    parses = old["parses"].table("parses").filter(stays)
    new = new.adding("parses", rewrite_artifact(old["parses"], {"parses.parquet": parses}))
    if "text_vectors" in old:
        encoded, kept = old["text_vectors"].array("encoded"), np.asarray(stays)
        vectors = old["text_vectors"].array("vectors")[kept[encoded]]
        changed = {"encoded.npy": encoded[kept], "vectors.npy": vectors}
        new = new.adding("text_vectors", rewrite_artifact(old["text_vectors"], changed))
    return new


def _forgetting(generation: Generation, lost: Sequence[str]) -> Generation:
    if not lost:
        return generation
    models = {name: artifact for name, artifact in generation.artifacts.items() if name in MODELS}
    gone = _said_only_in(set(lost), generation.shards, list(models.values()))
    if not gone:
        return generation
    lexicon, unknown = _pruned(models.pop("lexicon"), gone)
    models = {name: _blanked(model, gone) for name, model in models.items()} | {"lexicon": lexicon}
    shards = tuple(_shard_without(shard, gone, unknown) for shard in generation.shards)
    return replace(generation, shards=shards, artifacts={**generation.artifacts, **models})


def _said_only_in(lost: set[str], shards: Sequence[Shard], holders: Sequence[Artifact]) -> set[str]:
    """The holders' strings that the lost texts say, and no document of the shards."""
    for shard in shards:  # A paper whose record changed has mostly kept its text.
        lost.difference_update(_texts(shard, dropped=False))
    if not lost:
        return set()
    keys = {string: key for holder in holders for string, key in _wording(holder)}
    vocabulary = set(keys.values())
    only = set(chain.from_iterable(_said(vocabulary, text) for text in lost))
    for text in (text for shard in shards for text in _texts(shard, dropped=False)):
        if not only:
            break
        only -= _said(only, text)
    return {string for string, key in keys.items() if key in only}


def _wording(holder: Artifact) -> Iterator[tuple[str, str]]:
    """Each string, and its normal words run together."""
    for table in holder.tables().values():
        for name in _columns_of(table):
            column = pc.list_flatten(table[name]) if pa.types.is_list(table[name].type) else table[name]
            for string in filter(None, column.to_pylist()):
                yield string, string.replace("-", "") if name in _ID_COLUMNS else "".join(_words(string))


def _columns_of(table: pa.Table) -> list[str]:
    texts = (pa.string(), pa.list_(pa.string()))
    return [field.name for field in table.schema if field.name in _WORDING_COLUMNS and field.type in texts]


def _words(text: str) -> list[str]:
    return list(chain.from_iterable(map(normal_words, text.split())))


def _said(keys: set[str], text: str) -> set[str]:
    words = _words(text)
    if len(keys) <= _FEW_PHRASES and not any(map("".join(words).__contains__, keys)):
        return set()
    runs = (
        zip(*(words[skip:] for skip in range(length + 1)), strict=False) for length in range(_LONGEST_PHRASE)
    )
    return keys.intersection(map("".join, chain.from_iterable(runs)))


def _among(column: pa.ChunkedArray, strings: Iterable[str]) -> pa.ChunkedArray:
    return pc.is_in(column, value_set=pa.array(list(strings), pa.string()))


def _pruned(lexicon: Artifact, gone: set[str]) -> tuple[Artifact, set[str]]:
    """The lexicon without the rows that hold these strings or lead to one that does, and the ids that it lost."""
    tables, unknown, settled = lexicon.tables(), set(gone), 0
    while settled < len(unknown):
        settled = len(unknown)
        for file, table in tables.items():
            for name in (name for name in _columns_of(table) if table[name].type == pa.string()):
                goes = _among(table[name], unknown if name in _ID_COLUMNS else gone)
                unknown.update(table["id"].filter(goes).to_pylist() if "id" in table.column_names else ())
                table = tables[file] = table.filter(pc.invert(goes))
    for file, table in tables.items():
        for name in (name for name in _columns_of(table) if table[name].type != pa.string()):
            lists = [[each for each in own if each not in gone] for own in table[name].to_pylist()]
            table = tables[file] = _replaced(table, name, pa.array(lists, table[name].type))
    return rewrite_artifact(lexicon, {f"{file}.parquet": table for file, table in tables.items()}), unknown


def _blanked(model: Artifact, gone: set[str]) -> Artifact:
    """Its rows stay, since its arrays and its other tables refer to them by number."""
    tables = {}
    for file, table in model.tables().items():
        for name in _columns_of(table):
            if pc.any(goes := _among(table[name], gone)).as_py():
                table = tables[f"{file}.parquet"] = _replaced(table, name, pc.if_else(goes, "", table[name]))
    return rewrite_artifact(model, tables) if tables else model


def _replaced(table: pa.Table, name: str, column: pa.Array | pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.schema.get_field_index(name), name, column)


def _shard_without(shard: Shard, gone: set[str], unknown: set[str]) -> Shard:
    """Another paper's acronym may have led to a concept that only an erased one spelt out."""
    artifacts = dict(shard.artifacts)
    mentions = artifacts.get("mentions")
    if mentions and pc.any(_among(mentions.table("mentions", ["concept"])["concept"], unknown)).as_py():
        artifacts = {name: kept for name, kept in artifacts.items() if name in _KEPT_WITH_ANY_LEXICON}
    return replace(shard, artifacts=artifacts)
