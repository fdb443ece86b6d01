"""An overview as one page: plain text, Markdown or HTML."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from conceptatlas.ask.browse.records import Work
from conceptatlas.ask.overview.results import Change, Overview, PaperTerms
from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.ask.wording import counted
from conceptatlas.show.escaping.markdown import markdown_link, markdown_text
from conceptatlas.show.escaping.xml import xml_text
from conceptatlas.store.controls import one_line

_TITLE = "Overview"
_COLUMNS = ("Paper", "Theme", "Tasks", "Methods", "Data")
_TABLE_LEAD = "A model found these in each paper's text. A task is a problem, or a thing that is studied."
_TOPICS_NAMED = 10
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
body { background: Canvas; color: CanvasText }
main { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2em; line-height: 1.25 } ul { padding-left: 1.2em } li { margin: .5em 0 } small { display: block }
div { overflow-x: auto } table { min-width: 46rem; border-collapse: collapse; font-size: 14px }
th, td { padding: .4em .6em; border-top: 1px solid #8886; text-align: left; vertical-align: top }
th:first-child { width: 34% } @media print { table { min-width: 0 } tr, li { break-inside: avoid } }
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
    is_theme: bool = False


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
            # With a reason for each of sixty key papers, a terminal would give no overview.
            lines += wrapped(item.note * (not section.is_theme), "    ")
    return "\n".join(lines) + "\n"


def as_markdown(overview: Overview) -> str:
    def linked(item: _Item) -> str:
        return markdown_link(item.title, item.address) + (item.detail and f" ({markdown_text(item.detail)})")

    blocks = [f"# {_TITLE}", _summary(overview)]
    for section in _sections(overview):
        blocks += [f"## {markdown_text(section.heading)}", markdown_text(section.lead)]
        lines = (f"- {linked(it)}" + (it.note and f"  \n  {markdown_text(it.note)}") for it in section.items)
        blocks.append("\n".join(lines))
    if overview.table:
        body = ([linked(_cited(row)), *map(markdown_text, _cells(row))] for row in overview.table)
        rows = (f"| {' | '.join(row)} |" for row in (_COLUMNS, ["---"] * len(_COLUMNS), *body))
        blocks += [f"## {_table_heading(overview)}", _TABLE_LEAD, "\n".join(rows)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_html(overview: Overview) -> str:
    def tag(name: str, text: str) -> str:
        return f"<{name}>{xml_text(text)}</{name}>" if text or name == "td" else ""

    def linked(item: _Item) -> str:
        title, is_web = xml_text(item.title), item.address.lower().startswith(("http://", "https://"))
        link = f'<a href="{xml_text(item.address)}">{title}</a>' if is_web else title
        return link + (item.detail and f" ({xml_text(item.detail)})")

    parts = [
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_TITLE}</title><style>{_STYLE}</style>",
        f"<main><h1>{_TITLE}</h1>{tag('p', _summary(overview))}",
    ]
    for section in _sections(overview):
        items = "\n".join(f"<li>{linked(item)}{tag('small', item.note)}</li>" for item in section.items)
        parts += [tag("h2", section.heading) + tag("p", section.lead), items and f"<ul>{items}</ul>"]
    if overview.table:
        parts += [tag("h2", _table_heading(overview)), tag("p", _TABLE_LEAD), '<div tabindex="0"><table>']
        parts.append(f"<tr>{''.join(tag('th', name) for name in _COLUMNS)}</tr>")
        for row in overview.table:
            parts.append(
                f"<tr><td>{linked(_cited(row))}</td>{''.join(tag('td', it) for it in _cells(row))}</tr>"
            )
        parts.append("</table></div>")
    return "\n".join([*parts, "</main></html>\n"])


# Each with its media type and suffix.
PAGES = {"markdown": (as_markdown, "text/markdown", ".md"), "html": (as_html, "text/html", ".html")}


def _summary(overview: Overview) -> str:
    years = dict.fromkeys(str(year) for year in (overview.first_year, overview.last_year) if year is not None)
    kinds = {"paper": overview.documents - overview.lessons, "lesson": overview.lessons}
    held = " and ".join(counted(count, kind) for kind, count in kinds.items() if count)
    return ", ".join(filter(None, (held, "–".join(years)))) + "."


def _sections(overview: Overview) -> Iterator[_Section]:
    kind = "paper" if overview.documents > overview.lessons else "lesson"
    periods = f"{overview.earlier} and {overview.recent}"
    rising = [_Item(each.name, shift(each)) for each in overview.rising]
    missing = [_cited(work, f"Cited by {counted(work.cited_by, 'paper')} here.") for work in overview.missing]
    sections = [
        _Section("Themes", "", [_Item(each.name, counted(each.documents, kind)) for each in overview.themes]),
        _Section("Read first", "", _papers(overview.start)),
    ]
    for number, theme in enumerate(overview.themes, 1):
        names = [topic.name for topic in theme.topics[:_TOPICS_NAMED]]
        more = f"; and {len(theme.topics) - len(names)} more" * (len(theme.topics) > len(names))
        lead = f"It includes {'; '.join(names)}{more}." * bool(names)
        sections.append(_Section(f"Theme {number}: {theme.name}", lead, _papers(theme.papers), is_theme=True))
    yield from (section for section in sections if section.items)
    # That nothing rises, or that nothing is known to be missing, is a finding too.
    if overview.recent:
        lead = "The share of the papers that use each, in" if rising else "Nothing clearly rose between"
        yield _Section("Rising", f"{lead} {periods}.", rising)
    lead = (
        "Cited here, and not in the atlas."
        if missing
        else "No paper lists a reference that the atlas lacks. Enriching the atlas fetches references."
    )
    if kind == "paper":
        yield _Section("Missing", lead, missing)
    for heading, papers in (("Added last", overview.added), ("Newest", overview.newest)):
        if papers:
            yield _Section(heading, "", _papers(papers))


def _papers(papers: Sequence[Entry]) -> list[_Item]:
    return [_cited(paper, paper.reason) for paper in papers]


def _cited(paper: Entry | Work | PaperTerms, note: str = "") -> _Item:
    authors = f"{paper.authors[0]} et al." if len(paper.authors) > 2 else " and ".join(paper.authors)
    detail = ", ".join(filter(None, (authors, str(paper.year or ""))))
    return _Item(
        paper.title or paper.id, detail, note, f"https://doi.org/{paper.doi}" if paper.doi else paper.url
    )


def _table_heading(overview: Overview) -> str:
    return f"Tasks, methods and data of {counted(len(overview.table), 'paper')}"


def _cells(row: PaperTerms) -> list[str]:
    return [row.theme, *map("; ".join, (row.tasks, row.methods, row.data))]
