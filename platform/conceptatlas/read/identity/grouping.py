"""Merge the records of one run into documents, with the same result in whatever order they were read."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import reduce

from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.combining import filled, richness, with_citations, with_new_ids
from conceptatlas.read.records import Citation, IdKind, Intake, Problem, Record
from conceptatlas.store.documents import Document

# Each record is compared with at most this many others of its bucket, which keeps the work linear.
_COMPARISONS = 30
Sameness = Callable[[Record, Record], bool]


def merge_records(records: Sequence[Record], citations: Sequence[Citation]) -> Intake:
    records = [_with_id(record) for record in records]
    groups = _Groups(records)
    groups.join_alike(lambda document: document.id, _same_under_one_id)
    groups.join_alike(
        lambda document: document.doi.lower(), lambda a, b: identity.same_by_doi(a.document, b.document)
    )
    for bucket in (_title_year_author, lambda document: identity.text_key(document.title)):
        groups.join_alike(bucket, lambda a, b: identity.same_by_title(a.document, b.document), wary=True)

    members = groups.members()
    papers = [_combined(group) for group in members]
    intake = Intake(read=len(records), merged=len(records) - len(papers))
    documents = _with_distinct_ids(papers, intake)
    new_ids = {
        record.document.id: document.id
        for group, document in zip(members, documents, strict=True)
        for record in group
        if record.document.id != document.id and record.kind <= IdKind.DATABASE
    }
    for document in documents:
        new_ids.pop(document.id, None)
    citations = [Citation(new_ids.get(citing, citing), cited) for citing, cited in citations]
    documents, intake.citations = with_citations(documents, citations)
    intake.documents = [with_new_ids(document, new_ids) for document in documents] if new_ids else documents
    return intake


def _with_id(record: Record) -> Record:
    if record.document.id:
        return record
    document = replace(record.document, id=identity.derived_id(record.document))
    return record._replace(document=document, kind=IdKind.DERIVED)


def _title_year_author(document: Document) -> Hashable:
    if not (document.year and document.authors):
        return None
    return identity.text_key(document.title), document.year, document.authors[0]


def _same_under_one_id(one: Record, other: Record) -> bool:
    if one.kind.is_unique and other.kind.is_unique:
        return IdKind.ANTHOLOGY in (one.kind, other.kind) or not identity.clearly_differ(
            one.document, other.document
        )
    if IdKind.ANTHOLOGY in (one.kind, other.kind):
        return not identity.clearly_differ(one.document, other.document)
    return identity.same_under_one_key(one.document, other.document)


def _precedence(record: Record) -> tuple[object, ...]:
    """Richest first. Ties are settled by content, never by the order of the files."""
    document = record.document
    return (
        record.kind != IdKind.ANTHOLOGY,
        record.kind == IdKind.FILE_NAME,
        -richness(document),
        -len(document.abstract),
        -len(document.text),
        record.kind,
        document.id,
        repr(replace(document, text="")),
        document.text,
        record.file,
    )


class _Groups:
    """Union-find that never joins two Anthology ids, or two explicit ids of one file."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._records = records
        self._parents = list(range(len(records)))
        self._members: dict[int, list[int]] = {}
        self._claims: dict[int, dict[str, str]] = {}

    def join_alike(
        self, bucket_of: Callable[[Document], Hashable], same: Sameness, *, wary: bool = False
    ) -> None:
        """If `wary`, a record that lacks a DOI or a year cannot tie together two that differ in theirs."""
        buckets: dict[Hashable, list[int]] = defaultdict(list)
        for index, record in enumerate(self._records):
            if key := bucket_of(record.document):
                buckets[key].append(index)
        shared = [key for key, bucket in buckets.items() if len(bucket) > 1]
        for key in sorted(shared, key=repr):
            leaders: list[int] = []
            for index in sorted(buckets[key], key=lambda index: _precedence(self._records[index])):
                if not any(self._join(leader, index, same, wary) for leader in leaders[-_COMPARISONS:]):
                    leaders.append(index)

    def members(self) -> list[list[Record]]:
        """The groups, in the order in which each was first met."""
        roots = dict.fromkeys(self._root(index) for index in range(len(self._records)))
        return [[self._records[index] for index in self._members.get(root, [root])] for root in roots]

    def _root(self, index: int) -> int:
        while self._parents[index] != index:
            self._parents[index] = self._parents[self._parents[index]]
            index = self._parents[index]
        return index

    def _claims_of(self, root: int) -> dict[str, str]:
        if root in self._claims:
            return self._claims[root]
        record = self._records[root]
        if record.kind == IdKind.ANTHOLOGY:
            return {"": record.document.id}
        return {record.file: record.document.id} if record.kind == IdKind.EXPLICIT else {}

    def _contradict(self, root: int, joining: int) -> bool:
        one, other = (
            [self._records[index].document for index in self._members.get(group, [group])[:_COMPARISONS]]
            for group in (root, joining)
        )
        if any(identity.dois_differ(first, second) for first in one for second in other):
            return True
        years, more = (
            {paper.year for paper in group if paper.year and not identity.is_bare_file(paper)}
            for group in (one, other)
        )
        return bool(years and more) and years.isdisjoint(more)

    def _join(self, one: int, other: int, same: Sameness, wary: bool) -> bool:
        root, joining = self._root(one), self._root(other)
        if root == joining:
            return True
        claims, more = self._claims_of(root), self._claims_of(joining)
        if any(claims.get(scope, claimed) != claimed for scope, claimed in more.items()):
            return False
        if not same(self._records[one], self._records[other]):
            return False
        if wary and self._contradict(root, joining):
            return False
        self._parents[joining] = root
        self._claims[root] = claims | more
        self._members.setdefault(root, [root]).extend(self._members.pop(joining, [joining]))
        return True


