"""What acronyms mean across a corpus, and in each paper."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.keys import KeyIndex, keys_of
from conceptatlas_ml.phrases.naming import letters_of, natural_form, without_title_case
from conceptatlas_ml.phrases.stream import WordStream
from conceptatlas_ml.phrases.tags import Place, Tag
from conceptatlas_ml.phrases.tokens import Mask

SENSE_SCHEMA = pa.schema(
    {
        "acronym": pa.string(),
        "long_form": pa.string(),
        # The papers that define it so.
        "documents": pa.int32(),
        # Whether this is what the acronym means in a paper that does not say.
        "is_default": pa.bool_(),
        # Whether the acronym has become the name, as with BERT: few who use it spell it out.
        "is_name": pa.bool_(),
        # The key of the long form's id.
        "key": pa.uint64(),
    }
)
_DOMINANT_SHARE = 0.7
_NAME_SHARE = 0.2
_NAME_DOCUMENTS = 6
# Writers capitalise a long form to show the acronym's letters, so a few such spellings prove no proper name.
_TRUSTED_CAPITALS = 5


class Sense(NamedTuple):
    acronym: str
    long_form: str
    documents: int
    is_default: bool
    is_name: bool


def _plain(acronym: str) -> str:
    return acronym.removesuffix("s").upper().replace("-", "")


def _defined(stream: WordStream) -> Iterator[tuple[int, str, str]]:
    """The row, the acronym and the long form of each definition."""
    shorts, firsts, ends = stream.definitions.T
    acronyms = [stream.vocabulary[word] for word in stream.words[shorts]]
    return zip(
        stream.rows[shorts].tolist(), acronyms, stream.spellings(firsts, ends).to_pylist(), strict=True
    )


def _uses(stream: WordStream) -> tuple[list[int], list[int], list[str]]:
    """The position, the row and the plain form of each acronym."""
    positions = np.flatnonzero(stream.is_acronym & stream.is_content)
    plain = {word: _plain(stream.vocabulary[word]) for word in np.unique(stream.words[positions]).tolist()}
    return (
        positions.tolist(),
        stream.rows[positions].tolist(),
        [plain[w] for w in stream.words[positions].tolist()],
    )


def learn_senses(streams: Iterable[WordStream]) -> pa.Table:
    definers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    short_spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    users: Counter[str] = Counter()
    for stream in streams:
        for _, acronym, long_form in set(_defined(stream)):
            definers[_plain(acronym)][letters_of(long_form)] += 1
            spellings[letters_of(long_form)][long_form] += 1
            short_spellings[_plain(acronym)][acronym.removesuffix("s")] += 1
        positions, rows, acronyms = _uses(stream)
        # A title has no room for a definition.
        counted = ~(stream.in_title | stream.in_capitals)[positions]
        users.update(acronym for _, acronym in set(compress(zip(rows, acronyms, strict=True), counted)))
    senses = [
        sense
        for acronym, meanings in sorted(definers.items())
        for sense in _senses(_by_count(short_spellings[acronym])[0], meanings, users[acronym], spellings)
    ]
    columns = {name: [getattr(sense, name) for sense in senses] for name in Sense._fields}
    return pa.table(columns | {"key": keys_of(list(map(concept_id, columns["long_form"])))}, SENSE_SCHEMA)


def _by_count(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda key: (-counts[key], key))


def _senses(
    acronym: str, meanings: Counter[str], users: int, spellings: Mapping[str, Counter[str]]
) -> Iterator[Sense]:
    rarely_defined = users >= _NAME_DOCUMENTS and meanings.total() < _NAME_SHARE * users
    is_short = len(_plain(acronym)) <= 2
    # One paper's coinage must not rename a word that many others use.
    least = max(_DOMINANT_SHARE * meanings.total(), 0.01 * users, 3 if is_short and rarely_defined else 1)
    for letters in _by_count(meanings):
        is_default = meanings[letters] >= least
        is_name = is_default and rarely_defined and not is_short
        if is_name:
            long_form = _by_count(spellings[letters])[0]
        elif spellings[letters].total() < _TRUSTED_CAPITALS:
            long_form = without_title_case(natural_form(spellings[letters]))
        else:
            long_form = natural_form(spellings[letters])
        yield Sense(acronym, long_form, meanings[letters], is_default, is_name)


class Acronyms:
    def __init__(self, table: pa.Table) -> None:
        self.table = table

    @cached_property
    def senses(self) -> list[Sense]:
        return list(map(Sense, *(self.table[name].to_pylist() for name in Sense._fields)))

    @cached_property
    def _by_acronym(self) -> dict[str, list[tuple[Sense, int]]]:
        """Each acronym's senses, commonest first, with their long forms' rows in `_long_forms`."""
        grouped = defaultdict(list)
        for sense, row in zip(self.senses, self._long_forms[1], strict=True):
            grouped[_plain(sense.acronym)].append((sense, row))
        return dict(grouped)

    @cached_property
    def _long_forms(self) -> tuple[KeyIndex, list[int]]:
        keys = self.table["key"].to_numpy()
        index = KeyIndex(keys)
        return index, index.find(keys).tolist()

    def with_names(self, is_name: Mask) -> "Acronyms":
        return Acronyms(self.table.set_column(Sense._fields.index("is_name"), "is_name", pa.array(is_name)))

    def expand(self, stream: WordStream) -> WordStream:
        """The stream with each acronym's word replaced by its long form, as one word."""
        own = {(row, _plain(acronym)): long_form for row, acronym, long_form in _defined(stream)}
        beside_long_form = set(stream.definitions[:, 0].tolist())
        uses = [use for use in zip(*_uses(stream), strict=True) if use[0] not in beside_long_form]
        undefined = {(row, acronym) for _, row, acronym in uses if (row, acronym) not in own}
        spelled_out = self._spelled_out(
            stream, [row for row, acronym in undefined if self._is_in_doubt(acronym)]
        )

        added: dict[str, int] = {}
        positions, replacements = [], []
        for position, row, acronym in uses:
            senses = self._by_acronym.get(acronym, [])
            if (row, acronym) in own:
                long_form = self._as_defined(own[row, acronym], senses)
            elif senses:
                present = [sense for sense, long_row in senses if (row, long_row) in spelled_out]
                is_guessable = senses[0][0].is_default and not stream.in_capitals[position]
                sense = present[0] if present else senses[0][0]
                long_form = sense.long_form if (present or is_guessable) and not sense.is_name else None
            else:
                continue
            if long_form is not None:
                positions.append(position)
                replacements.append(added.setdefault(long_form, len(stream.vocabulary) + len(added)))
        words, tags, places = stream.words.copy(), stream.tags.copy(), stream.places.copy()
        words[positions], tags[positions] = replacements, Tag.NOUN
        places[positions] = np.maximum(places[positions], Place.FIRST)
        return replace(stream, vocabulary=[*stream.vocabulary, *added], words=words, tags=tags, places=places)

    @staticmethod
    def _as_defined(long_form: str, senses: list[tuple[Sense, int]]) -> str | None:
        """The long form that a paper gave, or None where it is the usual one of a name such as BERT."""
        is_name = (
            senses and senses[0][0].is_name and letters_of(senses[0][0].long_form) == letters_of(long_form)
        )
        return None if is_name else long_form

    def _is_in_doubt(self, acronym: str) -> bool:
        senses = self._by_acronym.get(acronym, [])
        return bool(senses) and (not senses[0][0].is_default or len(senses) > 1)

    def _spelled_out(self, stream: WordStream, rows: list[int]) -> set[tuple[int, int]]:
        """The pairs of one of these rows and a long form that its text holds."""
        matches = stream.match(self._long_forms[0], within=np.isin(stream.rows, rows))
        return set(zip(stream.rows[matches.firsts].tolist(), matches.terms.tolist(), strict=True))
