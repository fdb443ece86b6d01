"""Text inside Markdown, as CommonMark, GitHub and Obsidian read it."""

import re
from urllib.parse import quote

from conceptatlas.store.controls import one_line

# Beyond CommonMark: maths, tables, strike-through, and Obsidian's tags, block ids, highlights and comments.
_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$^]|&(?=#?\w+;)|=(?==)|(?<==)=|%(?=%)|(?<=%)%|!$")
_BLOCK_MARKUP = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))(.)")
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def markdown_text(text: str) -> str:
    """On one line, and shown as it is written wherever it stands."""
    return _BLOCK_MARKUP.sub(_escape_marker, _INLINE_MARKUP.sub(r"\\\g<0>", one_line(text)))


def _escape_marker(found: re.Match[str]) -> str:
    return f"{found[1]}\\{found[2]}"


def markdown_link(text: str, url: str | None) -> str:
    """A link where the address is a web address, and else only the text."""
    if not url or not _WEB_ADDRESS.match(url):
        return markdown_text(text)
    return f"[{markdown_text(text)}]({quote(url, safe=':/?#@!$&*+,;=%', errors='replace')})"
