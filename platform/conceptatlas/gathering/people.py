"""Authors and venues: one node for each, however its name is spelt."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

import pyarrow as pa

from conceptatlas.corpus import SCHEMAS
from conceptatlas.store.files import digest_of

# Well under what Neo4j can index.
LONGEST_ID = 200


def slug(name: str) -> str:
    """The same for names that differ only in case, accents or punctuation."""
    if not name.isascii():
        name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    words = "-".join(re.findall(r"\w+", name.casefold()))
    return words if 0 < len(words) <= LONGEST_ID else f"{words[:40]}-{digest_of(name)}".lstrip("-")


@lru_cache(maxsize=200_000)
def author_id(name: str) -> str:
    family, _, given = name.partition(",")
    return slug(f"{given} {family}")


def commonest_spellings(spellings: Iterable[tuple[str, str]]) -> pa.Table:
    """`id` and `name`, sorted by id, from pairs of the two."""
    counted: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
    for (identifier, name), count in Counter(spellings).items():
        counted[identifier].append((-count, name))
    ids = sorted(counted)
    return pa.table({"id": ids, "name": [min(counted[each])[1] for each in ids]}, SCHEMAS["authors"])


def gather_authors(documents: pa.Table) -> dict[str, pa.Table]:
    rows, positions, spellings = [], [], []
    lists = zip(documents["authors"].to_pylist(), documents["author_ids"].to_pylist(), strict=True)
    for row, (names, ids) in enumerate(lists):
        # Namesakes on one paper cannot be told apart, and two nodes share one edge at most.
        distinct = dict(zip(ids or map(author_id, names), names, strict=True))
        spellings.extend(distinct.items())
        rows.extend([row] * len(distinct))
        positions.extend(range(1, len(distinct) + 1))
    authors = commonest_spellings(spellings)
    row_of = {identifier: row for row, identifier in enumerate(authors["id"].to_pylist())}
    authorships = {"document": rows, "author": [row_of[each] for each, _ in spellings], "position": positions}
    return {"authors": authors, "authorships": pa.table(authorships, SCHEMAS["authorships"])}
