"""TeX to plain text. Forgiving, since abstracts are full of bare %, $ and _ that TeX itself would reject."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_WORDS = {
    "textbackslash": "\\", "backslash": "\\", "textasciitilde": "~", "textasciicircum": "^",
    "textasciigrave": "`", "textquotesingle": "'", "textquotedbl": '"', "textless": "<", "textgreater": ">",
    "textbar": "|", "textunderscore": "_", "textdollar": "$", "textbraceleft": "{", "textbraceright": "}",
    "lbrace": "{", "rbrace": "}", "LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX", "par": " ",
    "newline": " ", "item": " ", "slash": "/", "hyphen": "-", "log": "log ", "ln": "ln ", "sqrt": "√",
}  # fmt: skip
_SWITCHES_LISTED = (
    "em it bf sc rm sf tt sl cal itshape bfseries scshape upshape small large Large footnotesize "
    "relax protect noindent left right big Big displaystyle xspace emph textit textbf textsc texttt"
)
_SWITCHES = frozenset(_SWITCHES_LISTED.split())
_ESCAPES = {"\\": " ", ",": " ", ";": " ", ":": " ", "\n": " ", "-": "", "/": "", "!": "", "@": ""}
_ESCAPES |= dict.fromkeys("()[]", "")
_PUNCTUATION = {"---": "—", "--": "–", "``": "“", "''": "”", "{": "", "}": "", "~": " "}
_MARKS = ("\\", "{", "}", "$", "~", "--", "``", "''")
_LETTER = r"(?:\\[ij](?![A-Za-z]) ?|[^\W\d_])"
_TOKEN = re.compile(
    r"(?=[\\${}~`'h-])(?:"
    rf"\\(?P<accent>[`'^~=.\"]|[urHvdckb](?![A-Za-z])) ?(?P<letter>\{{\{{{_LETTER}\}}\}}|\{{{_LETTER}?\}}|{_LETTER})"
    r"|\\url\{(?P<url>[^{}]*)\}|(?P<address>https?://[^\s{}\\]+)"
    r"|(?P<unseen>\\(?:href|cite[pt]?|label|noopsort|textcolor|color|hspace|vspace|begin|end)\{[^{}]*\})"
    r"|\\(?P<word>[A-Za-z]+)(?P<after>\{\}| ?)"
    r"|\\(?P<escaped>.)"
    r"|\$(?P<math>[^$\s](?:[^$]{0,200}[^$\s\\])?)\$(?!\d)"
    r"|---?|``|''|[{}]|(?<=\S)~)",
    re.DOTALL,
)
_SCRIPT_MARK = re.compile(r"(?<!\\)(?:\^\{?\\circ\b|[_^](?=[\d{\\])|(?<=^)[_^])")
_STRAY_ACCENT = re.compile(
    rf"\{{\\[`'^~=.\"]{_LETTER}\}}|\{{\\[uvHck] {_LETTER}\}}|\{{\\(?:ss|[oOlL]|ae|AE|aa|AA)\}}"
    rf"|(\{{)?\\[`'^~=.\"uvHck]\{{{_LETTER}\}}(?(1)\}})|(?<=[A-Za-z])\\[`'^\"][aeiou]"
)
_STRAY_MATH = re.compile(
    r"(\$\$?)(?P<formula>[^$]{1,200})\1|\\math(?:bf|rm|it)(?!\{)|\\text(?=\d)|(?<![\w:])\\(?P<word>[a-z]{3,15})(?![A-Za-z\\])"
)
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")


def latex_to_text(source: str) -> str:
    return _TOKEN.sub(_replace, source) if any(mark in source for mark in _MARKS) else source


def mend_accents(text: str) -> str:
    """Only the accents, for formats that are not TeX but have often passed through a BibTeX file."""
    return _STRAY_ACCENT.sub(lambda match: latex_to_text(match[0]), text) if "\\" in text else text


def mend_math(text: str) -> str:
    """Formulas and symbols in text that is not TeX. Prices, paths and A\\B stay as they are."""
    return _STRAY_MATH.sub(_stray_math, text) if "$" in text or "\\" in text else text


def _stray_math(match: re.Match[str]) -> str:
    if match["word"]:
        return _symbol(match["word"]) or match[0]
    if match["formula"] is None:
        return ""
    formula = match["formula"].strip()
    is_math = re.search(r"\\[A-Za-z]", formula) or re.fullmatch(r"[A-Za-z]|\S*[_^]\S+", formula)
    return math_to_text(formula) if is_math else match[0]


def math_to_text(source: str) -> str:
    """Scripts are set on the line (F_1 is F1, CO_{2} is CO2), as people type them in a search."""
    source = _FRACTION.sub(r"\1/\2", source)
    source = _SCRIPT_MARK.sub(_script_mark, source)
    return _TOKEN.sub(lambda token: _replace(token, in_math=True), source)


def _script_mark(match: re.Match[str]) -> str:
    if match[0].endswith("circ"):
        return "°"
    # Without its mark, 10^3 would read as 103.
    after_digit = match.string[max(match.start() - 1, 0) : match.start()].isdigit()
    return match[0] if after_digit else ""


def _replace(token: re.Match[str], in_math: bool = False) -> str:
    kind = token.lastgroup
    if kind is None:
        return _PUNCTUATION[token[0]]
    if kind == "letter":
        letter = token["letter"].strip("{}\\ ")
        return unicodedata.normalize("NFC", letter + _ACCENTS[token["accent"]]) if letter else token["accent"]
    if kind == "after":
        return _command(token, in_math)
    if kind == "escaped":
        return _ESCAPES.get(token["escaped"], token["escaped"])
    if kind == "math":
        return math_to_text(token["math"])
    return "" if kind == "unseen" else token[kind]


def _command(token: re.Match[str], in_math: bool) -> str:
    word = token["word"]
    if word in _SWITCHES:
        return ""
    if symbol := _WORDS.get(word) or _symbol(word):
        # TeX eats the space after a command. Only in a name like Gro\ss e is that what the writer meant.
        within_word = (
            len(word) <= 2 and symbol.isalpha() and not in_math and "LATIN" in unicodedata.name(symbol[0])
        )
        return symbol + (" " if token["after"] == " " and not within_word else "")
    takes_argument = token.string.startswith("{", token.end())
    if takes_argument:
        return ""
    return word + token["after"].strip("{}") if in_math else token[0]


@lru_cache(maxsize=4096)
def _symbol(word: str) -> str:
    specification = _symbol_table().get_macro_spec(word)
    symbol = getattr(specification, "simplify_repl", None)
    return symbol if isinstance(symbol, str) and len(symbol) <= 3 and "%s" not in symbol else ""


@cache
def _symbol_table() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()
