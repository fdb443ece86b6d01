"""Where each concept occurs in one shard, its definitions, and a name for those that the lexicon lacks."""

from collections import defaultdict

import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.shard_inputs import load_lexicon, parsed_texts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.phrases.glosses import find_glosses
from conceptatlas_ml.phrases.lexicon import Lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.senses import name_of


def run(inputs: Inputs, settings: Settings) -> Outputs:
    lexicon = load_lexicon(inputs.one("lexicon"))
    parses, texts = parsed_texts(inputs.one("parses"), inputs.one("documents"))
    mentions = find_mentions(parses, texts, lexicon)
    return {
        "mentions.parquet": mentions.drop_columns(["spelling", "word_class"]),
        "names.parquet": _new_names(mentions, lexicon),
        "glosses.parquet": find_glosses(mentions, parses, texts),
    }


def _new_names(mentions: pa.Table, lexicon: Lexicon) -> pa.Table:
    is_new = pc.is_in(mentions["concept"], lexicon.lacking(pc.unique(mentions["concept"])))
    spellings: defaultdict[str, defaultdict[str, int]] = defaultdict(lambda: defaultdict(int))
    for concept, spelling in zip(
        *mentions.select(["concept", "spelling"]).filter(is_new).to_pydict().values(), strict=True
    ):
        spellings[concept][spelling] += 1
    names = {"id": list(spellings), "name": list(map(name_of, spellings, spellings.values()))}
    return pa.table(names, pa.schema({"id": pa.string(), "name": pa.string()}))
