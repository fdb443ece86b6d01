"""Bytes to text, whatever the encoding and the line ends, and also when copied from a terminal."""

import codecs
import re
from collections.abc import Iterator

from conceptatlas.errors import UnreadableError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_VALID_NON_ASCII = re.compile("[^\x00-\x7f\udc80-\udcff]")
_BINARY_BYTES = bytes([*range(9), *range(14, 26), *range(28, 32)])
# Windows leaves five bytes undefined and reads them as Latin-1.
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
}
_OTHER_SCRIPTS = ["gb18030", "big5", "cp932", "cp949", "euc_jp", "cp1251", "cp1253", "cp1255", "cp1256"]
# Older Excel for the Mac puts é, ü and their kin where Windows has capitals and rare signs.
_MAC_LETTER = re.compile(rb"[a-z][\x87-\x8a\x8d-\x90\x9f]|[A-Z][\x8a\x8e\x9f][a-z]")
_WINDOWS_LETTER = re.compile(rb"[\xdf-\xff]")
_SAMPLE = 200_000
COLOUR_CODE = re.compile(r"\x1b\[[\d;:]{0,40}[mK]")
# At the start of a line, a terminal's code would hide the tag or key after it. Further on, it is part of a value.
_COLOURED_LINE = re.compile(rf"^[ \t]*+{COLOUR_CODE.pattern}.*", re.MULTILINE)


def decode(data: bytes) -> tuple[str, str]:
    """The text with \\n line ends, and a warning where its encoding had to be guessed."""
    warning = ""
    if encoding := _wide_encoding(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            cause = f"it is damaged or cut short ({encoding.upper()} text, {error.reason}). Save it again."
            raise UnreadableError(cause, f"byte {error.start:,}") from error
    elif _is_binary(data[:4096]):
        raise UnreadableError("it is not text, and of no known format.")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text, warning = _decode_legacy(data)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # Files joined with `cat` have a byte-order mark at each seam; DOS ends a file with Ctrl-Z.
    text = text.replace("\n\ufeff", "\n").lstrip("\ufeff").replace("\x00", "").rstrip("\x1a")
    if "\x1b[" in text:
        text = _COLOURED_LINE.sub(lambda line: COLOUR_CODE.sub("", line[0]), text)
    return text, warning


def lines_of(text: str) -> Iterator[str]:
    """Each line with its end. Unlike splitlines, this makes no copy and leaves U+2028 and its kin alone."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start = end


def _wide_encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:2000:2], data[1:2000:2]
    if odd.count(0) > len(odd) * 0.3 and even.count(0) < len(even) * 0.05:
        return "utf-16-le"
    if even.count(0) > len(even) * 0.3 and odd.count(0) < len(odd) * 0.05:
        return "utf-16-be"
    return ""


def _is_binary(head: bytes) -> bool:
    return len(head) - len(head.translate(None, _BINARY_BYTES)) > 2 + len(head) * 0.02


def _decode_legacy(data: bytes) -> tuple[str, str]:
    sample = data[:_SAMPLE].decode("utf-8", "surrogateescape")
    mostly_utf8 = len(_VALID_NON_ASCII.findall(sample)) >= len(_STRAY_BYTE.findall(sample))
    if not mostly_utf8 and (encoding := _guess_encoding(data)):
        warning = f"it is not UTF-8, and was read as {encoding}. If its letters look wrong, save it as UTF-8."
        return data.decode(encoding, "replace"), warning
    # A library that was edited in two programs holds both encodings.
    text = data.decode("utf-8" if mostly_utf8 else "ascii", "surrogateescape")
    text = _STRAY_BYTE.sub(
        lambda match: _WINDOWS_1252[ord(match[0])], text.removeprefix("\udcef\udcbb\udcbf")
    )
    return text, "it is not UTF-8, and was read as Windows-1252. If its accents look wrong, save it as UTF-8."


def _guess_encoding(data: bytes) -> str:
    """Empty for Windows-1252. Western text has lone accented letters; other scripts have runs of them."""
    sample = data[:_SAMPLE].rpartition(b"\n")[0] or data[:_SAMPLE]
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    if sum(length for length in runs if length > 2) <= sum(runs) * 0.3:
        return "mac_roman" if len(_MAC_LETTER.findall(sample)) > len(_WINDOWS_LETTER.findall(sample)) else ""
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=_OTHER_SCRIPTS).best()
    return best.encoding if best else ""
