"""Turn references into citations between the documents of one atlas."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pyarrow as pa

from conceptatlas.read.fields import parse_doi
from conceptatlas.read.identity import same_paper as identity

_ID_IN_ADDRESS = re.compile(
    r"(?:aclanthology\.org|aclweb\.org/anthology(?:/\w/\w{3})?|openalex\.org|pubmed\.ncbi\.nlm\.nih\.gov)"
    r"/([\w.-]+?)(?:\.pdf)?(?:/|\.?(?:\s|$))"
)
# Web of Science gives no title: "Otis DL, 1978, WILDLIFE MONOGR, V62, P1".
_WEB_OF_SCIENCE = re.compile(r"([^,]{2,60}), (\d{4}), ([^,]+)(?:,|$)")
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_PART_END = re.compile(r"[.,;?!\"“”()\[\]]")
_PREFIX = 10
_LONGEST_REFERENCE = 3000
# Shorter titles are common phrases, and count only beside their first author and their very year.
_TELLING_TITLE = 30


def resolve_references(documents: pa.Table) -> pa.Table:
    """The pairs `source` cites `target`, sorted, with no repeats and no paper citing itself."""
    import pyarrow.compute as pc

    index = _Index(documents)
    references = documents["references"].combine_chunks()
    owners = pc.list_parent_indices(references).to_pylist()
    pairs = set()
    for owner, reference in zip(owners, references.flatten().to_pylist(), strict=True):
        source, target = index.ids[owner], index.find(reference)
        if target is not None and target != source:
            pairs.add((source, target))
    ordered = sorted(pairs)
    return pa.table(
        {
            "source": pa.array([source for source, _ in ordered], pa.string()),
            "target": pa.array([target for _, target in ordered], pa.string()),
        }
    )


class _Index:
    """Each look-up table is made when the first reference needs it."""

    def __init__(self, documents: pa.Table) -> None:
        self._documents = documents
        self.ids: list[str] = documents["id"].to_pylist()
        self._known = set(self.ids)

    def find(self, reference: str) -> str | None:
        if reference in self._known:
            return reference
        reference = reference[:_LONGEST_REFERENCE]
        doi = parse_doi(reference).lower()
        if doi and doi in self._by_doi:
            return self._by_doi[doi]
        address = _ID_IN_ADDRESS.search(reference)
        name = address[1] if address else reference
        if name in self._known:
            return name
        if " " not in reference and reference.isascii():
            return self._by_address.get(name)
        if short := _WEB_OF_SCIENCE.match(reference):
            found = None if doi else self._find_by_venue(short[1], int(short[2]), short[3])
            if found:
                return found
        return self._find_by_title(reference)

    def _column(self, name: str) -> list[Any]:
        values: list[Any] = self._documents[name].to_pylist()
        return values

    @cached_property
    def _by_doi(self) -> dict[str, str]:
        rows = sorted(zip(self.ids, self._column("doi"), strict=True), reverse=True)
        return {doi.lower(): id_ for id_, doi in rows if doi}

    @cached_property
    def _by_address(self) -> dict[str, str]:
        """A paper that merged under another id is still known by the id in its address."""
        rows = sorted(zip(self.ids, self._column("url"), strict=True), reverse=True)
        return {
            match[1]: id_
            for id_, url in rows
            if url and id_ not in url and (match := _ID_IN_ADDRESS.search(url))
        }

    @cached_property
    def _years(self) -> list[int | None]:
        return self._column("year")

    @cached_property
    def _surnames(self) -> list[str]:
        return [identity.surname(authors[0]) if authors else "" for authors in self._column("authors")]

    @cached_property
    def _by_author_and_year(self) -> dict[tuple[str, int | None], list[tuple[str, str]]]:
        table = defaultdict(list)
        for row, venue in enumerate(self._column("venue")):
            table[self._surnames[row], self._years[row]].append((self.ids[row], venue or ""))
        return table

    def _find_by_venue(self, author: str, year: int, venue: str) -> str | None:
        candidates = self._by_author_and_year.get((identity.surname(author), year), [])
        matches = [id_ for id_, full in candidates if _abbreviates(venue, full)]
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def _by_title(self) -> dict[str, list[int]]:
        table = defaultdict(list)
        for row, title in enumerate(self._column("title")):
            key = identity.text_key(title or "")
            if len(key) >= _TELLING_TITLE or not identity.is_generic(title or ""):
                table[key].append(row)
        return table

    @cached_property
    def _title_lengths(self) -> dict[str, set[int]]:
        lengths = defaultdict(set)
        for key in self._by_title:
            lengths[key[:_PREFIX]].add(len(key))
        return lengths

    def _titles_in(self, reference: str) -> Iterator[str]:
        """Titles that run from one punctuation mark to another, so never a part of a longer title."""
        parts = [key for part in _PART_END.split(reference) if (key := identity.text_key(part))]
        joined = "".join(parts)
        edges = [0]
        for part in parts:
            edges.append(edges[-1] + len(part))
        ends = set(edges)
        for start, part in zip(edges, parts, strict=False):
            for length in {len(part), *self._title_lengths.get(joined[start : start + _PREFIX], ())}:
                if start + length in ends and joined[start : start + length] in self._by_title:
                    yield joined[start : start + length]

    def _find_by_title(self, reference: str) -> str | None:
        titles = set(self._titles_in(reference))
        if not titles:
            return None
        years = {int(year) for year in _YEAR.findall(reference)}
        words = set(identity.words(reference))
        is_bare_title = identity.text_key(reference) in titles
        matches = []
        for title in titles:
            for row in self._by_title[title]:
                year, surname = self._years[row], self._surnames[row]
                gap = min((abs(year - cited) for cited in years), default=0) if year else 0
                if is_bare_title:
                    fits = len(self._by_title[title]) == 1
                elif len(title) >= _TELLING_TITLE:
                    # A preprint is often cited a year or two before the paper appears.
                    fits = gap <= 2 and (not surname or surname in words)
                else:
                    fits = surname in words and year in years
                if fits:
                    matches.append((-len(title), gap, self.ids[row]))
        return min(matches)[2] if matches else None


def _abbreviates(short: str, full: str) -> bool:
    """Whether "J WILDLIFE MANAGE" stands for "The Journal of Wildlife Management"."""
    parts = identity.words(short)
    remaining = iter(identity.words(full))
    long_words = sum(len(word) > 3 for word in identity.words(full))
    in_order = all(any(word.startswith(part) for word in remaining) for part in parts)
    return bool(parts) and in_order and (len(parts) >= long_words or len(parts) >= 4)
