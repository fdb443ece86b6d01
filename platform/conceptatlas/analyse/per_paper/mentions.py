"""Where each concept occurs in one shard, its definitions, and a name for those that the lexicon lacks."""

from collections import Counter, defaultdict
from functools import lru_cache

import pyarrow as pa

from conceptatlas.analyse.shard_inputs import dated_parses, load_lexicon, texts_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.phrases.glosses import find_glosses
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.senses import name_of


def run(inputs: Inputs, settings: Settings) -> Outputs:
    lexicon = inputs.one("lexicon")
    parses = dated_parses(inputs.one("parses"), inputs.one("documents"))
    texts = texts_of(inputs.one("documents"))
    mentions = find_mentions(parses, texts, load_lexicon(lexicon))
    return {
        "mentions.parquet": mentions,
        "names.parquet": _new_names(mentions, _known_ids(lexicon)),
        "glosses.parquet": find_glosses(mentions, parses, texts),
    }


@lru_cache(maxsize=1)
def _known_ids(lexicon: Artifact) -> frozenset[str]:
    return frozenset(lexicon.table("terms", ["id"])["id"].to_pylist())


def _new_names(mentions: pa.Table, known: frozenset[str]) -> pa.Table:
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for concept, spelling in zip(
        mentions["concept"].to_pylist(), mentions["spelling"].to_pylist(), strict=True
    ):
        if concept not in known:
            spellings[concept][spelling] += 1
    names = {"id": list(spellings), "name": list(map(name_of, spellings, spellings.values()))}
    return pa.table(names, pa.schema({"id": pa.string(), "name": pa.string()}))
