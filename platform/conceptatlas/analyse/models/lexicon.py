"""The corpus's terms: their spellings, acronyms and statistics."""

from collections import Counter
from collections.abc import Iterator

import pyarrow as pa

from conceptatlas.analyse.shard_inputs import dated_parses
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.phrases.lexicon import learn_lexicon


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
    return {f"{name}.parquet": table for name, table in learn_lexicon(_Parses(inputs)).to_tables().items()}


class _Parses:
    """Can be gone through several times, with one shard in memory."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs

    def __iter__(self) -> Iterator[pa.Table]:
        return map(dated_parses, self._inputs.each("parses"), self._inputs.each("documents"))
