"""Languages, sentences and candidate phrases of one shard."""

from conceptatlas.pipeline.task import Inputs, Settings
from conceptatlas.stages.shard_inputs import texts_of
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.phrases.parsing import parse_texts


def run(inputs: Inputs, settings: Settings) -> Outputs:
    return {"parses.parquet": parse_texts(texts_of(inputs.one("documents")))}
