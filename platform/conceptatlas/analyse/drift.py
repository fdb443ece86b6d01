"""When a change is more than a patch should carry: the corpus needs a refresh, new topics, or a new build."""

import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.store.generation import Generation, Shard
from conceptatlas.store.shards import live_ids
from conceptatlas_ml.phrases.ids import IS_TERM

# Up to this many documents, a refresh takes little longer than a patch.
ALWAYS_REFRESHED = 1_000
# A patch is made anew at each change, so these bound the time of one.
MOST_RECENT_SHARE, MOST_RECENT_DOCUMENTS, MOST_RECENT_SHARDS, MOST_RECENT_EDITS = 0.05, 5_000, 100, 100

MOST_CHANGE = 0.25
# So many papers on subjects that no topic covers deserve one. Under this share, a fit's sample has too few.
LEAST_STRANGERS, STRANGERS_SHARE = 20, 0.02
FAMILIARITY_LOST = 0.5


def needs_refresh(generation: Generation, documents: int) -> bool:
    """`documents` is the number at the last refresh."""
    refresh = generation.refresh
    return (
        documents <= ALWAYS_REFRESHED
        or refresh.documents_since > min(MOST_RECENT_SHARE * documents, MOST_RECENT_DOCUMENTS)
        or len(generation.shards) - refresh.shards > MOST_RECENT_SHARDS
        or refresh.edits_since > MOST_RECENT_EDITS
    )


def build_advice(generation: Generation) -> str | None:
    if generation.changed_since <= MOST_CHANGE * generation.learned_from:
        return None
    return (
        f"{generation.changed_since:,} documents came, changed or went since the models were learned "
        f"from {generation.learned_from:,}. Run `conceptatlas build` to learn the models anew."
    )


def misfit(generation: Generation) -> str | None:
    """Says so if the papers that came since the topics were fitted are many, and on other subjects."""
    least = max(LEAST_STRANGERS, STRANGERS_SHARE * generation.learned_from)
    if generation.changed_since_topics < least:
        return None
    new, count = list[Shard](), 0
    for shard in reversed(generation.shards[1:]):
        if (count := count + len(live_ids(shard))) > generation.changed_since_topics:
            break
        new.append(shard)
    if sum(len(live_ids(shard)) for shard in new) < least:
        return None
    here, usual = _familiar_share(generation, new), _familiar_share(generation, [generation.shards[0]])
    if here >= FAMILIARITY_LOST * usual:
        return None
    return f"The topics know {here:.0%} of the new papers' terms, against {usual:.0%} of the others'."


def _familiar_share(generation: Generation, shards: list[Shard]) -> float:
    mentions = pa.concat_tables(
        each.artifacts["mentions"].table("mentions", ["concept", "termhood"]) for each in shards
    )
    terms = mentions["concept"].filter(pc.greater_equal(mentions["termhood"], IS_TERM))
    known = generation.artifacts["topic_model"].table("phrases")["id"].combine_chunks()
    return float(pc.mean(pc.is_in(terms, value_set=known)).as_py() or 0)
