"""Fit the lexicon's small models: which words are ideas, each concept's kind, and which terms are one.

python -m scripts.train.lexicon DATA_FOLDER

They read a few dozen statistics and no words. The labels are those in labels/, and SciERC's training split.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.quality.scierc import read_scierc
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import running_text
from conceptatlas_ml.phrases import synonyms
from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.ideas import idea_features
from conceptatlas_ml.phrases.ids import KINDS, concept_id
from conceptatlas_ml.phrases.kinds import kind_cues, kind_features
from conceptatlas_ml.phrases.lexicon import plain_termhood, weighed
from conceptatlas_ml.phrases.naming import is_name, without_title_case
from conceptatlas_ml.phrases.parsing import parse_texts
from conceptatlas_ml.phrases.stream import WordStream
from conceptatlas_ml.phrases.survey import Survey, survey_corpus
from scripts.train.fitting import fit, labelled, read_labels
from scripts.train.meanings import IDEA_SCALE, OWN_SHARE_OF_IDEA


def fit_ideas(surveys: list[Survey]) -> None:
    labels, parts = {word: int(label == "idea") for word, label in read_labels("ideas").items()}, []
    for survey in surveys:
        rows, features = idea_features(survey, plain_termhood(survey))
        is_common = survey.counts["documents"][rows] >= max(5, survey.documents / 1500)
        keys = [survey.ids[row] if common else "" for row, common in zip(rows, is_common, strict=True)]
        features, keys = labelled(features, keys, labels)
        # A word's own label is in its score, and must not teach the model to trust that.
        own = IDEA_SCALE * OWN_SHARE_OF_IDEA * np.array([labels[key] for key in keys])
        parts.append(({**features, "word": (features["word"] - own) / (1 - OWN_SHARE_OF_IDEA)}, keys))
    fit("ideas", parts, labels, LogisticRegression(max_iter=1000, class_weight={0: 1, 1: 2}))


def fit_kinds(surveys: list[Survey], data: Path) -> None:
    labels = {concept_id(name): KINDS.index(kind) for name, kind in read_labels("kinds").items()}
    parts = [
        labelled(kind_features(each.ids, each.is_name, each.kind_cues, each.counts["uses"]), each.ids, labels)
        for each in surveys
    ]
    abstracts = read_scierc(data, "train")
    stream = WordStream.from_parses(parse_texts([each.text for each in abstracts]))
    spans = [
        (row, *span, kind) for row, each in enumerate(abstracts) for span, kind in each.kinds.items() if kind
    ]
    places = (stream.rows << 32) + stream.starts
    firsts, ends = (
        places.searchsorted([(span[0] << 32) + span[1:3][side] for span in spans]) for side in (0, 1)
    )
    names = [
        without_title_case(abstracts[row].text[start:end].partition(" (")[0]) for row, start, end, _ in spans
    ]
    cues, ids = kind_cues(stream, firsts, ends), list(map(concept_id, names))
    features = kind_features(ids, np.array(list(map(is_name, names))), cues, np.ones(len(ids), np.int64))
    keys = [f"{each} {span[3]}" for each, span in zip(ids, spans, strict=True)]
    labels |= {key: KINDS.index(key.rpartition(" ")[2]) for key in keys}
    fit("kinds", [*parts, (features, keys)], labels, LogisticRegression(C=0.1, max_iter=1000))


def fit_synonyms(surveys: list[Survey]) -> None:
    labels, parts = {pair: int(label == "same") for pair, label in read_labels("synonyms").items()}, []
    for survey in surveys:
        first, second, features = synonyms.pair_features(survey, weighed(survey).may_merge)
        keys = [f"{survey.ids[a]}|{survey.ids[b]}" for a, b in zip(first, second, strict=True)]
        parts.append(labelled(features, keys, labels))
    fit("synonyms", parts, labels, LogisticRegression(C=5, max_iter=2000), synonyms.LEAST_CHANCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    anthology, arxiv = (
        parse_texts(
            [running_text(each.title, each.abstract, each.text) for each in read_sources([path]).documents]
        )
        for path in (data / "acl", data / "labelled" / "arxiv_cs6.jsonl.gz")
    )
    # One model must serve corpora of every size.
    corpora = (anthology, arxiv, anthology.take(np.arange(0, len(anthology) // 2, 40)))
    surveys = [survey_corpus([parses], shipped_background()) for parses in corpora]
    fit_ideas(surveys)
    fit_kinds(surveys, data)
    fit_synonyms(surveys)


if __name__ == "__main__":
    main()
