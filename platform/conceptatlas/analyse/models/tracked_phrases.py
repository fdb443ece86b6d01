"""The first step to the lexicon: the corpus's acronyms, and the phrases that each shard is to tally."""

import math
from collections import Counter
from functools import lru_cache

import pyarrow as pa

from conceptatlas.analyse.models.samples import sampled_rows, share_with
from conceptatlas.analyse.shard_inputs import parsed_texts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.tracking import Tracked, track_phrases

# About 130,000 abstracts. A phrase that they lack is still found, as one that is new to the lexicon.
MOST_WORDS = 20_000_000
_SHARDS_AT_ONCE = 3


def run(inputs: Inputs, settings: Settings) -> Outputs:
    shards = inputs.each("parses")
    languages = Counter(
        language
        for shard in shards
        for language in shard.table("parses", ["language"])["language"].to_pylist()
    )
    if not languages["en"] and set(languages) != {"und"}:
        found = ", ".join(f"{count} {language}" for language, count in languages.most_common())
        raise InputError(
            f"No document is in English (languages found: {found}). Concepts and topics are learned from English "
            "text; other languages are not supported on their own, but stay findable beside English papers."
        )
    share = share_with(MOST_WORDS, shards)
    tables = track_phrases(_sample(inputs, share), shipped_background()).to_tables()
    return {"share.json": share, **{f"{name}.parquet": table for name, table in tables.items()}}


@lru_cache(maxsize=1)
def load_tracked(artifact: Artifact) -> Tracked:
    return Tracked.from_tables(artifact.tables())


def sample_of(parses: Artifact, documents: Artifact, share: float) -> pa.Table:
    """The same with any seed, so that concepts keep their ids."""
    return parsed_texts(parses, documents, sampled_rows(parses, documents, share, seed=0))[0]


def _sample(inputs: Inputs, share: float) -> list[pa.Table]:
    """In pieces of several shards, since each piece's vocabulary is described anew."""
    shards = zip(inputs.each("parses"), inputs.each("documents"), strict=True)
    tables = [sample_of(parses, documents, share) for parses, documents in shards]
    together = math.ceil(_SHARDS_AT_ONCE / share)
    return [pa.concat_tables(tables[start : start + together]) for start in range(0, len(tables), together)]
