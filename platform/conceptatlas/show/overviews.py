"""An overview as one page: plain text, Markdown or HTML."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from conceptatlas.ask.browse.records import Work
from conceptatlas.ask.overview.results import Change, Overview
from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.ask.wording import counted
from conceptatlas.show.escaping.markdown import markdown_link, markdown_text
from conceptatlas.show.escaping.xml import xml_text
from conceptatlas.store.controls import one_line

_TITLE = "Overview"
_COLUMNS = ("Paper", "Year", "Theme", "Tasks", "Methods", "Data")
_TOPICS_NAMED = 10
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
main { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2em } li { margin: .5em 0 } small { display: block }
div { overflow-x: auto } table { border-collapse: collapse; font-size: 14px }
th, td { padding: .4em .6em; border-top: 1px solid #8886; text-align: left; vertical-align: top }
"""


@dataclass(frozen=True)
class _Item:
    title: str
    detail: str
    note: str = ""
    address: str = ""


@dataclass(frozen=True)
class _Section:
    heading: str
    lead: str
    items: Sequence[_Item]


def percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.1 else f"{share:.0%}"


def shift(change: Change) -> str:
    return f"{percent(change.before)} → {percent(change.after)}"


def as_text(overview: Overview, width: int = 100) -> str:
    def wrapped(text: str, indent: str = "") -> list[str]:
        return textwrap.wrap(
            one_line(text), width, initial_indent=indent, subsequent_indent="    " if indent else ""
        )

    lines = wrapped(_summary(overview))
    for section in _sections(overview):
        lines += ["", *wrapped(section.heading), *wrapped(section.lead)]
        for item in section.items:
            lines += wrapped(f"{item.title} ({item.detail})" if item.detail else item.title, "  - ")
            lines += wrapped(item.note, "    ")
    return "\n".join(lines) + "\n"


def as_markdown(overview: Overview) -> str:
    def line(item: _Item) -> str:
        detail = item.detail and f" ({markdown_text(item.detail)})"
        return f"- {markdown_link(item.title, item.address)}{detail}" + (
            item.note and f"  \n  {markdown_text(item.note)}"
        )

    blocks = [f"# {_TITLE}", _summary(overview)]
    for section in _sections(overview):
        blocks += [f"## {markdown_text(section.heading)}", markdown_text(section.lead)]
        blocks.append("\n".join(map(line, section.items)))
    if overview.table:
        rows = [
            _COLUMNS,
            ["---"] * len(_COLUMNS),
            *(list(map(markdown_text, row)) for row in _rows(overview)),
        ]
        blocks += [f"## {_table_heading(overview)}", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_html(overview: Overview) -> str:
    def tag(name: str, text: str) -> str:
        return f"<{name}>{xml_text(text)}</{name}>" if text or name == "td" else ""

    def line(item: _Item) -> str:
        title, is_web = xml_text(item.title), item.address.lower().startswith(("http://", "https://"))
        link = f'<a href="{xml_text(item.address)}">{title}</a>' if is_web else title
        return f"<li>{link}{item.detail and f' ({xml_text(item.detail)})'}{tag('small', item.note)}</li>"

    parts = [
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_TITLE}</title><style>{_STYLE}</style>",
        f"<main><h1>{_TITLE}</h1>{tag('p', _summary(overview))}",
    ]
    for section in _sections(overview):
        parts += [
            tag("h2", section.heading) + tag("p", section.lead),
            "<ul>",
            *map(line, section.items),
            "</ul>",
        ]
    if overview.table:
        parts += [tag("h2", _table_heading(overview)), '<div tabindex="0"><table>']
        for cell, rows in (("th", [_COLUMNS]), ("td", _rows(overview))):
            parts += [f"<tr>{''.join(tag(cell, text) for text in row)}</tr>" for row in rows]
        parts.append("</table></div>")
    return "\n".join([*parts, "</main></html>\n"])


# Each with its media type and suffix.
PAGES = {"markdown": (as_markdown, "text/markdown", ".md"), "html": (as_html, "text/html", ".html")}


def _summary(overview: Overview) -> str:
    years = dict.fromkeys(str(year) for year in (overview.first_year, overview.last_year) if year is not None)
    return ", ".join(filter(None, (counted(overview.documents, "paper"), "–".join(years)))) + "."


def _sections(overview: Overview) -> Iterator[_Section]:
    sections = [_Section("Read first", "", list(map(_paper, overview.start)))]
    for number, theme in enumerate(overview.themes, 1):
        names = [topic.name for topic in theme.topics[:_TOPICS_NAMED]]
        more = f"; and {len(theme.topics) - len(names)} more" * (len(theme.topics) > len(names))
        lead = f"{counted(theme.documents, 'paper')}." + f" It includes {'; '.join(names)}{more}." * bool(
            names
        )
        sections.append(_Section(f"Theme {number}: {theme.name}", lead, list(map(_paper, theme.papers))))
    sections += [
        _Section(
            "Rising",
            f"The share of the papers that use each, in {overview.earlier} and in {overview.recent}.",
            [_Item(each.name, shift(each)) for each in overview.rising],
        ),
        _Section("Missing", "Cited here, and not in the atlas.", list(map(_work, overview.missing))),
        _Section("Added last", "", list(map(_paper, overview.added))),
        _Section("Newest", "", list(map(_paper, overview.newest))),
    ]
    return (section for section in sections if section.items)


def _paper(paper: Entry) -> _Item:
    return _cited(paper, paper.reason)


def _work(work: Work) -> _Item:
    return _cited(work, f"Cited by {counted(work.cited_by, 'paper')} here.")


def _cited(paper: Entry | Work, note: str) -> _Item:
    authors = f"{paper.authors[0]} et al." if len(paper.authors) > 2 else " and ".join(paper.authors)
    detail = ", ".join(filter(None, (authors, str(paper.year or ""))))
    return _Item(
        paper.title or paper.id, detail, note, f"https://doi.org/{paper.doi}" if paper.doi else paper.url
    )


def _table_heading(overview: Overview) -> str:
    return f"Tasks, methods and data of {counted(len(overview.table), 'paper')}"


def _rows(overview: Overview) -> list[tuple[str, ...]]:
    return [
        (
            row.title or row.id,
            str(row.year or ""),
            row.theme,
            *map("; ".join, (row.tasks, row.methods, row.data)),
        )
        for row in overview.table
    ]
