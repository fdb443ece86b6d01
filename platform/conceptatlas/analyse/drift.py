"""Whether the documents have moved so far from the models that a new build would do better."""

import pyarrow.compute as pc

from conceptatlas.store.generation import Generation, Shard
from conceptatlas_ml.phrases.ids import IS_TERM

MOST_CHANGE = 0.25
# So many papers on subjects that no topic covers deserve topics of their own, however large the atlas.
LEAST_STRANGERS = 20
FAMILIARITY_LOST = 0.5


def drift_advice(generation: Generation, new_shards: int) -> str | None:
    """The last `new_shards` shards are those that have just been added."""
    advice = "Run `conceptatlas build` to learn the models anew."
    if generation.changed_since > MOST_CHANGE * generation.learned_from:
        return (
            f"{generation.changed_since:,} documents came, changed or went since the models were learned "
            f"from {generation.learned_from:,}. {advice}"
        )
    if not 0 < new_shards < len(generation.shards):
        return None
    new, old = generation.shards[-new_shards], generation.shards[0]
    if len(new.artifacts["parses"].table("parses", ["language"])) < LEAST_STRANGERS:
        return None
    here, usual = _familiar_share(generation, new), _familiar_share(generation, old)
    if here < FAMILIARITY_LOST * usual:
        return f"The topics know {here:.0%} of the new papers' terms, against {usual:.0%} of the others'. {advice}"
    return None


def _familiar_share(generation: Generation, shard: Shard) -> float:
    mentions = shard.artifacts["mentions"].table("mentions", ["concept", "termhood"])
    terms = mentions.filter(pc.field("termhood") >= IS_TERM)["concept"]
    known = generation.artifacts["topic_model"].table("phrases")["id"].combine_chunks()
    return float(pc.mean(pc.is_in(terms, value_set=known)).as_py() or 0)
