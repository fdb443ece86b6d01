"""Languages, sentences and candidate phrases of one shard."""

from conceptatlas.analyse.corenlp.parsers import parse_with
from conceptatlas.analyse.shard_inputs import texts_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.phrases.packing import packed


def run(inputs: Inputs, settings: Settings) -> Outputs:
    return {"parses.parquet": packed(parse_with(settings["parser"], texts_of(inputs.one("documents"))))}
