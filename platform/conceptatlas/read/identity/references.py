"""Turn references into citations: of the atlas's documents, and of the works that it does not hold."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.finder import Finder
from conceptatlas.read.identity.garbled import Likeness, content_words, garbled_keys, likeness
from conceptatlas.read.identity.reference_strings import Reference, ids_in, parse_reference
from conceptatlas.store.corpus_tables import SCHEMAS
from conceptatlas.store.documents import Document

Value = TypeVar("Value")

_COMPARED = ("id", "title", "year", "authors", "venue", "url", "doi", "pages", "role", "other_ids")
_ADDRESSES = {
    r"W\d+": "https://openalex.org/{}",
    identity.ANTHOLOGY_ID.pattern: "https://aclanthology.org/{}/",
}
# Well under what Neo4j can index.
_LONGEST_ID = 200


def citation_tables(documents: pa.Table) -> dict[str, pa.Table]:
    """The corpus's `citations`, `works` and `work_citations`: sorted, with no repeats and no loops."""
    lists = documents["references"].combine_chunks()
    spellings = lists.flatten().dictionary_encode()
    counts = np.bincount(spellings.indices.to_numpy(), minlength=len(spellings.dictionary))
    works, found = _resolve(
        documents, dict(zip(spellings.dictionary.to_pylist(), counts.tolist(), strict=True))
    )
    # Works are numbered on from the documents.
    rows: dict[int | str, int] = {work.id: len(documents) + row for row, work in enumerate(works)}
    named = [found.get(spelling, -1) for spelling in spellings.dictionary.to_pylist()]
    targets = np.array([rows.get(each, each) for each in named], np.int64)[spellings.indices.to_numpy()]
    sources = pc.list_parent_indices(lists).to_numpy()
    sources, targets = np.divmod(
        np.unique((sources << 32 | targets)[(targets >= 0) & (targets != sources)]), 1 << 32
    )
    inside = targets < len(documents)
    return {
        "citations": pa.table({"source": sources[inside], "target": targets[inside]}),
        "works": pa.table(
            {name: [getattr(each, name) for each in works] for name in SCHEMAS["works"].names},
            SCHEMAS["works"],
        ),
        "work_citations": pa.table({"source": sources[~inside], "target": targets[~inside] - len(documents)}),
    }


def resolve_references(documents: pa.Table) -> pa.Table:
    """The pairs `source` cites `target` among the documents, as sorted ids."""
    pairs = citation_tables(documents)["citations"]
    ids = pa.table({end: documents["id"].take(pairs[end]) for end in pairs.column_names})
    return ids.sort_by([("source", "ascending"), ("target", "ascending")])


def _resolve(documents: pa.Table, counts: dict[str, int]) -> tuple[list[Document], dict[str, int | str]]:
    """The works by id, and for each spelling the row of its document or the id of its work."""
    aliases = documents["other_ids"].combine_chunks()
    rows = dict(zip(aliases.flatten().to_pylist(), pc.list_parent_indices(aliases).to_pylist(), strict=True))
    rows |= {name: row for row, name in enumerate(documents["id"].to_pylist())}
    found: dict[str, int | str] = {spelling: rows[spelling] for spelling in counts if spelling in rows}
    spelt: dict[Reference, list[str]] = {}
    for spelling in sorted(counts.keys() - rows.keys()):
        if reference := parse_reference(spelling):
            spelt.setdefault(reference, []).append(spelling)
    if not spelt:
        return [], found
    uses = {reference: sum(counts[each] for each in spellings) for reference, spellings in spelt.items()}
    # The fullest first, so that a reference which could be either of two works finds both before it.
    references = sorted(spelt, key=lambda each: (not each.pages, not each.authors, not each.doi, -uses[each]))
    held_rows, held = _candidates(documents, references)
    works: dict[str, Document] = {}
    for group in _groups(Finder([*held, *references], len(held))):
        members = [references[index - len(held)] for index in group if index >= len(held)]
        target: int | str
        if group[0] < len(held):
            target = held_rows[group[0]]
        else:
            work = _work({member: uses[member] for member in members})
            # A work that was exported and then added has its id still.
            target = rows[work.id] if work.id in rows else works.setdefault(work.id, work).id
        found |= {spelling: target for member in members for spelling in spelt[member]}
    return [works[name] for name in sorted(works)], found


