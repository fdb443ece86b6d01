"""The first step to the lexicon: the corpus's acronyms, and the phrases that each shard is to tally."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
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
    tables = track_phrases(_Sample(inputs, share), shipped_background()).to_tables()
    return {"share.json": share, **{f"{name}.parquet": table for name, table in tables.items()}}


@lru_cache(maxsize=1)
def load_tracked(artifact: Artifact) -> Tracked:
    return Tracked.from_tables(artifact.tables())


def sample_of(parses: Artifact, documents: Artifact, share: float) -> pa.Table:
    """The same with any seed, so that concepts keep their ids."""
    return parsed_texts(parses, documents, sampled_rows(parses, documents, share, seed=0))[0]


@dataclass(frozen=True)
class _Sample:
    """Can be gone through several times, with one shard in memory."""

    inputs: Inputs
    share: float

    def __iter__(self) -> Iterator[pa.Table]:
        for parses, documents in zip(self.inputs.each("parses"), self.inputs.each("documents"), strict=True):
            yield sample_of(parses, documents, self.share)
