"""The coarse parts of speech, and English function words."""

from enum import IntEnum


class Tag(IntEnum):
    OTHER = 0
    NOUN = 1
    ADJECTIVE = 2
    GERUND = 3
    PARTICIPLE = 4
    VERB = 5
    ADVERB = 6
    DETERMINER = 7
    PREPOSITION = 8
    CONJUNCTION = 9
    NUMBER = 10
    POSSESSIVE = 11
    PUNCTUATION = 12


class Place(IntEnum):
    """A word's place in a phrase."""

    OUTSIDE = 0
    FIRST = 1
    INSIDE = 2


_PENN_TAGS = {
    Tag.NOUN: "NN NNS NNP NNPS FW",
    Tag.ADJECTIVE: "JJ JJR JJS AFX",
    Tag.GERUND: "VBG",
    Tag.PARTICIPLE: "VBN",
    Tag.VERB: "VB VBD VBP VBZ",
    Tag.ADVERB: "RB RBR RBS",
    Tag.DETERMINER: "DT PDT PRP$ WP$",
    Tag.PREPOSITION: "IN TO RP",
    Tag.CONJUNCTION: "CC",
    Tag.NUMBER: "CD",
    Tag.POSSESSIVE: "POS",
    Tag.PUNCTUATION: ". , : `` '' -LRB- -RRB- HYPH NFP SYM $",
}
_FROM_PENN = {penn: tag for tag, names in _PENN_TAGS.items() for penn in names.split()}


def from_penn(penn: str) -> Tag:
    return _FROM_PENN.get(penn, Tag.OTHER)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set(
    """a about above across after again against al all almost along already also although always am among
    amongst an and another any anyone anything are aren around as at be because been before behind being
    below beside besides between beyond both but by can cannot cf could couldn despite did didn do does doesn
    doing don done down during e.g. each eg either else enough et etc even ever every everyone everything
    few fewer for from further furthermore had has hasn have haven having he hence her here hers herself him
    himself his how however i i.e. ie if in indeed instead into is isn it its itself just less many may me
    might more moreover most much must my myself namely neither never no none nor not nothing now of off
    often on once one ones only onto or other others otherwise our ours ourselves out over own per quite
    rather same several shall she should since so some someone something such than that the their theirs them
    themselves then there thereby therefore these they this those though through throughout thus to too toward
    towards under unless unlike until up upon us using versus very via vs was wasn we were what whatever when
    where whereas whether which while who whom whose why will with within without would yet you your yours
    yourself yourselves"""
)