def _combined(group: list[Record]) -> Record:
    if len(group) == 1:
        return group[0]
    documents = [record.document for record in sorted(group, key=_precedence)]
    named = min(group, key=lambda record: (record.kind, record.document.id))
    return named._replace(document=replace(reduce(filled, documents), id=named.document.id))


def _with_distinct_ids(papers: list[Record], intake: Intake) -> list[Document]:
    """Of different papers under one key, the first in precedence keeps it and the others get a suffix."""
    documents = [paper.document for paper in papers]
    sharing: dict[str, list[int]] = defaultdict(list)
    for index, document in enumerate(documents):
        sharing[document.id].append(index)
    taken = set(sharing)
    for key in sorted(key for key, indices in sharing.items() if len(indices) > 1):
        ranked = sorted(sharing[key], key=lambda index: (papers[index].kind, _precedence(papers[index])))
        for index in ranked[1:]:
            paper = papers[index]
            documents[index] = replace(paper.document, id=free_id(key, paper.document, taken.__contains__))
            taken.add(documents[index].id)
            if paper.kind < IdKind.FILE_NAME:
                cause = f"another paper has the id {key} too, so this one is {documents[index].id}."
                intake.problems.append(Problem(paper.file, paper.place, cause, skipped=False))
    for paper, document in zip(papers, documents, strict=True):
        if paper.kind > IdKind.EXPLICIT or document.id != paper.document.id:
            intake.keys[document.id] = paper.document.id
    return documents


def suffixed_ids(key: str, document: Document) -> Iterable[str]:
    """The ids that a paper may have when its key is taken, in the order in which they are tried."""
    suffixed = f"{key}-{identity.fingerprint(document)}"
    return suffixed, f"{suffixed}-{identity.content_digest(document)}"


def free_id(key: str, document: Document, is_taken: Callable[[str], bool]) -> str:
    for candidate in suffixed_ids(key, document):
        if not is_taken(candidate):
            return candidate
    while is_taken(candidate):
        candidate += "x"
    return candidate
