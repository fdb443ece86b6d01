"""What a sentence says of two linked concepts, from their kinds and the sorts of word that join them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_ml.maps.occurrences import Indices, Numbers, pairs_in_a_sentence
from conceptatlas_ml.phrases.ids import KINDS
from conceptatlas_ml.phrases.inflection import stem
from conceptatlas_ml.phrases.stream import WordStream
from conceptatlas_ml.phrases.tags import Tag
from conceptatlas_ml.small_models import Features, shipped_model

RELATIONS = ("used_for", "kind_of", "part_of", "evaluates", "compared_with")
# The model's classes: none; each relation from the earlier concept to the later; each that has a direction, reversed.
CLASSES = (None, *RELATIONS, *RELATIONS[:-1])
# The model is modest: in training, a relation between other spans than ours counts as none.
LEAST_CHANCE = 0.41
_FARTHEST = 14
_WORDS_BEFORE = 4
_SORTS = {
    "uses": "use employ utilize exploit leverage rely based adopt via through built means",
    "applies": "apply application applicable adapt extend propose present introduce develop design",
    "helps": "improve enhance help benefit enable allow support facilitate boost solve address tackle handle aim",
    "tests": "evaluate test experiment measure assess result achieve terms demonstrate validate benchmark",
    "compares": "outperform compare comparison than better superior unlike surpass beat versus vs instead over",
    "names": "such like including e.g. i.e. namely called especially termed",
    "holds": "consist composed comprise contain component part incorporate integrate combine into within",
    "is": "is are was were be been",
    "that": "that which where",
    "comma": ",",
    "bracket": "( : [ — –",
    **{word: word for word in ("for", "to", "of", "in", "on", "with", "by", "from", "as")},
}
_SORT_OF = {stem(word): sort for sort, words in enumerate(_SORTS.values()) for word in words.split()}
_NAMES = (*_SORTS, "conjunction", "verb")


def with_relations(links: pa.Table, mentions: pa.Table, parses: pa.Table) -> pa.Table:
    """A link with a relation gets the sentence that says it best, and points the way that the relation does."""
    link, earlier, later = linked_pairs(links, mentions)
    near, features = pair_features(mentions, earlier, later, WordStream.from_parses(parses))
    link, earlier, later = link[near], earlier[near], later[near]
    chances = relation_chances(features)
    best = np.lexsort((-chances.max(axis=1), link))
    best = best[(np.diff(link[best], prepend=-1) > 0) & (chances.max(axis=1)[best] >= LEAST_CHANCE)]
    said = chances[best].argmax(axis=1)
    ends = np.where(said > len(RELATIONS), [later[best], earlier[best]], [earlier[best], later[best]])
    places = np.full(len(links), -1)
    places[link[best]] = np.arange(len(best))

    def by_link(values: pa.Array) -> pa.Array:
        return values.take(pa.array(places, mask=places < 0))

    new = {
        "source": by_link(mentions["concept"].take(ends[0])),
        "target": by_link(mentions["concept"].take(ends[1])),
        "sentence": by_link(mentions["sentence"].take(ends[0])),
    }
    columns = {name: pc.coalesce(values, links[name]) for name, values in new.items()}
    # The joining words must read from source to target, in the link's sentence.
    is_as_it_was = pc.and_(*(pc.equal(columns[name], links[name]) for name in ("source", "sentence")))
    columns["phrase"] = pc.if_else(pc.fill_null(is_as_it_was, False), links["phrase"], "")
    columns["relation"] = by_link(pa.array(CLASSES, pa.string()).take(said))
    return pa.table({name: links[name] for name in links.column_names} | columns)


def relation_chances(features: Features) -> Numbers:
    """Pairs by CLASSES, with 0 for none. Only a metric or data evaluates, and only its like is its rival or kind."""
    chances = shipped_model("maps", "relations").chances(features)
    for side, column in (("earlier", CLASSES.index("evaluates")), ("later", -1)):
        chances[:, column] *= features[f"{side}_data"] | features[f"{side}_metric"]
    of_like_things = np.isin(np.array(CLASSES), ("kind_of", "compared_with"))
    for kind in ("data", "metric"):
        chances[:, of_like_things] *= (features[f"earlier_{kind}"] == features[f"later_{kind}"])[:, None]
    chances[:, 0] = 0
    return chances


def linked_pairs(links: pa.Table, mentions: pa.Table) -> tuple[Indices, Indices, Indices]:
    """Each place where a sentence names both ends of a link: the link's row, and those of the two mentions."""
    ids = pc.unique(pa.chunked_array([*links["source"].chunks, *links["target"].chunks], pa.string()))

    def nodes(table: pa.Table, column: str) -> Indices:
        concepts = pc.index_in(table[column], value_set=ids).fill_null(len(ids)).to_numpy()
        return np.asarray(table["row"].to_numpy().astype(np.int64) * (len(ids) + 1) + concepts)

    every, ends = np.unique(np.stack([nodes(links, "source"), nodes(links, "target")]), return_inverse=True)
    named = nodes(mentions, "concept")
    mapped = np.flatnonzero(np.isin(named, every) & (mentions["termhood"].to_numpy() > 0))
    node = every.searchsorted(named[mapped])
    places = (mentions[name].to_numpy()[mapped] for name in ("row", "sentence", "start", "end"))
    earlier, later = pairs_in_a_sentence(node, *places)
    wanted, keys = (
        np.sort(pair, axis=0).T @ [len(every), 1] for pair in (ends.reshape(2, -1), node[[earlier, later]])
    )
    is_link, order = np.isin(keys, wanted), np.argsort(wanted)
    return order[wanted[order].searchsorted(keys[is_link])], mapped[earlier[is_link]], mapped[later[is_link]]


