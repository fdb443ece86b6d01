"""How one shard uses the tracked phrases. The lexicon sums these."""

from conceptatlas.analyse.models.tracked_phrases import load_tracked, sample_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.stream import WordStream
from conceptatlas_ml.phrases.usage import tally_of


def run(inputs: Inputs, settings: Settings) -> Outputs:
    tracked = inputs.one("tracked_phrases")
    parses = sample_of(inputs.one("parses"), inputs.one("documents"), tracked.json("share"))
    tally = tally_of(WordStream.from_parses(parses), load_tracked(tracked), shipped_background())
    return {f"{name}.parquet": table for name, table in tally.items()}
