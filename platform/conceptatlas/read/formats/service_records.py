"""What OpenAlex, Semantic Scholar and Crossref say of a paper: one function for each. `.document()` ends it."""

import re

from conceptatlas.read import fields
from conceptatlas.read.formats.bibliographic import Description, page_range, split_keywords
from conceptatlas.read.formats.json_values import (
    Object,
    WrongTypeError,
    in_lower_case,
    object_at,
    objects_at,
    people_at,
    scalar,
    text_at,
    texts_at,
)

OPENALEX = "https://openalex.org/"
_SEMANTIC_SCHOLAR = "https://www.semanticscholar.org/paper/"


def describe_openalex(work: Object) -> Description:
    """The id, the authors' ids and the references are OpenAlex's, as in W2741809807."""
    people = [(object_at(entry, "author"), entry) for entry in objects_at(work, "authorships")]
    location, biblio = object_at(work, "primary_location"), object_at(work, "biblio")
    source = object_at(location, "source") or object_at(work, "host_venue")
    return Description(
        database_id=text_at(work, "id").removeprefix(OPENALEX),
        title=text_at(work, "title", "display_name"),
        abstract=_from_inverted_index(object_at(work, "abstract_inverted_index"))
        or text_at(work, "abstract"),
        year=text_at(work, "publication_year", "publication_date"),
        authors=[text_at(who, "display_name") or text_at(entry, "raw_author_name") for who, entry in people],
        author_ids=[text_at(who, "id").removeprefix(OPENALEX) for who, _ in people],
        venue=text_at(source, "display_name"),
        pages=page_range(text_at(biblio, "first_page"), text_at(biblio, "last_page")),
        url=text_at(location, "landing_page_url") or text_at(work, "id"),
        doi=text_at(work, "doi"),
        language=text_at(work, "language"),
        keywords=texts_at(work, "keywords", "display_name", "keyword"),
        citation_count=text_at(work, "cited_by_count"),
        references=[cited.removeprefix(OPENALEX) for cited in texts_at(work, "referenced_works")],
        retracted=work.get("is_retracted") is True,
    )


def _from_inverted_index(index: Object) -> str:
    placed = []
    for word, positions in index.items():
        if not isinstance(positions, list) or not all(isinstance(position, int) for position in positions):
            raise WrongTypeError('"abstract_inverted_index" must give a list of positions for each word.')
        placed += [(position, word[:200]) for position in positions]
    abstract = " ".join(word for _, word in sorted(placed))
    # Abstracts from repositories have their line breaks spelled out.
    return fields.storable(re.sub(r"\\n(?!(?:u|eq?|abla|ot|otin)\b)", " ", abstract))


def describe_semantic_scholar(paper: Object) -> Description:
    """The id is the paper's hash. A reference is written out, and ends in its DOI and addresses."""
    paper = in_lower_case(paper)  # as the bulk data sets have it
    ids, journal = object_at(paper, "externalids"), object_at(paper, "journal")
    paper_id, corpus_id = text_at(paper, "paperid"), text_at(paper, "corpusid")
    people = people_at(paper, "authors")
    return Description(
        database_id=paper_id or (corpus_id and f"CorpusId:{corpus_id}"),
        title=text_at(paper, "title"),
        abstract=text_at(paper, "abstract"),
        year=text_at(paper, "year", "publicationdate"),
        authors=[name for name, _ in people],
        author_ids=[text_at(who, "authorId") for _, who in people],
        venue=text_at(paper, "venue")
        or text_at(object_at(paper, "publicationvenue"), "name")
        or text_at(journal, "name"),
        pages=text_at(journal, "pages"),
        url=text_at(paper, "url") or (paper_id and _SEMANTIC_SCHOLAR + paper_id),
        doi=text_at(ids, "DOI") or text_at(paper, "doi"),
        keywords=texts_at(paper, "keywords", "name"),
        citation_count=text_at(paper, "citationcount"),
        references=list(map(_semantic_scholar_reference, objects_at(paper, "references")))
        or texts_at(paper, "references"),
    )


def _semantic_scholar_reference(cited: Object) -> str:
    ids = object_at(cited, "externalIds")
    addresses = {
        "https://doi.org/": text_at(ids, "DOI") or text_at(cited, "doi"),
        "https://aclanthology.org/": text_at(ids, "ACL"),
        "https://arxiv.org/abs/": text_at(ids, "ArXiv"),
        _SEMANTIC_SCHOLAR: text_at(cited, "paperId"),
    }
    authors = ", ".join(name for name, _ in people_at(cited, "authors"))
    written = _written(authors, text_at(cited, "year"), text_at(cited, "title"), text_at(cited, "venue"))
    return " ".join([written, *(start + end for start, end in addresses.items() if end)])


def describe_crossref(item: Object) -> Description:
    """CSL-JSON too, of which Crossref's form is a dialect. An author's id is the ORCID."""
    item = in_lower_case(item)
    title, subtitle = _first(item, "title"), _first(item, "subtitle")
    people = people_at(item, "author") or people_at(item, "editor")
    # A chapter has its series first, and then its book.
    containers = texts_at(item, "container-title") if isinstance(item.get("container-title"), list) else []
    return Description(
        key=text_at(item, "citation-key", "id"),
        title=f"{title}: {subtitle}" if title and subtitle not in title else title,
        abstract=text_at(item, "abstract"),
        year=_year(item, "issued") or _year(item, "published") or _year(item, "posted"),
        authors=[name for name, _ in people],
        author_ids=[text_at(who, "ORCID").rpartition("/")[2] for _, who in people],
        venue=_first(item, "container-title") or text_at(item, "event-title"),
        booktitle=containers[-1] if containers else "",
        pages=text_at(item, "page"),
        url=text_at(item, "url"),
        doi=text_at(item, "doi"),
        language=text_at(item, "language"),
        keywords=split_keywords(text_at(item, "keyword")),
        citation_count=text_at(item, "is-referenced-by-count"),
        references=list(map(_crossref_reference, objects_at(item, "reference"))),
        retracted="retraction" in texts_at(item, "updated-by", "type"),
    )


def _first(item: Object, name: str) -> str:
    value = item.get(name)
    return scalar(name, value[0] if isinstance(value, list) and value else value)


def _year(item: Object, name: str) -> str:
    date = item.get(name)
    if not isinstance(date, dict):
        return scalar(name, date)
    year = date.get("date-parts")
    while isinstance(year, list):
        year = year[0] if year else None
    return scalar(name, year) or text_at(date, "raw", "literal")


def _crossref_reference(cited: Object) -> str:
    author, year, venue = (text_at(cited, name) for name in ("author", "year", "journal-title"))
    title, doi = text_at(cited, "article-title", "volume-title"), text_at(cited, "DOI")
    written = text_at(cited, "unstructured") or _written(author, year, title, venue)
    if author and year and venue and not title and "unstructured" not in cited:
        # With no title it has the parts of Web of Science's short form.
        marked = {"V": text_at(cited, "volume"), "P": text_at(cited, "first-page"), "DOI ": doi}
        return ", ".join([author, year, venue, *(mark + part for mark, part in marked.items() if part)])
    return f"{written} https://doi.org/{doi}" if doi and doi.lower() not in written.lower() else written


def _written(authors: str, year: str, title: str, venue: str) -> str:
    """As in "Ann Lee, Li Roy (2019). Counting newts. Pond Studies."."""
    return fields.sentences(f"{authors} ({year})".strip() if year else authors, title, venue)
