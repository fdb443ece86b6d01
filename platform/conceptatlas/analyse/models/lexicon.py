"""The corpus's terms: their spellings, acronyms and statistics."""

from conceptatlas.analyse.models.tracked_phrases import load_tracked
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.phrases.lexicon import lexicon_of
from conceptatlas_ml.phrases.survey import surveyed


def run(inputs: Inputs, settings: Settings) -> Outputs:
    survey = surveyed(
        load_tracked(inputs.one("tracked_phrases")), map(Artifact.tables, inputs.each("tallies"))
    )
    return {f"{name}.parquet": table for name, table in lexicon_of(survey).to_tables().items()}
