"""XML, whose first element tells whose it is. Entities and DTDs are never loaded."""

import re
from collections.abc import Iterator

from lxml import etree

from conceptatlas.errors import UnreadableError
from conceptatlas.read import fields
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.anthology import read_anthology
from conceptatlas.read.formats.xml_records import describe_endnote, describe_pubmed
from conceptatlas.read.records import Finding


def read_xml(source: SourceFile) -> Iterator[Finding]:
    root = _parse(source)
    if root.tag == "collection" and root.get("id"):
        yield from read_anthology(source, root)
        return
    if root.tag.startswith("Pubmed"):
        records, describe = root.iter("PubmedArticle", "PubmedBookArticle"), describe_pubmed
    elif root.find(".//record/titles") is not None:
        records, describe = root.iter("record"), describe_endnote
    else:
        raise UnreadableError(
            f"this XML starts with <{etree.QName(root).localname}>, and only PubMed's, EndNote's and the ACL "
            "Anthology's are read. Export the papers as RIS or BibTeX instead."
        )
    for number, record in enumerate(records, start=1):
        # Both write a whole file on one line.
        yield from describe(record).findings(source.name, f"line {record.sourceline}, record {number}")


def _parse(source: SourceFile) -> etree._Element:
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        encoding="utf-8",
    )
    try:
        root = etree.fromstring(source.text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg or "")
        raise UnreadableError(
            f"the XML is broken ({fields.one_line(cause)}).", f"line {error.lineno}"
        ) from error
    for entity in root.iter(etree.Entity):
        cause = (
            f"it uses the entity {entity.text}, and entities are never loaded. Write the text in its place."
        )
        raise UnreadableError(cause, f"line {entity.sourceline}")
    return root
