"""A book's lessons as documents: their titles, ids, addresses and what they refer to."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from conceptatlas.read import fields
from conceptatlas.read.books.bibliography import PrintedBibliography, bare_entry
from conceptatlas.read.books.cutting import Cut, cut_into_lessons
from conceptatlas.read.books.headings import is_bibliography, is_number, is_vague
from conceptatlas.read.books.roles import label
from conceptatlas.read.books.sections import Book, Section, count_words
from conceptatlas.read.identity.same_paper import slug, surname, words
from conceptatlas.store.documents import Document

_ABSTRACT_WORDS = 80
# A word that a larger share of the lessons use does not say which of them it heads.
_TELLING_SHARE = 0.1


def lessons_of(book: Book) -> list[Document]:
    cuts = cut_into_lessons(book.chapters)
    texts = ["\n".join(part for section in cut.sections for part in section.paragraphs) for cut in cuts]
    ids = list(_ids(book, cuts))
    root = posixpath.commonpath([posixpath.dirname(cut.head.path) for cut in cuts] or [""])
    titles = _titles(book, cuts, texts)
    references = _references(book, cuts, ids, texts)
    return [
        Document(
            id=id_,
            title=title,
            abstract=_opening(cut),
            text=text,
            authors=book.imprint.authors,
            url=_address(book, cut.head),
            pages=_pages(cut) or ("" if _address(book, cut.head) else _file(cut.head, root)),
            keywords=fields.distinct(
                section.title
                for section in cut.sections
                if section.title not in (*cut.above, cut.head.title) and not is_vague(section.title)
            ),
            references=cited,
            role="lesson",
            book=book.imprint.title,
            position=position,
        )
        for position, (cut, id_, title, text, cited) in enumerate(
            zip(cuts, ids, titles, texts, references, strict=True), start=1
        )
    ]


def _ids(book: Book, cuts: Sequence[Cut]) -> Iterator[str]:
    """From names and not from places, so that a new chapter leaves the other lessons their ids."""
    author = "".join(surname(name) for name in book.imprint.authors[:1])
    prefix = "-".join(words(f"{author} {book.imprint.title}")[:7])
    repeats = Counter(slug(cut.head.title) for cut in cuts)
    taken: Counter[str] = Counter()
    for cut in cuts:
        needs_chapter = repeats[slug(cut.head.title)] > 1 or is_vague(cut.head.title)
        name = slug(" ".join([*cut.above[-1:] * needs_chapter, cut.head.title]))[:80].rstrip("-")
        taken[name] += 1
        yield f"{prefix}.{name}" if taken[name] == 1 else f"{prefix}.{name}.{taken[name]}"


def _titles(book: Book, cuts: Sequence[Cut], texts: Sequence[str]) -> Iterator[str]:
    repeats = Counter(cut.head.title.lower() for cut in cuts)
    using = Counter(word for text in texts for word in {word.removesuffix("s") for word in words(text)})
    for cut in cuts:
        title, own = cut.head.title, [word.removesuffix("s") for word in words(cut.head.title)]
        is_page = cut.head.path and not cut.head.fragment
        is_common = not is_page and len(own) == 1 and using[own[0]] > max(_TELLING_SHARE * len(cuts), 3)
        named = [part.title for part in cut.sections if part is cut.head or part in cut.joined]
        named = [name for name in named if not is_vague(name)]
        opens_chapter = any(child not in cut.sections for child in cut.head.taught)
        if len(named) == 2 and not opens_chapter and not is_vague(title):
            title = "; ".join(named)
        elif opens_chapter and repeats[title.lower()] > 1 and not is_vague(title):
            title = f"{title}: Introduction"
        elif is_vague(title) or is_common or (repeats[title.lower()] > 1 and cut.above[-1:] != (title,)):
            chapters = (name for name in reversed(cut.above) if not is_vague(name) and not is_number(name))
            chapter = next((name for name in chapters if name.lower() != title.lower()), book.imprint.title)
            if chapter.lower() != title.lower() and (is_vague(title) or chapter != book.imprint.title):
                title = f"{chapter}: {title}"
        yield title


def _opening(cut: Cut) -> str:
    """Whole sentences from the start of the lesson's own section."""
    own = cut.sections[cut.sections.index(cut.head) :]
    prose = " ".join([part for section in own for part in section.paragraphs][:12])
    kept: list[str] = []
    for sentence in re.split(r"(?<=[^A-Z\s][.?!])(?<!al\.)(?<!\.[ge]\.) (?=[A-Z])|(?<=。)", prose):
        kept.append(sentence)
        if count_words(" ".join(kept)) >= _ABSTRACT_WORDS:
            break
    opening = " ".join(kept)
    return opening if len(opening) < 1500 else opening[:1500].rpartition(" ")[0] or opening[:1500]


def _address(book: Book, head: Section) -> str:
    page = book.addresses.get(head.path)
    return f"{page}#{head.fragment}" if page and head.fragment else page or book.addresses.get("", "")


def _pages(cut: Cut) -> str:
    pages = [page for section in cut.sections for page in section.pages]
    return "–".join(dict.fromkeys(pages[:1] + pages[-1:]))


def _file(head: Section, root: str) -> str:
    """In a book with no site and no page numbers, a lesson's page is its file."""
    return fields.storable(f"{head.path.removeprefix(root).lstrip('/')}#{head.fragment}".rstrip("#"))


def _references(
    book: Book, cuts: Sequence[Cut], ids: Sequence[str], texts: Sequence[str]
) -> list[tuple[str, ...]]:
    sections = [section for chapter in book.chapters for section in chapter.walk()]
    entries = {
        name: entry for section in sections for entry, names in section.entries.items() for name in names
    }
    targets: dict[str, str] = {}
    for cut, id_ in zip(cuts, ids, strict=True):
        for section in (*cut.sections, *cut.stubs):
            for name in section.anchors:
                targets.setdefault(name, id_)
    targets |= book.bibliography | entries

    def followed(link: str) -> str:
        page, mark, fragment = link.partition("#")
        names = (link, label(fragment), f"{page}#") if mark and page else (link,)
        return next((targets[name] for name in names if name in targets), fields.parse_doi(link) * (not mark))

    # Numbers start afresh in each chapter's list, so a lesson cites from the next list after it.
    lists, printed = {}, PrintedBibliography(entry for section in sections for entry in section.entries)
    for section in reversed(sections):
        if section.entries and is_bibliography(section.title):
            printed = PrintedBibliography(section.entries)
        lists[section] = printed
    cited = [
        [
            *(followed(link) for section in cut.sections for link in section.links),
            *lists.get(cut.head, printed).cited_in(text),
        ]
        for cut, text in zip(cuts, texts, strict=True)
    ]
    # What a lesson lists at its own end, it cites, whether or not its text points there.
    for cut, found in zip(cuts, cited, strict=True):
        is_whole = all(child in cut.sections for child in cut.head.taught)
        for section in cut.sections:
            ends = [child for child in section.children if not child.teaches and not child.is_unit]
            holders = [section, *ends] if is_whole or section is not cut.head else [section]
            is_within = cut.sections.index(section) >= cut.sections.index(cut.head)
            found += [entry for holder in holders * is_within for entry in holder.entries]
    return [
        fields.distinct(bare_entry(reference) for reference in found if reference != id_)
        for found, id_ in zip(cited, ids, strict=True)
    ]
