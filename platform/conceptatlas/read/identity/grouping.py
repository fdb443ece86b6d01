"""Merge the records of one run into documents, with the same result in whatever order they were read."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from conceptatlas.read.identity import combining
from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.copies import find_copies
from conceptatlas.read.identity.finder import Finder
from conceptatlas.read.records import Citation, IdKind, Intake, Problem, Record
from conceptatlas.store.documents import Document


def merge_records(records: Sequence[Record], citations: Sequence[Citation]) -> Intake:
    papers = [with_id(record) for record in records if has_words(record.document)]

    def named(index: int) -> dict[str, str]:
        record = papers[index]
        return {record.file: record.document.id} if record.kind == IdKind.EXPLICIT else {}

    finder = Finder([paper.document for paper in papers], 0, named, lambda index: _precedence(papers[index]))
    groups = [[papers[index] for index in group] for group in find_copies(finder)]
    for group in groups:
        if len(group) > 1:
            group.sort(key=_precedence)
    intake = Intake(read=len(records), merged=len(records) - len(groups))
    ids = _distinct_ids(groups, intake)
    moved = _moved(groups, ids)
    intake.contested = {key for own in moved.values() for key in own}
    for group, identifier in zip(groups, ids, strict=True):
        copies = (combining.with_new_ids(each.document, moved.get(each.file, {})) for each in group)
        intake.documents.append(reduce(combining.filled, (combining.with_id(c, identifier) for c in copies)))
    fillings = sorted((record.document for record in records if not has_words(record.document)), key=repr)
    intake.fillings = combining.fill(intake.documents, fillings)
    unplaced = combining.fill(intake.documents, combining.as_fillings(citations))
    intake.citations = [Citation(each.id, cited) for each in unplaced for cited in each.references]
    return intake


def has_words(document: Document) -> bool:
    return bool(document.title or document.abstract or document.text)


def with_id(record: Record) -> Record:
    if record.document.id:
        return record
    document = replace(record.document, id=identity.derived_id(record.document))
    return record._replace(document=document, kind=IdKind.DERIVED)


def _precedence(record: Record) -> tuple[object, ...]:
    """The best source first. Ties are settled by content, never by the order of the files."""
    document = record.document
    return (
        record.kind != IdKind.ANTHOLOGY,
        not document.title,
        record.kind == IdKind.FILE_NAME,
        identity.is_preprint(document.doi),
        -combining.richness(document),
        -len(document.abstract),
        -len(document.text),
        record.kind,
        document.id,
        repr(document),
        record.file,
    )


def _distinct_ids(groups: list[list[Record]], intake: Intake) -> list[str]:
    """Of different papers under one key, the first in precedence keeps it and the others get a suffix."""
    namers = [min(group, key=lambda record: (record.kind, record.document.id)) for group in groups]
    ids = [record.document.id for record in namers]
    counts, kept = Counter(ids), set()
    sharing = [place for place, key in enumerate(ids) if counts[key] > 1]
    for place in sorted(sharing, key=lambda place: (namers[place].kind, _precedence(groups[place][0]))):
        key, record = ids[place], namers[place]
        if key in kept:
            ids[place] = combining.free_id(key, groups[place][0].document, counts.__contains__)
            counts[ids[place]] = 1
            if record.kind < IdKind.FILE_NAME:
                cause = f"another paper has the id {key} too, so this one is {ids[place]}."
                intake.problems.append(Problem(record.file, record.place, cause, skipped=False))
        kept.add(key)
    for record, identifier in zip(namers, ids, strict=True):
        if record.kind > IdKind.EXPLICIT or identifier != record.document.id:
            intake.keys[identifier] = record.document.id
    return ids


def _moved(groups: list[list[Record]], ids: list[str]) -> dict[str, dict[str, str]]:
    """For each file, its ids that another file's paper holds. Its references mean its own papers."""
    holders = dict(zip(ids, groups, strict=True))
    moved: dict[str, dict[str, str]] = defaultdict(dict)
    for identifier, group in holders.items():
        for record in group:
            key = record.document.id
            holder = holders.get(key, group)
            if holder is not group and holder[0].file != record.file:
                moved[record.file][key] = min(identifier, moved[record.file].get(key, identifier))
    return moved