def _candidates(documents: pa.Table, references: list[Reference]) -> tuple[list[int], list[Document]]:
    """The documents that share an id, a title or a first author with some reference, and their rows."""
    wanted = {key for each in references for key in (*_identifiers(each), *identity.title_keys(each))} - {""}
    surnames = {identity.first_surname(each) for each in references if each.authors}
    columns = [documents[name].to_pylist() for name in ("id", "title", "url", "doi", "other_ids")]
    leaders = pc.binary_join(pc.list_slice(documents["authors"], 0, 1), "").to_pylist()
    rows = [
        row
        for row, (leader, name, title, url, doi, ids) in enumerate(zip(leaders, *columns, strict=True))
        if identity.surname(leader) in surnames
        or not wanted.isdisjoint(_names(name, url, doi, *ids))
        or not wanted.isdisjoint(map(identity.text_key, identity.title_forms(title)))
    ]
    chosen = documents.select(_COMPARED).take(pa.array(rows, pa.int64())).to_pylist()
    return rows, [
        Document(**each | {name: tuple(each[name]) for name in ("authors", "other_ids")}) for each in chosen
    ]


def _groups(finder: Finder) -> list[list[int]]:
    finder.join(_identifiers, lambda one, other: True, lessons=True)
    by_title = (_within(years, _same_title) for years in (0, 2))
    finder.join(identity.title_keys, *by_title, _is_another_edition, apart=identity.dois_differ)
    finder.join(garbled_keys, _within(1, _alike_title), apart=_places_differ)
    finder.join(identity.title_keys, _within(2, _is_bare_title), apart=identity.dois_differ, sure=True)
    finder.join(_author_and_year, _same_place, apart=_places_differ, sure=True)
    return finder.groups()


def _identifiers(paper: Document) -> list[str]:
    if isinstance(paper, Reference):
        return [*paper.other_ids, paper.doi.lower()]
    return _names(paper.id, paper.url, paper.doi, *paper.other_ids)


def _names(identifier: str, url: str, doi: str, *other_ids: str) -> list[str]:
    says_more = url and (identifier not in url or "arxiv" in url)
    return [identifier, url, doi.lower(), *other_ids, *(ids_in(url) if says_more else ())]


def _within(years: int, test: Callable[[Document, Document], bool]) -> Callable[[Document, Document], bool]:
    """A preprint is often cited a year or two before the paper appears. A short title allows one year."""

    def is_near(one: Document, other: Document) -> bool:
        gap = abs(one.year - other.year) if one.year and other.year else min(years, 1)
        return gap <= (years if identity.is_telling(one.title) else min(years, 1)) and test(one, other)

    return is_near


def _same_title(one: Document, other: Document) -> bool:
    return bool(one.authors and other.authors) and not identity.authors_differ(one, other)


def _is_another_edition(one: Document, other: Document) -> bool:
    are_cited = isinstance(one, Reference) and isinstance(other, Reference)
    return (
        are_cited
        and identity.is_telling(one.title)
        and _same_title(one, other)
        and not _pages_differ(one, other)
    )


def _alike_title(one: Document, other: Document) -> bool:
    least = Likeness.MISSPELT if identity.years_differ(one, other) else Likeness.SUBTITLE
    return _same_title(one, other) and likeness(one, other) >= least


def _is_bare_title(one: Document, other: Document) -> bool:
    is_title_alone = any(
        isinstance(each, Reference) and not (each.authors or each.year) for each in (one, other)
    )
    return not (one.authors and other.authors) and (is_title_alone or identity.is_telling(one.title))


