"""Citations that stand in running text, such as "(Luong et al., 2015)", resolved to the corpus's papers.

Even abstracts hold some, and they go to a field's landmarks. They are good enough to rank by, but not to be
edges of the graph: the cited paper may be a namesake's, from outside the corpus.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.postings import Lists

_YEAR = re.compile(r"[ (\[]((?:19|20)\d\d)[a-f]?[);\],]")
_NAME = r"[^\W\d_][\w'’-]+"
# Matched against the reversed words before the year, which spares a search for where the names begin.
_REVERSED_NAMES = re.compile(
    rf"[ ,(]*(?:(\.? ?la \.?te) ({_NAME})|(?:s['’])?({_NAME})(?: (?:dna|&) ({_NAME}))?)"
)
_MANY = "et al"
# Among more papers by a "Wang et al." of one year, shared terms pick a wrong one, and slowly.
_MOST_NAMESAKES = 200

# The first author's surname, the second's or `_MANY` or nothing, and the year.
Key = tuple[str, str, int]


def cited_keys(text: str) -> set[Key]:
    keys = set()
    for year in _YEAR.finditer(text):
        found = _REVERSED_NAMES.match(text[max(0, year.start() - 70) : year.start()][::-1])
        if found is None:
            continue
        many, leader, last, first = ((group or "")[::-1] for group in found.groups())
        names = (leader, _MANY) if many else (first, last) if first[:1].isupper() else (last, "")
        if names[0][0].isupper():
            keys.add((names[0].lower(), names[1].lower(), int(year[1])))
    return keys


def key_of(authors: Sequence[str], year: int) -> Key:
    first, second = (name.rpartition(" ")[2].lower() for name in [*authors, "", ""][:2])
    return first, _MANY if len(authors) > 2 else second, year


def cited_in(texts: pa.ChunkedArray) -> dict[int, set[Key]]:
    rows = pc.indices_nonzero(pc.match_substring_regex(texts, _YEAR.pattern))
    return dict(zip(rows.to_pylist(), map(cited_keys, texts.take(rows).to_pylist()), strict=True))


def text_citations(
    citations: Mapping[int, set[Key]], authors: pa.Array, years: NDArray[Any], about: Lists
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The citing and the cited. Self-citations are left out."""
    keys = list(map(key_of, pc.list_slice(authors, 0, 3).to_pylist(), years.tolist()))
    papers: defaultdict[Key, list[int]] = defaultdict(list)
    for paper, key in enumerate(keys):
        papers[key].append(paper)
    pairs = []
    for citing, cited_by_it in citations.items():
        terms = frozenset(about.of(citing)[0].tolist())
        author, _, year = keys[citing]
        for key in sorted(cited_by_it):
            namesakes = papers.get(key, [])
            if author == key[0] or year < key[2] or len(namesakes) > _MOST_NAMESAKES:
                continue
            if (cited := _likeliest(namesakes, terms, about, is_pair=key[1] not in ("", _MANY))) is not None:
                pairs.append((citing, cited))
    sources, targets = np.array(pairs, np.int32).reshape(-1, 2).T
    return sources, targets


def _likeliest(papers: list[int], terms: frozenset[int], about: Lists, *, is_pair: bool) -> int | None:
    """The paper whose terms the citing text uses most. The more papers share a key, the more it must use."""
    shared = []
    for paper in papers:
        concepts, weights = about.of(paper)
        pairs = zip(concepts.tolist(), weights.tolist(), strict=True)
        shared.append((sum(weight for concept, weight in pairs if concept in terms), paper))
    (most, best), (next_most, _) = sorted([*shared, (-1, -1), (-1, -1)], reverse=True)[:2]
    # Two surnames and a year seldom fit another paper.
    least = 0.0 if is_pair else 0.3 + 0.4 * np.log2(max(len(papers), 1))
    return best if most >= least and most > 1.3 * next_most else None
