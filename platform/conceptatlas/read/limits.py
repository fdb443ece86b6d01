"""The sizes past which input is refused. Each is well above real use."""

from conceptatlas.errors import InputError
from conceptatlas.read.records import Problem

MEGABYTE = 1 << 20
FILE_BYTES = 1024 * MEGABYTE
ARCHIVE_BYTES = 8192 * MEGABYTE
ARCHIVE_FILES = 200_000
ARCHIVE_DEPTH = 3
RECORD_CHARACTERS = 10_000_000
RECORD_LINES = 200_000
PDF_PAGES = 5000
# Text packs about 4 to 1 and spreadsheets 20 to 1. A small file may pack as well as it likes.
PACKING_RATIO = 200
PACKING_FREE_BYTES = 64 * MEGABYTE


def refusal(file: str, cause: str, place: str = "") -> InputError:
    return InputError(str(Problem(file, place, cause)))


def check_file_size(file: str, size: int) -> None:
    if size > FILE_BYTES:
        limit = FILE_BYTES // MEGABYTE
        raise refusal(file, f"it is larger than the limit of {limit:,} MB for one file. Split it.")


def check_file_count(file: str, count: int) -> None:
    if count > ARCHIVE_FILES:
        raise refusal(file, f"it holds more than the limit of {ARCHIVE_FILES:,} files.")


def check_unpacked_size(file: str, packed: int, unpacked: int, limit: int) -> None:
    if unpacked > limit:
        raise refusal(file, f"it unpacks to more than the limit of {limit // MEGABYTE:,} MB. Split it.")
    if unpacked > max(PACKING_FREE_BYTES, packed * PACKING_RATIO):
        raise refusal(
            file,
            f"it unpacks to more than the limit of {PACKING_RATIO} times its size. "
            "If it is genuine, unpack it first.",
        )


def check_record_size(file: str, place: str, size: int, lines: int = 0) -> None:
    if lines > RECORD_LINES:
        raise refusal(file, f"one record is longer than the limit of {RECORD_LINES:,} lines.", place)
    if size > RECORD_CHARACTERS:
        cause = (
            f"one record is longer than the limit of {RECORD_CHARACTERS:,} characters. Split or shorten it."
        )
        raise refusal(file, cause, place)
