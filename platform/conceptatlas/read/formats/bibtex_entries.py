"""The entries that bibtexparser finds, with their @string macros and # joins worked out."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from conceptatlas.read import limits
from conceptatlas.read.records import Problem

# bibtexparser stops at a % comment between fields, and at an entry with no key, as EndNote writes them.
_COMMENTS = re.compile(r"\n%.*|,(?<=[}\"\d],)(?:\s*+%.*)+")
_NO_KEY = re.compile(r"(@(?!(?i:string))\w+\s*\{)(?=\s*[\w-]+\s*=)")
BRACED = r"\{(?:[^{}\\]++|\\.|" * 12 + r"(?!)" + r")*+\}" * 12
# Where a comma is missing, the next field is folded into this one's value.
_PIECE = re.compile(rf'(?s)([\w-]++)\s*=|({BRACED}|"(?:[^"{{\\]++|\\.|{BRACED}|\{{)*+")|([^\s#]++)')
_JOINERS = {"author": " and ", "keywords": "; ", "keyword": "; "}
_NAMED_IF_LACKING = {"title", "author", "journal", "journaltitle", "booktitle", "year", "abstract"}


class Entry(NamedTuple):
    place: str
    key: str
    values: dict[str, str]


def read_entries(file: str, text: str) -> Iterator[Entry | Problem]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    if len(text) > limits.RECORD_CHARACTERS:  # refuse before the slow part
        longest = max(re.finditer("[^@]+", text), key=lambda stretch: stretch.end() - stretch.start())
        line = text.count("\n", 0, longest.start()) + 1
        limits.check_record_size(file, f"line {line}", longest.end() - longest.start())
    text = _COMMENTS.sub(lambda comment: comment[0][0] + "\n" * comment[0].count("\n", 1), f"\n{text}")
    text = _NO_KEY.sub(r"\1,", text[1:])
    macros = _Macros(file, limits.RECORD_CHARACTERS + 10 * len(text))
    in_comment = False
    for found in parse_string(text, parse_stack=[]).blocks:
        # A key or a field that is there twice is no fault here.
        block = getattr(found, "ignore_error_block", None) or found
        place, raw = f"line {(block.start_line or 0) + 1}", block.raw or ""
        if isinstance(block, model.ImplicitComment):
            in_comment = in_comment and not raw.startswith("}")
            if re.match(r",\s*[\w-]+\s*=", raw):
                yield Problem(
                    file,
                    place,
                    "there is one } too many, so the fields after it are lost.",
                    skipped=False,
                    damaged=True,
                )
            elif opening := re.search(r"(?im)^ *@(?!comment)[a-z]{2,30}\b", raw):
                yield Problem(file, place, f"{opening[0].strip()} is not followed by {{.")
        elif isinstance(block, model.ParsingFailedBlock):
            in_comment = raw.lower().startswith("@comment")
            name, cause = re.split("[,\n]", raw[:80])[0], getattr(block.error, "abort_reason", "").strip(". ")
            yield from (
                () if in_comment else [Problem(file, place, f"the entry {name} is broken. {cause[:200]}.")]
            )
        elif isinstance(block, model.String):
            macros.texts |= macros.values(place, [(block.key, block.value)])[0]
        elif isinstance(block, model.Entry) and not in_comment:
            values, undefined = macros.values(place, [(each.key, each.value) for each in block.fields])
            for name in sorted(undefined.keys() & _NAMED_IF_LACKING):
                cause = f"no @string defines {undefined[name]}, so the {name} of {block.key} lacks it."
                yield Problem(file, place, cause, skipped=False)
            yield Entry(place, block.key, values)


@dataclass
class _Macros:
    file: str
    # Macros that double each other would fill the memory from a few lines.
    characters_left: int
    texts: dict[str, str] = field(default_factory=dict)

    def values(self, place: str, fields: list[tuple[str, str]]) -> tuple[dict[str, str], dict[str, str]]:
        """The text of each field, and the macro that it lacks, if any."""
        values: dict[str, str] = {}
        undefined = {}
        for key, written in fields:
            name = key.rpartition("\n")[2].strip().lower()
            if values.get(name):
                if name not in _JOINERS:
                    continue
                values[name] += _JOINERS[name]
            for following, enclosed, word in _PIECE.findall(written):
                name = following.lower() or name
                text = self.texts.get(word.lower(), "") if word[:1].isalpha() else word or enclosed[1:-1]
                if word and not text:
                    undefined[name] = word
                self.characters_left -= len(text)
                if self.characters_left < 0:
                    cause = f"its @string macros expand past the limit of {limits.RECORD_CHARACTERS:,} characters."
                    raise limits.refusal(self.file, cause, place)
                values[name] = values.get(name, "") + text
        return values, undefined
