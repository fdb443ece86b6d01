"""reStructuredText to HTML. Docutils knows none of Sphinx's roles and directives, so those are put in its terms."""

import re
from collections.abc import Mapping
from html import escape

from conceptatlas.errors import UnreadableError
from conceptatlas.read.books.roles import PROSE_DIRECTIVE, with_roles

_DIRECTIVE = re.compile(r"(?m)^([ \t]*)\.\. +([\w:-]+?) ?::(?: (.*))?$(?:\n\1[ \t]+:[\w-]+:(?: .*)?$)*")
_ROLE = re.compile(r"(?<![\w`]):([a-z][\w:-]{0,30}):`([^`]{1,500})`")
_SETTINGS = {
    # A book must not read the machine's files or addresses.
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "doctitle_xform": False,
    "embed_stylesheet": False,
    "initial_header_level": 1,
}


def restructured_html(text: str, cited_as: Mapping[str, str]) -> str:
    from docutils.core import publish_parts

    roles: list[str] = []

    def set_aside(role: re.Match[str]) -> str:
        roles.append(with_roles(f":{role[1]}:<code>{escape(role[2])}</code>", cited_as))
        return f"\ue000{len(roles) - 1}\ue001"

    text = _ROLE.sub(set_aside, _DIRECTIVE.sub(_plain_directive, text.replace("\ue000", "")))
    try:
        html = publish_parts(text, writer="html5", settings_overrides=_SETTINGS)["body"]
    except Exception as error:  # Docutils fails in many ways on what it cannot parse.
        raise UnreadableError(f"it cannot be read as reStructuredText ({error}).") from error
    return re.sub("\ue000(\\d+)\ue001", lambda mark: roles[int(mark[1])], html)


def _plain_directive(directive: re.Match[str]) -> str:
    indent, name, argument = directive[1], directive[2], directive[3] or ""
    if name in ("topic", "rubric", "note", "tip", "warning", "important"):
        return f"{indent}.. {name}:: {argument}"
    # Anything else becomes a comment, and its content with it.
    return f"{indent}.. container::\n" if PROSE_DIRECTIVE.fullmatch(name) else f"{indent}.. left out"
