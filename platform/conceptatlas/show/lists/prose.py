"""A reading list for people to read: plain text and Markdown."""

import textwrap
from collections.abc import Callable

from conceptatlas.ask.reading_lists.results import Absent, Entry, ReadingList, Step
from conceptatlas.show.escaping.markdown import markdown_link, markdown_text
from conceptatlas.store.controls import one_line

# Given a line and its part ("heading", "title", "detail" or "reason"), it returns the line to show.
Style = Callable[[str, str], str]


def as_text(reading_list: ReadingList, width: int = 100, style: Style = lambda line, part: line) -> str:
    lines: list[str] = []

    def add(text: str, part: str, opening: str = "") -> None:
        wrapped = textwrap.wrap(
            one_line(text),
            max(width, 40),
            initial_indent=opening,
            subsequent_indent=" " * len(opening),
            break_long_words=False,
            break_on_hyphens=False,
        )
        lines.extend(style(line, part) for line in wrapped)

    add(f"Reading list: {reading_list.query}", "heading")
    for note in reading_list.notes:
        add(note, "reason", "Note: ")
    places = {entry.id: place for place, entry in enumerate(reading_list.entries, 1)}
    digits = len(str(len(places)))
    indent = " " * (digits + 4)
    for step in reading_list.steps:
        lines.append("")
        add(_heading(step), "heading")
        add(_definition(step), "reason", "  ")
        add(step.reason, "detail", "  ")
        for entry in reading_list.entries_of(step):
            add(_dated_title(entry), "title", f"  {places[entry.id]:>{digits}}  ")
            add(" · ".join(filter(None, (_byline(entry), _address(entry) or entry.id))), "detail", indent)
            add(entry.reason, "reason", indent)
        for work in reading_list.missing_from(step):
            add(f"Not in this atlas: {_dated_title(work)}", "title", f"  {'+':>{digits}}  ")
            add(" · ".join(filter(None, (_authors(work), _address(work)))), "detail", indent)
            add(work.reason, "reason", indent)
    return "\n".join(lines) + "\n"


def as_markdown(reading_list: ReadingList) -> str:
    blocks = [f"# Reading list: {markdown_text(reading_list.query)}"]
    if len(reading_list.steps) > 1:
        blocks.append("\n".join(f"{step.number}. {markdown_text(step.name)}" for step in reading_list.steps))
    blocks += [f"> {markdown_text(note)}" for note in reading_list.notes]
    places = {entry.id: place for place, entry in enumerate(reading_list.entries, 1)}
    for step in reading_list.steps:
        blocks.append(f"## {markdown_text(_heading(step))}")
        blocks += [f"> {markdown_text(_definition(step))}"] * bool(step.definition) + [
            markdown_text(step.reason)
        ]
        if entries := reading_list.entries_of(step):
            blocks.append("\n".join(_markdown_item(f"{places[entry.id]}. ", entry) for entry in entries))
        if works := reading_list.missing_from(step):
            blocks += ["To be found elsewhere:", "\n".join(_markdown_item("- ", work) for work in works)]
    return "\n\n".join(blocks) + "\n"


def _markdown_item(marker: str, entry: Entry | Absent) -> str:
    details = ", ".join(filter(None, (_byline(entry), str(entry.year or ""))))
    link = markdown_link(entry.title or entry.id, _address(entry))
    heading = f"{link} ({markdown_text(details)})" if details else link
    return f"{marker}{heading}  \n{' ' * len(marker)}{markdown_text(entry.reason)}"


def _heading(step: Step) -> str:
    return f"Step {step.number}: {step.name}"


def _definition(step: Step) -> str:
    return step.definition and f"“{step.definition}”"


def _address(entry: Entry | Absent) -> str:
    """A database's own links carry a query, and often lie behind a login. The DOI is open to all."""
    return f"https://doi.org/{entry.doi}" if entry.doi and ("?" in entry.url or not entry.url) else entry.url


def _dated_title(entry: Entry | Absent) -> str:
    title = entry.title or entry.id
    return title if entry.year is None else f"{title} ({entry.year})"


def _authors(entry: Entry | Absent) -> str:
    return f"{entry.authors[0]} et al." if len(entry.authors) > 2 else " and ".join(entry.authors)


def _byline(entry: Entry | Absent) -> str:
    if isinstance(entry, Absent):
        return _authors(entry)
    parts = [_authors(entry), entry.book or entry.venue]
    if entry.role == "lesson":
        # Where a book names no site, `pages` is its printed pages or its file.
        place = f"pp. {entry.pages}" if entry.pages[:1].isdigit() and "." not in entry.pages else entry.pages
        parts += [place, f"a lesson of about {entry.minutes} minutes" if entry.minutes else "a lesson"]
    return ", ".join(filter(None, parts))
