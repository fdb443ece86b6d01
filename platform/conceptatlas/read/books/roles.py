"""The roles and directives that Sphinx, MyST, d2l and Pandoc add to plain markup, as HTML."""

import re
from collections.abc import Mapping
from html import escape, unescape

from conceptatlas.read.identity.same_paper import text_key

# The directives whose content is prose. Any other holds code, a figure, a formula, an exercise or settings.
PROSE_DIRECTIVE = re.compile(
    r"(?:prf:)?(?:admonition|attention|caution|danger|hint|important|note|tip|warning|only|container|sidebar|margin"
    r"|dropdown|toggle|card|div|tabs?|tab-set|tab-item|tabbed|epigraph|definition|theorem|lemma|corollary|proof"
    r"|proposition|example|remark|axiom|observation|property)"
)
_ROLE = re.compile(r"(?::([a-z][\w:-]{0,30}):|\{([a-z][\w:-]{0,30})\})<code>([^<]*)</code>")
_TITLED = re.compile(r"(?s)(.*?)\s*<([^<>]+)>")
_KINDS = {"fig": "the figure", "tab": "the table", "tbl": "the table", "eq": "the equation"}


def label(name: str) -> str:
    """A name that holds across the book. Tools differ on its case and its hyphens."""
    return f"#{text_key(name)}"


def citation(key: str) -> str:
    return f"@{key.strip().lower()}"


def with_roles(html: str, cited_as: Mapping[str, str]) -> str:
    return _ROLE.sub(lambda role: role_html(role[1] or role[2], unescape(role[3]), cited_as), html)


def role_html(role: str, content: str, cited_as: Mapping[str, str]) -> str:
    """`cited_as` gives the words for a citation that is part of its sentence, such as "Lee et al. (2019)"."""
    if "cite" in role:
        keys = [citation(key) for key in re.sub(r"\{[^{}]*\}", "", content).split(",")]
        in_sentence = role.endswith(("t", "ts"))
        return "".join(_link(key, cited_as.get(key, "") if in_sentence else "") for key in keys)
    if role in ("label", "eqlabel"):
        return f'<span id="{escape(content)}"></span>'
    if role in ("begin_tab", "width", "height", "bibliography"):
        return ""
    if role == "math":
        return f'<span class="math">{escape(content)}</span>'
    titled = _TITLED.fullmatch(content)
    text, target = (titled[1], titled[2]) if titled else ("", content)
    if role == "doc":
        return f'<a href="{escape(target)}">{escape(text or "another section")}</a>'
    if role.endswith("ref") or role == "eq":
        kind = next((words for start, words in _KINDS.items() if target.startswith(start)), "another section")
        return _link(label(target), text if text and "%s" not in text else _KINDS.get(role[:2], kind))
    if role in ("term", "abbr", "dfn", "index", "sub", "sup", "emphasis", "strong") or text:
        return escape(text or content)
    return f"<code>{escape(content.rpartition('.')[2] if content.startswith('~') else content)}</code>"


def _link(target: str, text: str) -> str:
    return f'<a data-target="{escape(target)}">{escape(text)}</a>'
