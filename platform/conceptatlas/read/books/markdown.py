"""Markdown and notebooks to HTML, in the dialects of MyST, d2l, Pandoc, MkDocs, Jekyll and MDX."""

import json
import re
from collections.abc import Mapping
from functools import cache
from html import escape
from typing import Any

from conceptatlas.errors import UnreadableError
from conceptatlas.read.books.roles import PROSE_DIRECTIVE, citation, role_html, with_roles
from conceptatlas.read.books.shelf import load_yaml

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n((?:[\w#].{0,50000}?\n)??)(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S
)
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
# What a site's generator takes out before Markdown sees the page.
_TEMPLATING = re.compile(
    rf"</?[A-Z][a-z][\w.]*+(?:\"[^\"]*+\"|{_BRACES}|[^<>{{}}\"`]){{0,2000}}+>"
    r"|\{/\*(?s:.{0,2000}?)\*/\}|\{%-? ?highlight(?s:.{0,20000}?)endhighlight ?-?%\}"
    r"|^import [^\n]*?(?:\{[^{}]*+\} )?from ['\"].*|^import ['\"].*|^export (?:const|default|function) .*(?:\n(?!`).+)*"
    r"|^:end_tab:|^\[TOC\]|^--8<--.*",
    re.M,
)
_TEX_BRACKETS = re.compile(r"\\{1,2}\((.{1,300}?)\\{1,2}\)|^\\{1,2}\[((?s:.{1,2000}?))\\{1,2}\][ \t]*$", re.M)
# d2l marks the words that go on its slides, and those that go only there.
_SLIDE_MARKS = re.compile(r"[\[(]~~(?s:.{0,1000}?)~~[\])]|\[\*\*((?s:(?:(?!\*\*).){1,1000}))\*\*\](?![(\[])")
_KEY = r"@(\w(?:[\w:.+/-]*\w)?)"
_PANDOC = re.compile(
    rf"\[(?P<keys>[^\[\]<>]{{0,100}}(?<!\w)@\w[^\[\]<>]{{0,500}})\]|(?<![\w/\"]){_KEY.replace('(', '(?P<key>', 1)}"
    r"(?:\((?P<label>[\w:-]+)\))?|\\(?P<command>cite[pt]?|ref|eqref)\{(?P<argument>[^{}]*)\}"
)
_CROSS_REFERENCE = re.compile(r"(?:sec|fig|tbl|eq|thm|def|exm|lem|lst)-")


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """A page's settings, and the rest of it."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return {}, text
    try:
        values = load_yaml(found[2] if found[1] == "---" else re.sub(r"(?m)^(\w+) *= *", r"\1: ", found[2]))
    except UnreadableError:
        values = {}
    return values if isinstance(values, dict) else {}, text[found.end() :]


def notebook_markdown(text: str) -> str:
    try:
        cells = json.loads(text)["cells"]
        sources = [(cell["cell_type"], "".join(cell.get("source", ""))) for cell in cells]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableError("it is not a whole Jupyter notebook. Save it again from Jupyter.") from error
    # Quarto keeps a notebook's front matter in a raw cell.
    kept = (
        text for kind, text in sources if kind == "markdown" or (kind == "raw" and text.startswith("---"))
    )
    return "\n\n".join(kept)


def markdown_html(text: str, cited_as: Mapping[str, str], *, is_mdx: bool = False) -> str:
    text = _SLIDE_MARKS.sub(lambda mark: mark[1] or "", _TEMPLATING.sub("", text))
    text = _TEX_BRACKETS.sub(lambda math: f"${math[1].strip()}$" if math[1] else f"$${math[2]}$$", text)
    html = with_roles(_parser(is_mdx).render(text, {"depth": 0}), cited_as)
    return _PANDOC.sub(lambda match: _pandoc_html(match, cited_as), html)


def _pandoc_html(match: re.Match[str], cited_as: Mapping[str, str]) -> str:
    if match["command"]:
        return role_html(match["command"], match["argument"], cited_as)
    if match["keys"]:
        keys = re.findall(_KEY, match["keys"])
        return "".join(
            role_html("ref" if _CROSS_REFERENCE.match(key) else "cite", key, cited_as) for key in keys
        )
    if match["label"] or _CROSS_REFERENCE.match(match["key"]):
        return role_html("ref", match["label"] or match["key"], cited_as)
    return role_html("citet", match["key"], cited_as) if citation(match["key"]) in cited_as else match[0]


@cache
def _parser(is_mdx: bool) -> Any:
    from markdown_it import MarkdownIt
    from mdit_py_plugins import admon, amsmath, colon_fence, deflist, dollarmath, footnote, myst_blocks

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["code"] if is_mdx else [])
    parser.use(
        dollarmath.dollarmath_plugin,
        allow_digits=False,
        allow_space=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    parser.use(amsmath.amsmath_plugin).use(admon.admon_plugin).use(deflist.deflist_plugin)
    parser.use(colon_fence.colon_fence_plugin).use(myst_blocks.myst_block_plugin)
    parser.use(footnote.footnote_plugin, inline=False)

    def fence(_: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
        token = tokens[index]
        directive = re.match(r"\s*\{([\w:-]+)\}", token.info)
        is_prose = PROSE_DIRECTIVE.fullmatch(directive[1]) if directive else token.type == "colon_fence"
        if not is_prose or env["depth"] > 5:
            name = re.search(r"(?m)^(?::name:|:label:|#\| label:) *(\S+)", token.content)
            return f'<pre id="{escape(name[1])}"></pre>' if name else "<pre></pre>"
        content = re.sub(r"\A(?::[\w-]+:(?: .*)?\n)+", "", front_matter(token.content)[1])
        classes = escape(" ".join(re.findall(r"[A-Za-z]+", re.sub(r'"[^"]*"|\[.*|\}.*', "", token.info))))
        inner = parser.render(content, {"depth": env["depth"] + 1})
        return f'<div class="{classes}">{inner}</div>'

    def target(_: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
        return f'<span id="{escape(tokens[index].content)}"></span>'

    for name, rule in (("fence", fence), ("colon_fence", fence), ("myst_target", target)):
        parser.add_render_rule(name, rule)
    return parser