def pair_features(
    mentions: pa.Table, earlier: Indices, later: Indices, stream: WordStream
) -> tuple[Indices, Features]:
    """Those of the pairs that stand near enough, and their statistics."""
    is_nested, kinds = mentions["nested"].to_numpy(), mentions["kind"].to_numpy()
    rows, words = mentions["row"].to_numpy().astype(np.int64) << 32, (stream.rows << 32) + stream.starts
    firsts, ends = (words.searchsorted(rows + mentions[name].to_numpy()) for name in ("start", "end"))
    # A nested term reaches as far as the phrase around it.
    around = np.maximum.accumulate(np.where(is_nested, 0, np.arange(len(mentions))))
    gaps = firsts[around[later]] - ends[around[earlier]]
    near = np.flatnonzero((gaps >= 0) & (gaps <= _FARTHEST))
    earlier, later, gaps = earlier[near], later[near], gaps[near]
    opening, start, stop = firsts[around[earlier]], ends[around[earlier]], firsts[around[later]]

    sorts = np.array([_SORT_OF.get(stem(word.lower()), -1) for word in stream.vocabulary], np.int64)[
        stream.words
    ]
    sorts[stream.tags == Tag.CONJUNCTION] = _NAMES.index("conjunction")
    sorts[(sorts < 0) & np.isin(stream.tags, (Tag.VERB, Tag.GERUND, Tag.PARTICIPLE))] = _NAMES.index("verb")
    # The sort of the last such word up to each place.
    latest = np.maximum.accumulate(np.where(sorts >= 0, np.arange(len(sorts)), 0))
    last = np.where(latest[stop - 1] >= start, sorts[latest[stop - 1]], -1)
    reach = np.maximum(opening - _WORDS_BEFORE, stream.sentences.searchsorted(stream.sentences[opening]))
    phrases = np.cumsum(~is_nested)
    features = {
        "words_between": np.log1p(gaps),
        "phrases_between": np.log(np.maximum(phrases[later] - phrases[earlier], 1)),
        "opens_sentence": opening - reach < 2,
        "same_kind": kinds[earlier] == kinds[later],
    }
    for side, own in (("earlier", earlier), ("later", later)):
        features |= {f"{side}_{kind}": kinds[own] == number for number, kind in enumerate(KINDS)}
        features[f"{side}_is_modifier"] = ends[own] < ends[around[own]]
        features[f"{side}_is_nested"] = is_nested[own]
    # "X for the analysis of Y" and "X of Z for Y" may speak of the longer phrase.
    features["later_goes_on"] = np.append(sorts, -1)[ends[around[later]]] == _NAMES.index("of")
    features["earlier_is_attached"] = np.isin(
        sorts[latest[opening - 1]], [_NAMES.index(each) for each in ("of", "in", "for")]
    )
    features["earlier_is_attached"] &= latest[opening - 1] >= np.maximum(opening - 2, reach)
    for sort, name in enumerate(_NAMES):
        so_far = np.append(0, np.cumsum(sorts == sort, dtype=np.int32))
        features[name] = so_far[stop] > so_far[start]
        if name in ("uses", "for", "of", "on", "in", "comma", "conjunction", "verb"):
            features[f"ends_in_{name}"] = last == sort
        if name in ("uses", "applies", "tests", "compares", "holds", "of"):
            features[f"after_{name}"] = so_far[opening] > so_far[reach]
    return near, features
