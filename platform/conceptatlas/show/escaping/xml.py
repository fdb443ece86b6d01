"""Text inside XML, SVG and HTML."""

from conceptatlas.store.controls import visible

# A parser turns raw tabs and line ends in an attribute into spaces, so those are escaped too.
_ENTITIES = (
    ("&", "&amp;"),
    ("<", "&lt;"),
    (">", "&gt;"),
    ('"', "&quot;"),
    ("'", "&#39;"),
    ("\t", "&#9;"),
    ("\n", "&#10;"),
    ("\r", "&#13;"),
)


def xml_text(text: str) -> str:
    """Fit for an element's content and for a quoted attribute."""
    text = visible(text)
    for character, entity in _ENTITIES:
        text = text.replace(character, entity)
    return text
