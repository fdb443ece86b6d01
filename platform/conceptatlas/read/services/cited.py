"""A service's record as a reference, which says enough to be listed by `missing` and found again."""

from conceptatlas.read.services.journal import Entry
from conceptatlas.read.services.service import Found, Service

_MOST_AUTHORS = 20
_LONGEST_TITLE = 400


def reference_to(found: Found, address: str) -> str:
    """With an address, `parse_reference` reads it back exactly."""
    work = found.document
    authors, title = "; ".join(work.authors[:_MOST_AUTHORS]), work.title[:_LONGEST_TITLE]
    if not (address or authors or work.year):
        return title
    parts = (
        f"{authors} ({work.year or 'n.d.'}). “{title}”.".strip(),
        work.doi and f"https://doi.org/{work.doi}",
        found.anthology_id and f"https://aclanthology.org/{found.anthology_id}/",
        address,
    )
    return " ".join(filter(None, parts))


def described(identifier: str, found: Found | None, service: Service) -> Entry:
    if not (found and found.document.title):
        return Entry(("work", identifier), None)
    reference = reference_to(found, service.address_of(identifier))
    return Entry(("work", identifier), reference, title=found.document.title)
