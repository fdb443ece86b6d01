"""TeX to plain text. pylatexenc gets one command at a time: given a whole abstract, it drops all after a bare %."""

import re
from functools import cache, lru_cache
from typing import Any

# What pylatexenc lacks, or gives in a form that nobody types.
_TEXTS = {
    "\\textless": "<", "\\textgreater": ">", "\\textbar": "|", "\\textunderscore": "_", "\\textquotedbl": '"',
    "\\textasciicircum": "^", "\\textbraceleft": "{", "\\textbraceright": "}", "\\LaTeX": "LaTeX", "\\TeX": "TeX",
    "\\BibTeX": "BibTeX", "\\par": " ", "\\newline": " ", "\\item": " ", "\\slash": "/", "\\hyphen": "-", "\\-": "",
    "\\sqrt": "√", "\\neg": "¬", "\\~{}": "~", "\\^{}": "^", "{": "", "}": "", "~": " ",
}  # fmt: skip
_MARKS = (*"\\{}$~", "--", "``", "''")
_LETTER = r"(?:\\[ij](?![A-Za-z]) ?|[^\W\d_])"
_TOKEN = re.compile(
    r"(?=[\\${}~`'h-])(?:\\url\{(?P<url>[^{}]*)\}|(?P<address>https?://[^\s{}\\]+)"
    r"|(?P<unseen>\\(?:href|cite[pt]?|label|noopsort|(?:text)?color|[hv]space|begin|end)\{[^{}]*\})"
    r"|\$(?P<math>[^$\s](?:[^$]{0,200}[^$\s\\])?)\$(?!\d)"
    rf"|\\(?:[`'^~=.\"]|[urHvdckb](?![A-Za-z])) ?(?:\{{\{{{_LETTER}\}}\}}|\{{{_LETTER}?\}}|{_LETTER})"
    r"|\\(?:ss|[oOlLij]|ae|AE|aa|AA|oe|OE) |(?P<command>\\[A-Za-z]+) ?|\\.|---?|``|''|[{}]|(?<=\S)~)"
)
# After a digit the mark stays, or 10^3 would read as 103.
_SCRIPT_MARK = re.compile(r"(?<![\\\d])[_^](?=[\d{\\])|^[_^]")
_STRAY_TEX = re.compile(
    rf"\{{\\(?:[`'^~=.\"]{_LETTER}|[uvHck] {_LETTER}|ss|[oOlL]|ae|AE|aa|AA)\}}|(?<=[A-Za-z])\\[`'^\"][aeiou]"
    rf"|(\{{)?\\[`'^~=.\"uvHck]\{{{_LETTER}\}}(?(1)\}})|\\(?:(?:text|math)[a-z]{{2}}|emph|url|cite[pt]?)\{{[^{{}}]*\}}"
    r"|\\math(?:bf|rm|it)|\\text(?=\d)|(?<!\\)\\[%&#_]|(\$\$?)(?P<formula>[^$]{1,200})\2|(?<![\w:])(?P<symbol>\\[a-z]{3,15})(?![A-Za-z\\])"
)


def latex_to_text(source: str) -> str:
    return _TOKEN.sub(_replace, source) if any(map(source.__contains__, _MARKS)) else source


def math_to_text(source: str) -> str:
    """Scripts are set on the line (F_1 is F1, CO_{2} is CO2), as people type them in a search."""
    source = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", re.sub(r"\^\{?\\circ\b", "°", source))
    return latex_to_text(_SCRIPT_MARK.sub("", source))


def mend_tex(text: str) -> str:
    """Accents, formulas and symbols in text that is not TeX. Prices, paths and A\\B stay as they are."""
    return _STRAY_TEX.sub(_mend, text) if "$" in text or "\\" in text else text


def _mend(match: re.Match[str]) -> str:
    if formula := match["formula"]:
        is_math = re.search(r"\\[A-Za-z]|^\s*(?:[A-Za-z]|\S*[_^]\S+)\s*$", formula)
        return math_to_text(formula.strip()) if is_math else match[0]
    return (_text_of(match[0]) or match[0]) if match["symbol"] else latex_to_text(match[0])


def _replace(token: re.Match[str]) -> str:
    if command := token["command"]:
        if text := _text_of(command):
            return token[0].replace(command, text)
        is_path = token.string[token.start() - 1 : token.start()].isalpha() and command[1:].istitle()
        return token[0] if is_path else ""
    if token["math"]:
        return math_to_text(token["math"])
    return token["url"] or token["address"] or ("" if token.lastgroup else _text_of(token[0]))


@lru_cache(maxsize=8192)
def _text_of(command: str) -> str:
    if command in _TEXTS:
        return _TEXTS[command]
    if re.fullmatch(r"\\[A-Za-z]+", command):  # a symbol, or else a style whose argument stays
        symbol = getattr(_converter().latex_context.get_macro_spec(command[1:]), "simplify_repl", None)
        return symbol if isinstance(symbol, str) and not re.search("[%\n]|<.", symbol) else ""
    return str(_converter().latex_to_text(command))


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
