"""The kinds of a map's concepts and the relations of its links, against SciERC's validation split.

    python -m benchmarks.quality.typed_maps DATA_FOLDER

A concept matches a labelled span where one of its mentions and the span share most of their characters.
The baselines call every concept by the commonest kind, and every link with a sentence `used_for`.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.files import scratch_atlas
from benchmarks.intervals import mean_interval
from benchmarks.quality.scierc import Abstract, matching_span, read_scierc
from benchmarks.record import Cell, record
from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas_ml.phrases.lexicon import Lexicon, learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts


def measure(maps: Sequence[ConceptMap], abstracts: list[Abstract], lexicon: Lexicon) -> list[list[Cell]]:
    texts, spans = [each.text for each in abstracts], defaultdict(list)
    for mention in find_mentions(parse_texts(texts), texts, lexicon).to_pylist():
        if span := matching_span(abstracts[mention["row"]], mention["start"], mention["end"]):
            spans[mention["row"], mention["concept"]].append(span)
    kinds, typed, matched, every = [], [], [], []
    for row, (found, abstract) in enumerate(zip(maps, abstracts, strict=True)):
        for concept in found.concepts:
            if given := Counter(filter(None, map(abstract.kinds.get, spans[row, concept.id]))):
                kinds.append((concept.kind, given.most_common(1)[0][0]))
        for link in found.links:
            pairs = [(a, b) for a in spans[row, link.source] for b in spans[row, link.target]]
            said = {abstract.relations.get(pair) for pair in pairs}
            said |= {"compared_with"} & {abstract.relations.get(pair[::-1]) for pair in pairs}
            every += ["used_for" in said] * (link.sentence is not None)
            typed += [link.relation in said] * bool(link.relation)
            matched += [link.relation in said] * bool(link.relation and pairs)
    commonest = Counter(given for _, given in kinds).most_common(1)[0][1] / len(kinds)
    return [
        ["Kinds", len(kinds), mean_interval([ours == given for ours, given in kinds]), commonest],
        ["Relations", len(typed), mean_interval(typed), sum(every) / len(every)],
        ["Relations between labelled spans", len(matched), mean_interval(matched), None],
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    asked, others = (read_scierc(parser.parse_args().data, split) for split in ("validation", "train"))
    texts = [each.text for each in asked + others]
    with scratch_atlas({"id": f"d{n}", "text": text[1:]} for n, text in enumerate(texts)) as atlas:
        maps = atlas.map_texts([each.text[1:] for each in asked])
    record(
        "typed_maps",
        title="Kinds and relations",
        method=f"Maps of the {len(asked)} validation abstracts of SciERC (Luan et al. 2018), in an atlas of its "
        "texts. The baseline always gives the commonest answer.",
        columns={"Share right": "", "Count": "d", "Ours": ".2f", "Baseline": ".2f"},
        rows=measure(maps, asked, learn_lexicon([parse_texts(texts)])),
        seen_in_tuning="yes",
    )


if __name__ == "__main__":
    main()
