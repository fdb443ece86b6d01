"""Cut a book's tree of sections into what a lecturer would assign."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from conceptatlas.read.books.headings import closes_a_lesson
from conceptatlas.read.books.sections import Section, count_words

# In words of prose. With its formulas, figures and code, that is some 5 to 40 minutes of study.
SHORTEST = 300
LONGEST = 4000


@dataclass
class Cut:
    """One lesson: the section that names it, the titles above that, and every section whose text it has."""

    head: Section
    above: tuple[str, ...]
    sections: list[Section]
    # Neighbours that are too short to be lessons, and too long to go unnamed.
    joined: list[Section] = field(default_factory=list)
    # A chapter's stub, whose cross-references lead here.
    stubs: list[Section] = field(default_factory=list)

    @property
    def words(self) -> int:
        return sum(section.own_words for section in self.sections)


def cut_into_lessons(chapters: Sequence[Section]) -> list[Cut]:
    book = Section("", children=list(chapters))
    # A short book has short lessons.
    shortest = max(min(SHORTEST, book.words // 40), 1)
    cuts = [cut for chapter in book.taught for cut in _cuts(chapter, (), shortest)]
    return [part for cut in cuts if cut.words >= shortest / 2 for part in _in_parts(cut)]


def _cuts(section: Section, above: tuple[str, ...], shortest: int) -> list[Cut]:
    if not _is_divided(section, shortest):
        return [Cut(section, above, list(_taught(section)))]
    inner = (*above, section.title)
    has_units = any(child.is_unit for child in section.taught)
    opening = Cut(section, above, [section])
    cuts = [opening]
    for child in section.taught:
        # A file of its own may be shorter, since its author set it apart.
        is_short = child.words < (shortest / 2 if child.is_unit and child.path else shortest)
        is_opening = has_units and not child.is_unit
        is_closing = closes_a_lesson(child.title) and len(cuts) > 1
        if (is_short or is_opening or is_closing) and cuts[-1].words + child.words <= LONGEST:
            cuts[-1].sections += _taught(child)
            cuts[-1].joined += [child] * (child.words >= shortest / 2 and not is_opening)
        else:
            cuts += _cuts(child, inner, shortest)
    typical = median(cut.words for cut in cuts[1:] or cuts)
    if len(cuts) > 1 and opening.words < max(
        shortest, min(2 * shortest, 0.6 * typical), min(100, typical / 2)
    ):
        cuts.pop(0)
        if cuts[0].head.path == section.path:
            cuts[0].sections[:0] = opening.sections
            cuts[0].joined += opening.joined
        elif len(opening.sections) > 1 and opening.words - section.own_words >= shortest / 2:
            cuts.insert(0, opening)
        else:
            cuts[0].stubs += opening.sections
    return cuts


def _is_divided(section: Section, shortest: int) -> bool:
    units = [child.words for child in section.taught if child.is_unit]
    if (
        units
        and (len(units) > 1 or section.path)
        and median(units) >= shortest * (0.7 if section.path else 1.5)
    ):
        return True
    # A page with its own summary or exercises is the author's idea of a lesson.
    is_rounded = section.is_unit and any(closes_a_lesson(child.title) for child in section.children)
    is_whole_book = not section.path and not section.own_words and bool(units)
    return bool(section.taught) and (is_whole_book or section.words > LONGEST * (1.4 if is_rounded else 1))


def _taught(section: Section) -> Iterator[Section]:
    yield section
    for child in section.taught:
        yield from _taught(child)


def _in_parts(cut: Cut) -> Iterator[Cut]:
    """A long section with no headings to cut it at."""
    count = round(cut.head.own_words / LONGEST)
    if count < 2:
        yield cut
        return
    parts: list[list[str]] = [[] for _ in range(count)]
    done = 0
    for paragraph in cut.head.paragraphs:
        parts[min(done * count // cut.head.own_words, count - 1)].append(paragraph)
        done += count_words(paragraph)
    parts = [part for part in parts if part]
    place = cut.sections.index(cut.head)
    for number, paragraphs in enumerate(parts, start=1):
        head = replace(cut.head, title=f"{cut.head.title}, part {number}", paragraphs=paragraphs)
        before, after = (
            cut.sections[:place] * (number == 1),
            cut.sections[place + 1 :] * (number == len(parts)),
        )
        yield Cut(head, cut.above, [*before, head, *after], stubs=cut.stubs)
