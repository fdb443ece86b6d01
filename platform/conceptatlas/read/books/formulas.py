"""Prose without its formulas and leftover markup. A short symbol stays, so that its sentence can be read."""

import re
from functools import lru_cache

from conceptatlas.read import fields
from conceptatlas.read.formats.latex import math_to_text

OMITTED = "…"
_DISPLAYED = re.compile(r"(?s)\$\$.{0,3000}?\$\$|\\\[.{0,3000}?\\\]|\\begin\{(\w+\*?)\}.{0,3000}?\\end\{\1\}")
# A sum of money starts with a digit, and has no closing sign close behind a word.
_INLINE = re.compile(r"\\\((.{1,500}?)\\\)|(?<![\w$])\$([^$\d][^$]{0,300}|\d[^$]{0,300}(?<=\S))\$(?!\d)")
_MARKUP = re.compile(
    r"\{\{.{0,300}?\}\}|\{%.{0,300}?%\}|\{[#.:/-][^{}]{0,200}\}|\[![A-Z]+\]|\*\*|:{3,}|\[\[|\]\]"
)
_TEX = re.compile(r"(?<!\S)\S*\\[A-Za-z]{2,}[{_^(]\S*|\$*\\[a-z]{3,}\b\S*|\$\$")
_GAPS = re.compile(rf"{OMITTED}(?:[\s,=+]*{OMITTED})+")
_EMPTIED = re.compile(r" ?[(\[](?:see|e\.g\.|cf\.|[\s,;])*[)\]](?<!\w\(\))| (?=[.,;:)](?:\s|$|[.,]))")
_SYMBOL = re.compile(r"[`=+×·∗<>|^_{}′\u0370-\u03ff\u2190-\u23ff\U0001d400-\U0001d7ff]")
_WORD = re.compile(
    r"\W*(?:[^\W\d_]{3,}|a[mnst]?|i[fnst]|o[fnr]|b[ey]|[dgnst]o|[hmw]e|u[ps])"
    r"(?:[-’'/][^\W_]+)*\W*",
    re.I,
)


@lru_cache(maxsize=4096)
def inline_formula(tex: str) -> str:
    tex = re.sub(r"^\\\(|\\\)$", "", tex.strip())
    text = fields.one_line(math_to_text(tex)) if len(tex) < 60 else OMITTED
    is_plain = len(text) <= 12 and not re.search(r"[\\^_{}$]|[a-z]{4}", text)
    return text if is_plain or re.fullmatch(r"\\(?:text|mathrm)\w*\{[\w -]+\}", tex) else OMITTED


def tidy(text: str) -> str:
    if "$" in text or "\\" in text:
        text = _DISPLAYED.sub(f" {OMITTED} ", fields.one_line(text))
        text = _TEX.sub(OMITTED, _INLINE.sub(lambda math: inline_formula(math[1] or math[2]), text))
    text = _EMPTIED.sub("", fields.one_line(_MARKUP.sub("", text)))
    text = re.sub(r"(?<=\w)--(?=\w)", "–", text.replace("---", "—"))
    return _GAPS.sub(OMITTED, text).strip()


def without_printed_formulas(text: str) -> str:
    """A PDF does not mark its formulas. They are the runs of symbols, with no word among them."""
    kept: list[str] = []
    run: list[str] = []
    for token in [*text.split(), "end"]:
        if _SYMBOL.search(token) or not _WORD.fullmatch(token):
            run.append(token)
            continue
        printed = " ".join(run)
        if len(printed) > 7 and _SYMBOL.search(printed):
            run = [OMITTED + (printed[-1] if printed[-1] in ".,;:" else "")]
        kept += [*run, token]
        run = []
    return " ".join(kept[:-1])