def _author_and_year(paper: Document) -> list[Hashable]:
    if not paper.year:
        return []
    name = identity.first_surname(paper)
    initials = {words[0][0] for text in (paper.venue, paper.title[:30]) if (words := content_words(text))}
    return [(name, paper.year, part) for part in (*initials, _first_page(paper), _volume(paper)) if part]


def _first_page(paper: Document) -> str:
    return paper.pages.partition("-")[0]


def _volume(paper: Document) -> str:
    return paper.volume if isinstance(paper, Reference) else ""


def _pages_differ(one: Document, other: Document) -> bool:
    return bool(one.pages and other.pages) and _first_page(one) != _first_page(other)


def _places_differ(one: Document, other: Document) -> bool:
    volumes = {_volume(one), _volume(other)} - {""}
    is_short = not (one.title and other.title)
    return identity.dois_differ(one, other) or len(volumes) > 1 or (is_short and _pages_differ(one, other))


def _same_place(one: Document, other: Document) -> bool:
    """Where one has no title: the same author and year, and the same first page, journal or book."""
    short, full = sorted((one, other), key=lambda each: bool(each.title))
    if short.title or not isinstance(short, Reference) or identity.authors_differ(one, other):
        return False
    if short.authors and short.pages == _first_page(full) and short.pages not in ("", "1"):
        return True
    if short.authors and not full.title and short.volume == _volume(full):
        # Two abbreviations of one book or series keep different words of it.
        ours, theirs = ({word[:4] for word in content_words(each.venue)} for each in (short, full))
        if len(ours & theirs) >= max(2, len(ours | theirs) / 2) and "".join(ours ^ theirs | {"a"}).isalpha():
            return True
    names = (full.venue, full.title if not short.volume else "")
    return any(_abbreviates(short.venue, name) or _abbreviates(name, short.venue) for name in names)


def _abbreviates(short: str, full: str) -> bool:
    """Whether "J WILDLIFE MANAGE" stands for "The Journal of Wildlife Management"."""
    parts, words = content_words(short), content_words(full)
    remaining = iter(words)
    in_order = all(
        any(word.startswith(part) or part.startswith(word) for word in remaining) for part in parts
    )
    # Web of Science cuts a name off at 20 characters.
    return (
        bool(parts) and in_order and (len(parts) >= sum(len(word) > 3 for word in words) or len(short) >= 18)
    )


def _work(uses: dict[Reference, int]) -> Document:
    """Each field as most of its references give it."""

    def commonest(field: Callable[[Reference], Value], among: Iterable[Reference] = uses) -> Value:
        votes: Counter[Value] = Counter()
        for reference in among:
            votes[field(reference)] += uses[reference]
        return max(votes, key=lambda value: (bool(value), votes[value]))

    ids = sorted({name for reference in uses for name in reference.other_ids})
    published = [each for each in uses if each.doi and not identity.is_preprint(each.doi)]
    doi = commonest(lambda each: each.doi, published or uses)
    title = commonest(lambda each: each.title) or commonest(lambda each: each.wording)
    leader = commonest(identity.first_surname)
    authors = max((each.authors for each in uses if identity.first_surname(each) == leader), key=_fullness)
    known = (
        form.format(name) for name in ids for kind, form in _ADDRESSES.items() if re.fullmatch(kind, name)
    )
    url = f"https://doi.org/{doi}" if doi else commonest(lambda each: each.url) or next(known, "")
    work = Document("", title, year=commonest(lambda each: each.year), authors=authors, doi=doi, url=url)
    name = doi.lower() or (ids[0] if ids else identity.derived_id(work))
    return replace(work, id=name if len(name) <= _LONGEST_ID else f"{name[:40]}-{identity.digest(name)}")


def _fullness(authors: Sequence[str]) -> tuple[int, int]:
    return len(authors), sum(map(len, authors))
