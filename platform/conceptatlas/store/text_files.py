"""Bytes to text, with one kind of line end."""

import re
from collections.abc import Iterator

from conceptatlas.errors import UnreadableError

_UNICODE = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
)
# What Excel and Notepad write. Given every encoding to choose from, a detector takes "café" for a DOS code page.
_OLDER = (
    "cp1252", "mac-roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256",
    "gb18030", "big5", "cp932", "euc-jp", "cp949",
)  # fmt: skip
COLOUR_CODE = re.compile(r"\x1b\[[\d;:]{0,40}[mK]")
# At the start of a line, a terminal's code would hide the tag or key after it. Further on, it is part of a value.
_COLOURED_LINE = re.compile(rf"(?m)^[ \t]*+{COLOUR_CODE.pattern}.*".encode())


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text with \\n line ends, and a warning if its encoding is a guess. `encoding` is for what is not Unicode."""
    import chardet

    if b"\x1b[" in data:
        data = _COLOURED_LINE.sub(lambda line: re.sub(COLOUR_CODE.pattern.encode(), b"", line[0]), data)
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + _OLDER,
        no_match_encoding="utf-8",
        compat_names=False,
    )["encoding"]
    if encoding and found not in _UNICODE:
        found = encoding
    if not found:
        raise UnreadableError("it is not text, and of no known format. If it is text, save it as UTF-8.")
    try:
        text = data.decode(found)
    except UnicodeDecodeError as error:
        cause = f"it is damaged, cut short, or not in {found} ({error.reason}). Save it as UTF-8, or give --encoding."
        raise UnreadableError(cause, f"byte {error.start:,}") from error
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined with `cat` have a byte-order mark at each seam; DOS ends a file with Ctrl-Z.
    text = text.replace("\n\ufeff", "\n").lstrip("\ufeff").replace("\x00", "").rstrip("\x1a")
    guess = (
        f"it is not UTF-8, and was read as {found}. If it is in another encoding, name that with --encoding."
    )
    return text, "" if encoding or found in _UNICODE else guess


def lines_of(text: str) -> Iterator[str]:
    """Each line with its end. Unlike splitlines, this makes no copy and leaves U+2028 and its kin alone."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end
