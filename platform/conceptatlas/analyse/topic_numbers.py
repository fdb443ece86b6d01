"""A topic keeps its id from one build to the next, and no other topic ever gets it."""

from contextlib import suppress
from typing import Any

from conceptatlas.errors import StoreError
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.generation import Generation
from conceptatlas_ml.topics.identity import Shares, lasting_numbers

_PHRASES_COMPARED = 50


def topic_numbers(model: Artifact, last: Generation | None) -> dict[str, Any]:
    """The number of each topic of the model, and the highest that the atlas has issued."""
    count = len(model.array("alpha"))
    if last is not None:
        with suppress(StoreError):  # A build mends damaged files, so it must do without them.
            former_model, topics = last.artifacts["topic_model"], last.artifacts["topics"]
            ids = topics.table("topics", ["id"])["id"].to_pylist()[: len(former_model.array("alpha"))]
            numbers = [int(each.removeprefix("t")) for each in ids]
            issued = topics.json("issued") if topics.has("issued.json") else max(numbers)
            if former_model.digest != model.digest:
                earlier = dict(zip(numbers, _shares(former_model), strict=True))
                numbers = lasting_numbers(_shares(model), earlier, issued)
            return {"numbers": numbers, "issued": max(issued, *numbers)}
    return {"numbers": list(range(1, count + 1)), "issued": count}


def _shares(model: Artifact) -> list[Shares]:
    phrases, cells = model.table("phrases")["id"], model.table("counts").sort_by([("count", "descending")])
    topic_of, shares = cells["topic"].to_numpy(), []
    for topic in range(len(model.array("alpha"))):
        top = cells.filter(topic_of == topic)[:_PHRASES_COMPARED]
        counts = top["count"].to_numpy()
        shares.append(dict(zip(phrases.take(top["phrase"]).to_pylist(), counts / counts.sum(), strict=True)))
    return list(shares)
