"""Languages, sentences and candidate phrases of one shard."""

from conceptatlas.analyse.corenlp.parsers import parse_with
from conceptatlas.analyse.shard_inputs import texts_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs


def run(inputs: Inputs, settings: Settings) -> Outputs:
    return {"parses.parquet": parse_with(settings["parser"], texts_of(inputs.one("documents")))}
