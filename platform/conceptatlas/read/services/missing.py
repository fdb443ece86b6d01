"""`enrich --add-missing`: the most cited works that the atlas lacks, as new documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from conceptatlas.errors import ServiceError
from conceptatlas.read.identity.citations import citation_tables
from conceptatlas.read.identity.combining import filled, with_id
from conceptatlas.read.identity.copies import find_copies
from conceptatlas.read.identity.finder import Finder
from conceptatlas.read.identity.reference_strings import parse_reference
from conceptatlas.read.identity.same_paper import ids_of
from conceptatlas.read.services.inquiry import Inquiry
from conceptatlas.read.services.journal import Entry
from conceptatlas.read.services.matching import can_be_sure_of
from conceptatlas.read.services.service import Found
from conceptatlas.store.documents import Document, documents_to_table
from conceptatlas.store.files import digest_of

# A work that the service does not know gives its place to the next, but not all the way down the list.
_SPARE_WORKS = 20


def bring_in(
    inquiry: Inquiry, documents: Sequence[Document], count: int, removed: set[str]
) -> list[Document]:
    if {document.id for document in documents}.intersection(inquiry.journal.get(("added", count)) or ()):
        return []  # The run was killed after it had stored them.
    works = [work for work in _most_cited(documents) if inquiry.service.keys(work) or can_be_sure_of(work)]
    works = [work for work in works if digest_of(work.id) not in removed][: 2 * count + _SPARE_WORKS]
    added: list[Document] = []
    records: dict[str, Found] = {}
    while works and (wanted := count - len(added)):
        asked, works = works[:wanted], works[wanted:]
        inquiry.find_by_id(asked, are_works=True)
        inquiry.find_by_title(asked, are_works=True)
        arrivals = []
        for work in asked:
            found = inquiry.found.pop(work.id, None)
            if found and found.document.title and found.document.id not in inquiry.held:
                arrivals.append(_as_document(work, found))
                records[arrivals[-1].id] = found
        arrivals = [new for new in arrivals if removed.isdisjoint(map(digest_of, ids_of(new)))]
        added += _strangers([*documents, *added], arrivals)
    for new in added:
        inquiry.adopt(new, records[new.id])
    try:
        inquiry.list_references(new.id for new in added)
        added = [replace(new, references=inquiry.found[new.id].document.references) for new in added]
        inquiry.name_works(cited for new in added for cited in new.references)
    except ServiceError:
        for new in added:  # They will not be stored, so references to them must stay whole.
            inquiry.held.pop(records[new.id].document.id, None)
        raise
    inquiry.journal.put([Entry(("added", count), [new.id for new in added])])
    return [replace(new, references=inquiry.rewritten(new.references)) for new in added]


def _most_cited(documents: Sequence[Document]) -> list[Document]:
    tables = citation_tables(documents_to_table(documents))
    counts = Counter(tables["work_citations"]["target"].to_pylist())
    works = [Document(**row | {"authors": tuple(row["authors"])}) for row in tables["works"].to_pylist()]
    return [_without_wording(works[row]) for row in sorted(counts, key=lambda row: (-counts[row], row))]


def _without_wording(work: Document) -> Document:
    """Where references give no title, as Web of Science's, their wording stands in its place."""
    reference = parse_reference(work.title) if "," in work.title else None
    return replace(work, title="") if reference and reference.wording else work


def _as_document(work: Document, found: Found) -> Document:
    """It keeps the work's id too, by which all of the work's references lead to it."""
    new = with_id(found.document, found.anthology_id or found.document.id)
    return filled(new, Document(new.id, other_ids=() if work.id == new.doi.lower() else (work.id,)))


def _strangers(held: Sequence[Document], arrivals: Sequence[Document]) -> list[Document]:
    """A work may be a paper of the atlas under a garbled reference, and two works may be one."""
    papers = [*held, *arrivals]
    strangers = []
    for first, *copies in find_copies(Finder(papers, len(held))) if arrivals else ():
        if first >= len(held):
            names = tuple(name for copy in copies for name in (papers[copy].id, *papers[copy].other_ids))
            strangers.append(filled(papers[first], Document("", other_ids=names)))
    ids = {paper.id for paper in held}
    return [paper for paper in strangers if paper.id not in ids]
