"""Parses as they are stored: a quarter of the size, without what their texts can give back."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_ml.phrases.tokens import Indices


def packed(parses: pa.Table) -> pa.Table:
    """Each word as its length, and its distance from the word before."""
    offsets = _offsets(parses["words"])
    starts = pc.list_flatten(parses["word_starts"]).to_numpy()
    lengths = pc.utf8_length(pc.list_flatten(parses["words"])).to_numpy()
    gaps, firsts = starts - np.roll(starts + lengths, 1), offsets[:-1][np.diff(offsets) > 0]
    gaps[firsts] = starts[firsts]
    rest = parses.drop_columns(["words", "word_starts", "word_sentences"])
    return _with_lists(rest, offsets, word_gaps=gaps, word_lengths=lengths)


def unpacked(stored: pa.Table, texts: Sequence[str]) -> pa.Table:
    offsets, sentence_offsets = _offsets(stored["word_gaps"]), _offsets(stored["sentence_starts"])
    gaps, lengths, sentences = (
        pc.list_flatten(stored[name]).to_numpy() for name in ("word_gaps", "word_lengths", "sentence_starts")
    )
    counts, reach = np.diff(offsets), np.append(0, np.cumsum(gaps + lengths))
    starts = reach[:-1] + gaps - np.repeat(reach[offsets[:-1]], counts)
    # From here on, places are those in all the texts joined, with room after each for a title that is empty.
    origins = np.cumsum([0, *(len(text) + 1 for text in texts)])[:-1]
    places = starts + np.repeat(origins, counts)
    openings = places.searchsorted(sentences + np.repeat(origins, np.diff(sentence_offsets)))
    numbers = np.cumsum(np.bincount(openings, minlength=len(places) + 1))[:-1]
    numbers -= np.repeat(sentence_offsets[:-1] + 1, counts)
    return _with_lists(
        stored.drop_columns(["word_gaps", "word_lengths"]),
        offsets,
        words=_slices(" ".join(texts), places, places + lengths),
        word_starts=starts.astype(np.int32),
        word_sentences=numbers.astype(np.int32),
    )


def _slices(text: str, starts: Indices, ends: Indices) -> pa.Array:
    data = text.encode()
    # Each byte that continues a character moves all later places by one.
    continuing = np.flatnonzero(np.frombuffer(data, np.int8) < -64)
    bounds = np.append(0, np.column_stack([starts, ends]))
    shifts = bounds.searchsorted(continuing - np.arange(len(continuing)))
    bounds += np.cumsum(np.bincount(shifts, minlength=len(bounds) + 1))[:-1]
    pieces = pa.StringArray.from_buffers(
        len(bounds) - 1, pa.py_buffer(bounds.astype(np.int32)), pa.py_buffer(data)
    )
    return pieces.take(np.arange(1, len(pieces), 2))


def _offsets(lists: pa.ChunkedArray) -> Indices:
    return np.append(0, np.cumsum(pc.list_value_length(lists).to_numpy()))


def _with_lists(table: pa.Table, offsets: Indices, **columns: pa.Array) -> pa.Table:
    for name, values in columns.items():
        table = table.append_column(name, pa.ListArray.from_arrays(offsets, values))
    return table
