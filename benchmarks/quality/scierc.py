"""SciERC (Luan et al. 2018) as texts, with its spans and relations in our terms."""

import gzip
import json
import re
from dataclasses import dataclass
from pathlib import Path

KINDS = {
    "Task": "task",
    "Method": "method",
    "Material": "data",
    "Metric": "metric",
    "OtherScientificTerm": "other",
}
RELATIONS = {
    "USED-FOR": "used_for",
    "HYPONYM-OF": "kind_of",
    "PART-OF": "part_of",
    "FEATURE-OF": "part_of",
    "COMPARE": "compared_with",
    "EVALUATE-FOR": "evaluates",
}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}

# Characters of the running text.
Span = tuple[int, int]


@dataclass(frozen=True)
class Abstract:
    # With an empty title.
    text: str
    # None for a span such as "this method", which has no kind here.
    kinds: dict[Span, str | None]
    relations: dict[tuple[Span, Span], str]


def read_scierc(data: Path, split: str) -> list[Abstract]:
    abstracts = []
    with gzip.open(data / "typed" / "scierc.jsonl.gz", "rt", encoding="utf-8") as file:
        for record in map(json.loads, file):
            if record["split"] != split:
                continue
            text, starts, ends = "\n", [], []
            for word in (_BRACKETS.get(word, word) for sentence in record["sentences"] for word in sentence):
                text += "" if text[-1] in "\n([" or re.fullmatch(r"[.,;:?!)\]%]|'s", word) else " "
                starts.append(len(text))
                text += word
                ends.append(len(text))
            kinds = {(starts[a], ends[b]): KINDS.get(kind) for own in record["ner"] for a, b, kind in own}
            relations = {
                ((starts[a], ends[b]), (starts[c], ends[d])): RELATIONS[name]
                for own in record["relations"]
                for a, b, c, d, name in own
                if name in RELATIONS
            }
            abstracts.append(Abstract(text, kinds, relations))
    return abstracts


def matching_span(abstract: Abstract, start: int, end: int) -> Span | None:
    """The labelled span that shares the most characters with this one, if that is more than half of both together."""

    def share(span: Span) -> float:
        return (min(end, span[1]) - max(start, span[0])) / (max(end, span[1]) - min(start, span[0]))

    best = max(abstract.kinds, key=share, default=None)
    return best if best and share(best) > 0.5 else None
