"""English number, spelling and stems. Each function takes a lower-case word."""

import re
import threading
from functools import lru_cache

import Stemmer

_IRREGULAR = {
    "automata": "automaton", "calculi": "calculus", "children": "child", "corpora": "corpus",
    "criteria": "criterion", "equilibria": "equilibrium", "feet": "foot", "foci": "focus",
    "formulae": "formula", "fungi": "fungus", "genera": "genus", "halves": "half", "indices": "index",
    "larvae": "larva", "leaves": "leaf", "lemmata": "lemma", "lexica": "lexicon", "lives": "life",
    "loci": "locus", "matrices": "matrix", "maxima": "maximum", "men": "man", "menus": "menu",
    "mice": "mouse", "minima": "minimum", "nuclei": "nucleus", "optima": "optimum",
    "phenomena": "phenomenon", "quizzes": "quiz", "schemata": "schema", "spectra": "spectrum",
    "stimuli": "stimulus", "taxa": "taxon", "teeth": "tooth", "thesauri": "thesaurus",
    "vertices": "vertex", "women": "woman", "axes": "axis", "crises": "crisis", "emojis": "emoji",
    "wikis": "wiki", "taxis": "taxi", "gpus": "gpu", "cpus": "cpu", "apis": "api", "bacteria": "bacterium",
}  # fmt: skip
_NOT_PLURAL = re.compile(
    r"(ss|us|is|ics)$|^(news|series|species|bayes|diabetes|herpes|lens|chaos|bias|alias|atlas|canvas"
    r"|pancreas|aids|does|always|perhaps|whereas|towards|stokes|reynolds)$|bias$"
)
# Nouns in -ic that can be counted, unlike the names of fields ("semantics", "robotics").
_COUNTED_IC = re.compile(
    r"(topic|^metric|heuristic|characteristic|rubric|logic|critic|clitic|diacritic|tactic|clinic|fabric"
    r"|biotic|plastic|demic|mnemonic|lyric|comic|graphic|mosaic)s$"
)
_PLURAL_RULES = tuple(
    (re.compile(ending), replacement)
    for ending, replacement in (
        (r"(analy|the|gno|ellip|synop|empha)ses$", r"\1sis"),
        (
            r"(bias|alias|atlas|canvas|^gas|^lens|^bus|virus|status|corpus|campus|census|bonus|focus)es$",
            r"\1",
        ),
        (
            r"(movie|cookie|calorie|zombie|selfie|^tie|^lie|^pie|^trie|cache|niche|headache|avalanche)s$",
            r"\1",
        ),
        (r"(hero|potato|tomato|echo|veto|mosquito|volcano|tornado|cargo)es$", r"\1"),
        (r"ies$", "y"),
        (r"(ss|sh|ch|x|zz)es$", r"\1"),
    )
)

_NOT_IZE = re.compile(
    r"(prec|conc|exerc|prom|prem|rev|superv|dev|adv|improv|surpr|compr|enterpr|expert|advert|franch|w|"
    r"^ar|^upr|sunr|parad|treat|merchand|dem|exc|inc|telev|[aou])is(e|ed|er|ing|ation|able)$"
)
_BRITISH_RULES = tuple(
    (re.compile(british), replacement)
    for british, replacement in (
        (r"(?<=\w{3})is(e|ed|er|ing|ation|ational|able|ability)$", r"iz\1"),
        (r"lys(e|ed|er|ing)$", r"lyz\1"),
        (r"(behavi|col|neighb|hum|rum|tum|lab|fav|flav|harb|vap|^od|^hon)our", r"\1or"),
        (r"(model|label|signal|travel|channel|tunnel|cancel|counsel)l(ed|er|ing)$", r"\1\2"),
        (r"(cent|met|fib|theat|lit)re$", r"\1er"),
        (r"centred$", "centered"),
        (r"^(dia|cata|ana)log$", r"\1logue"),
        (r"^(defen|offen|licen)ce$", r"\1se"),
        (r"^programme$", "program"),
        (r"^judgement$", "judgment"),
        (r"^artefact$", "artifact"),
        (r"^ageing$", "aging"),
        (r"^(h|p|an|leuk|isch)ae(?=[md])", r"\1e"),
    )
)
_MAY_BE_BRITISH = re.compile(r"is[aei]|lys|our|ll[ei]|red?$|log$|nce$|mme$|dgem|artef|agei|ae")

_AGENT = re.compile(r"(?<=\w{3})(?:er|(?<=[st])or)$")
_per_thread = threading.local()


def singular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) <= 3 or word[-1] != "s" or (_NOT_PLURAL.search(word) and not _COUNTED_IC.search(word)):
        return word
    rules = _PLURAL_RULES if word[-2] == "e" else ()
    stem = next((ending.sub(form, word) for ending, form in rules if ending.search(word)), word[:-1])
    return _IRREGULAR.get(stem, stem)


def american(word: str) -> str:
    if not _MAY_BE_BRITISH.search(word) or _NOT_IZE.search(word):
        return word
    for british, replacement in _BRITISH_RULES:
        if british.search(word):
            word = british.sub(replacement, word)
    return word


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """By Snowball (Porter 2001)."""
    if not hasattr(_per_thread, "stemmer"):
        _per_thread.stemmer = Stemmer.Stemmer("english", 0)
    return str(_per_thread.stemmer.stemWord(american(word)))


@lru_cache(maxsize=1 << 16)
def root(word: str) -> str:
    """The stem that an activity shares with its tool: "tagging" and "tagger", "parsing" and "parser"."""
    return stem(_AGENT.sub("ing", word))
