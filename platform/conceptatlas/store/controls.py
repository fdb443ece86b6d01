"""Characters that steer a terminal, or that a format cannot hold."""

import re

# Control codes but for tab and line ends, marks that reverse the text, and what XML and UTF-8 forbid.
_CONTROLS = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    r"""The text with each such character spelt out, as `\x1b`."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def json_safe(serialised: str) -> str:
    """JSON with the same meaning, and with none of those characters and no Unicode line end left raw."""
    escaped = _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", serialised)
    return escaped.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
