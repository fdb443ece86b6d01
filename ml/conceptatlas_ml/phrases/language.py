"""Telling a text's language, by py3langid. English wins when in doubt."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.ids import normal_words
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS, word_set
from conceptatlas_ml.phrases.tokens import HAN_FUNCTION_WORDS, TokenizedText

# Of French, German, Spanish, Portuguese, Italian and Dutch, whose phrases are cut at these words.
_EUROPEAN = """
a aan afin ainsi al alla als am ao aos as au auch auf aus aussi aux avec bei bij c ce ces cet cette che chez
com come comme como con d da dans das dass dat de degli dei del dell della delle dem den der des desde deux
deze di die diese do dont door dos du durch e een ein eine einem einen einer eines el elle elles em en entre
es est esta este et foi für gli het i il ils im in is ist l la las le les leur leurs lo lors los mais met
mit más n na naar nach nas ne nel nella neste nicht niet no non nos notre nous não o oder om on ont op os ou
où par para pas pela pelo per peut più plus por pour qu que questo qui s sa sans se selon ses si sich sind
sobre son sono sont sous su sul sur sus são te tra très um uma un una und une van vers vom von voor werden
wie wir wird wordt y zijn zu zum zur à è é été être über
"""
_ANY_FUNCTION_WORD = FUNCTION_WORDS | word_set(HAN_FUNCTION_WORDS) | word_set(_EUROPEAN)
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_WORDS_READ = 60
_LEAST_WORDS_OF_A_BODY = 10
# The share of its words that the training text must know for a text to be English without more ado.
_PLAINLY_ENGLISH = 0.8
# Another language must be likelier than not and this many times as likely as English, or else far likelier.
_CLEAR_LEAD, _SURE_LEAD = 20, 1000


def is_function_word_anywhere(word: str) -> bool:
    return word.lower() in _ANY_FUNCTION_WORD or bool(_HIRAGANA.fullmatch(word))


def languages_of(text: TokenizedText) -> tuple[str, list[bool]]:
    """The text's language, and for each sentence whether it is not English. A title may differ from its abstract."""
    bounds = [*text.word_starts.searchsorted(text.sentence_starts).tolist(), len(text.words)]
    title, body = text.words[: bounds[1]], text.words[bounds[1] : bounds[1] + _WORDS_READ]
    language = _language_of(body if len(body) >= _LEAST_WORDS_OF_A_BODY else [*title, *body])
    if language in ("en", "und"):
        is_foreign = not "".join(title).isascii() and _language_of(title) not in ("en", "und")
        return language, [is_foreign] + [False] * (len(bounds) - 2)
    sentences = (" ".join(text.words[start:end]) for start, end in pairwise(bounds))
    return language, [_identifier().classify(sentence)[0] != "en" for sentence in sentences]


def _language_of(words: Sequence[str]) -> str:
    text = " ".join(words)
    if not any(map(str.isalpha, text)):
        return "und"
    # Most texts are plainly English, and the model takes half a second and 100 MB to load.
    if sum(word in FUNCTION_WORDS for word in words if len(word) > 1) >= max(2, len(words) / 6):
        return "en"
    parts = [part for word in words for part in word.lower().split("-") if any(map(str.isalpha, part))]
    if sum(map(_is_english_word, parts)) >= _PLAINLY_ENGLISH * len(parts):
        return "en"
    ranked = _identifier().rank(text)
    (best, chance), english = ranked[0], dict(ranked)["en"]
    return str(best) if chance >= english * (_CLEAR_LEAD if chance >= 0.5 else _SURE_LEAD) else "en"


@lru_cache(maxsize=1 << 16)
def _is_english_word(word: str) -> bool:
    if word in _ANY_FUNCTION_WORD:
        return word in FUNCTION_WORDS
    return word.isascii() and all(each in shipped_background().is_proper for each in normal_words(word))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # ISO 639-1 codes only. Latin is left out, as English titles name species in it.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2 and code != "la"])
    return identifier
