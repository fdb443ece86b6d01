"""The kinds of a map's concepts and the relations of its links, against SciERC's validation split.

    python -m benchmarks.quality.typed_maps DATA_FOLDER

A concept matches a labelled span where one of its mentions and the span share most of their characters.
The baselines call every concept by the commonest kind, and every link with a sentence `used_for`.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.intervals import mean_interval
from benchmarks.quality.scierc import Abstract, matching_span, read_scierc
from conceptatlas import Atlas, map_texts
from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas_ml.phrases.lexicon import Lexicon, learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts


def report(name: str, maps: list[ConceptMap], abstracts: list[Abstract], lexicon: Lexicon) -> None:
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
    print(name)
    print(
        f"  Right kind: {mean_interval([a == b for a, b in kinds]):.2f} of {len(kinds)}; baseline {commonest:.2f}"
    )
    print(
        f"  Right relation: {mean_interval(typed):.2f} of {len(typed)}; baseline {sum(every) / len(every):.2f}"
    )
    print(f"  The same, where both ends match a span: {mean_interval(matched):.2f} of {len(matched)}")
    print(f"  Relations to an abstract: {len(typed) / len(maps):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    asked, others = (read_scierc(parser.parse_args().data, split) for split in ("validation", "train"))
    texts = [each.text for each in asked + others]
    report("With no atlas", list(map_texts([each.text[1:] for each in asked])), asked, Lexicon.starter())
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "papers.jsonl"
        source.write_text(
            "\n".join(json.dumps({"id": f"d{n}", "text": text[1:]}) for n, text in enumerate(texts))
        )
        with Atlas.build(Path(folder) / "atlas", source, text_vectors=False, workers=1) as atlas:
            maps: list[ConceptMap] = list(atlas.map_texts([each.text[1:] for each in asked]))
    report("In an atlas of the set's texts", maps, asked, learn_lexicon([parse_texts(texts)]))


if __name__ == "__main__":
    main()
