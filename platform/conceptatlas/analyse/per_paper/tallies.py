"""How one shard uses the tracked phrases. The lexicon sums these."""

from functools import lru_cache

from conceptatlas.analyse.models.tracked_phrases import sample_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.stream import WordStream
from conceptatlas_ml.phrases.tracking import Tracked
from conceptatlas_ml.phrases.usage import tally_of


def run(inputs: Inputs, settings: Settings) -> Outputs:
    tracked = inputs.one("tracked_phrases")
    parses = sample_of(inputs.one("parses"), inputs.one("documents"), tracked.json("share"))
    tally = tally_of(WordStream.from_parses(parses), load_tracked(tracked), shipped_background())
    return {f"{name}.parquet": table for name, table in tally.items()}


@lru_cache(maxsize=1)
def load_tracked(artifact: Artifact) -> Tracked:
    return Tracked.from_tables(artifact.tables())
