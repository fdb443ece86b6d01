"""A record of PubMed's XML, and one of EndNote's, which Zotero and Mendeley write too."""

from lxml import etree

from conceptatlas.read import fields
from conceptatlas.read.formats.bibliographic import Description
from conceptatlas.read.formats.names import people_in

Element = etree._Element
PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"


def _texts(element: Element, *paths: str) -> list[str]:
    """What the first of the paths that has any text holds, without its formatting."""
    for path in paths:
        if found := [text for each in element.iterfind(path) if (text := _all_text(each))]:
            return found
    return []


def _text(element: Element, *paths: str) -> str:
    return next(iter(_texts(element, *paths)), "")


def _all_text(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def describe_pubmed(record: Element) -> Description:
    article = next(record.iter("Article", "BookDocument"), record)
    pmid, title = _text(record, "*/PMID"), _text(article, "ArticleTitle").strip()
    title = "" if title.startswith("[Not Available]") else title
    sections = article.findall("Abstract/AbstractText") or record.findall("*/OtherAbstract[1]/AbstractText")
    people = article.findall("AuthorList/Author") or article.findall("Book/AuthorList/Author")
    return Description(
        database_id=pmid,
        title=title or _text(article, "VernacularTitle", "Book/BookTitle"),
        abstract=" ".join(map(_labelled, sections)),
        year=_text(article, ".//PubDate/Year", ".//PubDate/MedlineDate", "ArticleDate/Year"),
        authors=list(map(_pubmed_name, people)),
        venue=_text(article, "Journal/Title", "Journal/ISOAbbreviation"),
        booktitle=_text(article, "Book/BookTitle") if title else "",
        pages=_text(article, "Pagination/MedlinePgn"),
        url=pmid and f"{PUBMED}{pmid}/",
        doi=_text(record, "*/ArticleIdList/ArticleId[@IdType='doi']", ".//ELocationID[@EIdType='doi']"),
        # A title in square brackets is a translation, and the abstract is in English too.
        language="" if title.startswith("[") else _text(article, "Language"),
        keywords=_texts(record, "*/KeywordList/Keyword", "*/MeshHeadingList/MeshHeading/DescriptorName"),
        references=list(map(_pubmed_reference, record.iter("Reference"))),
        retracted="Retracted Publication" in _texts(article, ".//PublicationType"),
    )


def _labelled(section: Element) -> str:
    label = section.get("Label", "UNLABELLED")
    return _all_text(section) if label == "UNLABELLED" else f"{label}: {_all_text(section)}"


def _pubmed_name(author: Element) -> str:
    parts = (
        _text(author, "ForeName", "Initials"),
        _text(author, "LastName", "CollectiveName"),
        _text(author, "Suffix"),
    )
    return " ".join(parts)


def _pubmed_reference(reference: Element) -> str:
    citation = _text(reference, "Citation")
    doi, pmid = (_text(reference, f".//ArticleId[@IdType='{kind}']") for kind in ("doi", "pubmed"))
    return " ".join(
        [citation, f"https://doi.org/{doi}" if doi not in citation else "", pmid and f"{PUBMED}{pmid}/"]
    )


def describe_endnote(record: Element) -> Description:
    accession, urls = (
        _text(record, "accession-num"),
        _texts(record, "urls/related-urls/url", "urls/web-urls/url"),
    )
    dois = _texts(record, "electronic-resource-num") + [url for url in urls if "doi.org/" in url]
    return Description(
        database_id=accession if accession.startswith("WOS:") else "",
        title=_text(record, "titles/title"),
        abstract=_text(record, "abstract"),
        year=_text(record, "dates/year", "dates/pub-dates/date"),
        authors=people_in(
            _texts(record, "contributors/authors/author", "contributors/secondary-authors/author")
        ),
        venue=_text(record, "periodical/full-title", "titles/secondary-title", "titles/alt-title"),
        pages=_text(record, "pages"),
        url=urls[0] if urls else "",
        doi=next(filter(fields.parse_doi, dois), ""),
        language=_text(record, "language"),
        keywords=[word for keyword in _texts(record, "keywords/keyword") for word in keyword.split(";")],
        notes=_text(record, "notes"),
    )
