"""Build the shipped background tables, and fit the termhood model.

python -m scripts.train.termhood DATA_FOLDER

The text is the Anthology from 2016 on, as one field, and the six fields of arxiv_cs6.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from conceptatlas.store.documents import running_text
from conceptatlas_ml.phrases import background, termhood
from conceptatlas_ml.phrases.background import TERM_SCHEMA, WORD_SCHEMA, Background, KeyedTable, Values
from conceptatlas_ml.phrases.candidates import continues_sentence, following, phrase_spans, previous
from conceptatlas_ml.phrases.folding import fold_empty_heads
from conceptatlas_ml.phrases.ideas import with_ideas
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.parsing import parse_texts
from conceptatlas_ml.phrases.stream import WordStream, english_streams
from conceptatlas_ml.phrases.survey import Survey, survey_corpus
from conceptatlas_ml.phrases.tags import Place, Tag

WEIGHTS = Path(background.__file__).parent / "weights"
LABELS = Path(__file__).with_name("termhood_labels.tsv")
# Every third paper is enough, and keeps one field from drowning the other six.
ANTHOLOGY_STEP = 3
WORD_DOCUMENTS = 4
TERM_DOCUMENTS = 6
VIEW_WEIGHTS = {"whole corpus": 1.0, "small corpora": 0.25, "no corpus": 0.7}


def read_fields(data: Path) -> dict[str, list[str]]:
    from conceptatlas.read.sources import read_sources

    anthology = sorted(read_sources([data / "acl"]).documents, key=lambda paper: paper.id)
    recent = [paper for paper in anthology if (paper.year or 0) >= 2016 and paper.abstract]
    fields = defaultdict(list)
    fields["anthology"] = [running_text(paper.title, paper.abstract) for paper in recent[::ANTHOLOGY_STEP]]
    for paper in read_sources([data / "labelled" / "arxiv_cs6.jsonl.gz"]).documents:
        fields[paper.label].append(running_text(paper.title, paper.abstract, paper.text))
    return dict(sorted(fields.items()))


def count_words(stream: WordStream, counts: defaultdict[str, Counter[str]]) -> None:
    """Add to the counts behind the columns of the word table."""
    names, numbers = np.unique(stream.vocabulary_ids, return_inverse=True)
    words = numbers[stream.words]

    def add(name: str, positions: np.ndarray) -> None:
        totals = np.bincount(words[positions], minlength=len(names))
        counts[name].update(dict(zip(names[totals > 0].tolist(), totals[totals > 0].tolist(), strict=True)))

    add("documents", np.unique(stream.rows * len(names) + words, return_index=True)[1])
    is_cased = ~stream.in_title & ~stream.in_capitals & continues_sentence(stream.sentences)
    add("cased", is_cased)
    add("capitalised", is_cased & stream.where([word != word.lower() for word in stream.vocabulary]))

    opens_pair = np.flatnonzero(following(stream.places == Place.INSIDE))
    pairs = (stream.rows[opens_pair] * len(names) + words[opens_pair]) * len(names) + words[opens_pair + 1]
    _, first_seen, uses = np.unique(pairs, return_index=True, return_counts=True)
    for side, positions in (("first", opens_pair[first_seen]), ("last", opens_pair[first_seen] + 1)):
        add(f"as_{side}", positions)
        add(f"held_as_{side}", positions[uses > 1])
    add("modifier_uses", opens_pair)
    add("adjective_uses", opens_pair[stream.tags[opens_pair] != Tag.NOUN])
    add("leading_uses", opens_pair[stream.places[opens_pair] == Place.FIRST])

    firsts, ends = phrase_spans(stream.places)
    is_pointer = stream.where(
        [word.lower() in ("our", "this", "these", "proposed") for word in stream.vocabulary]
    )
    add("head_uses", ends - 1)
    add("pointed", (ends - 1)[(previous(is_pointer) | is_pointer)[firsts]])
    add("after_stem", (ends - 1)[(ends - firsts > 2) | ((ends - firsts == 2) & stream.is_acronym[firsts])])


def word_statistics(fields: dict[str, pa.Table]) -> tuple[list[str], dict[str, Values]]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    by_field = []
    for parses in fields.values():
        before = counts["documents"].copy()
        for stream in english_streams([parses]):
            count_words(stream, counts)
        by_field.append(counts["documents"] - before)
    ids = sorted(word for word, n in counts["documents"].items() if word and n >= WORD_DOCUMENTS)
    columns = {
        name: np.array([counter[word] for word in ids], np.float64) for name, counter in counts.items()
    }
    sizes = np.array([len(parses) for parses in fields.values()])
    documents = np.array([[counter[word] for counter in by_field] for word in ids], np.float64)
    # A rare word cannot be seen in every field, so each field is lent a fraction of a paper.
    rates = documents / sizes + 0.2 / sizes.min()
    columns["commonness"] = np.log(rates).mean(axis=1)
    shares = rates / rates.sum(axis=1, keepdims=True)
    columns["evenness"] = -(shares * np.log(shares)).sum(axis=1) / np.log(len(sizes))
    return ids, columns


def word_table(ids: list[str], count: dict[str, Values]) -> pa.Table:
    def rate(hits: str, trials: str, usual: float) -> Values:
        return (count[hits] + 10 * usual) / (count[trials] + 10)

    holds_as_first = rate("held_as_first", "as_first", 0.13)
    pointed = rate("pointed", "head_uses", 0.02)
    is_adjective = count["adjective_uses"] > 0.6 * count["modifier_uses"]
    is_leading = count["leading_uses"] > 0.6 * count["modifier_uses"]
    filler_limit = np.where(count["evenness"] > 0.93, 0.078, 0.05)
    holds_as_last = rate("held_as_last", "as_last", 0.13)
    says_little = (pointed > 0.5 * holds_as_last) & (pointed > 0.06)
    columns = {
        "id": ids,
        "evenness": count["evenness"],
        "commonness": count["commonness"],
        "holds_as_first": holds_as_first,
        "holds_as_last": holds_as_last,
        "is_filler": is_adjective & is_leading & (holds_as_first < filler_limit) & (count["evenness"] > 0.8),
        "is_empty_head": says_little & (count["after_stem"] >= 100) & (count["evenness"] > 0.65),
        "is_proper": count["capitalised"] > 0.8 * count["cased"],
    }
    # "Proposed" and a line break's "pro-posed" share a key, and the commoner must answer for it.
    by_use = np.argsort(count["documents"], kind="stable")
    commonest = {ids[row].replace("-", ""): row for row in by_use}
    return _rounded(columns, WORD_SCHEMA).take(sorted(commonest.values()))


def _rounded(columns: dict[str, object], schema: pa.Schema) -> pa.Table:
    """Three decimals are enough, and compress well."""
    rounded = {
        name: np.round(values, 3).astype(np.float32)
        if isinstance(values, np.ndarray) and values.dtype == np.float64
        else values
        for name, values in columns.items()
    }
    return pa.table(rounded, schema)


def write_background(words: pa.Table, terms: pa.Table, documents: int) -> None:
    terms = terms.replace_schema_metadata({"documents": str(documents)})
    for name, table in (("words", words), ("terms", terms)):
        pq.write_table(table, WEIGHTS / f"{name}.tmp", compression="zstd", compression_level=19)
        (WEIGHTS / f"{name}.tmp").replace(WEIGHTS / f"{name}.parquet")
    background.shipped_background.cache_clear()


def term_table(survey: Survey, evidence: Values, known: Background) -> pa.Table:
    scores = termhood.termhood(survey.ids, evidence, known)
    is_shipped = (survey.counts["documents"] >= TERM_DOCUMENTS) & ~survey.is_fragment
    columns = {
        "id": survey.ids,
        "documents": survey.counts["documents"],
        "evidence": evidence,
        "termhood": with_ideas(survey, scores),
        "is_cohesive": survey.is_cohesive,
        "drops_head": fold_empty_heads(survey, scores, known) >= 0,
        "kind": survey.kind_chances.argmax(axis=1),
    }
    return _rounded(columns, TERM_SCHEMA).filter(is_shipped)


def examples(
    surveys: list[Survey], known: Background
) -> tuple[list[str], termhood.Features, Values, NDArray[np.str_]]:
    """Each labelled phrase as each corpus shows it, and the rarer ones also as if no corpus had them."""
    lines = LABELS.read_text(encoding="utf-8").splitlines()[1:]
    labels = {concept_id(line[:-2]): float(line[-1]) for line in lines}
    ids: list[str] = []
    parts: list[termhood.Features] = []
    views: list[str] = []
    for survey in surveys:
        rows = [row for row, term_id in enumerate(survey.ids) if term_id in labels]
        ids += [survey.ids[row] for row in rows]
        parts.append({name: values[rows] for name, values in survey.features.items()})
        views += ["whole corpus" if survey is surveys[0] else "small corpora"] * len(rows)
    documents = dict(zip(surveys[0].ids, surveys[0].counts["documents"], strict=True))
    rare = [term_id for term_id in labels if documents.get(term_id, 0) < 15]
    ids += rare
    parts.append({name: np.zeros(len(rare)) for name in parts[0]})
    views += ["no corpus"] * len(rare)
    features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    features |= termhood.word_features(ids, known)
    return ids, features, np.array([labels[term_id] for term_id in ids]), np.array(views)


def fit(surveys: list[Survey], known: Background) -> dict[str, float]:
    ids, features, labels, views = examples(surveys, known)
    weights = np.array([VIEW_WEIGHTS[view] for view in views])
    matrix = np.column_stack(list(features.values()))
    model = LogisticRegression(C=0.5, fit_intercept=False, max_iter=1000)
    held_out = cross_val_predict(
        model,
        matrix,
        labels,
        groups=ids,
        cv=GroupKFold(5),
        method="predict_proba",
        params={"sample_weight": weights},
    )[:, 1]
    for name in VIEW_WEIGHTS:
        rows = views == name
        accuracy = np.mean((held_out[rows] >= 0.5) == labels[rows])
        print(
            f"{name}: cross-validated AUC {roc_auc_score(labels[rows], held_out[rows]):.3f}, accuracy {accuracy:.3f}"
        )
    model.fit(matrix, labels, sample_weight=weights)
    return {name: round(float(value), 3) for name, value in zip(features, model.coef_[0], strict=True)}


def train(fields: dict[str, pa.Table]) -> None:
    ids, counts = word_statistics(fields)
    documents = sum(map(len, fields.values()))
    known = Background(KeyedTable(word_table(ids, counts)), KeyedTable(TERM_SCHEMA.empty_table()), documents)
    # One model must serve corpora of every size.
    corpora = [list(fields.values()), *([parses[:500]] for parses in fields.values())]
    surveys = [survey_corpus(corpus, known) for corpus in corpora]
    coefficients = fit(surveys, known)
    evidence = termhood.log_odds(surveys[0].features, coefficients)
    (WEIGHTS / "termhood.json").write_text(json.dumps(coefficients, indent=2) + "\n", encoding="utf-8")
    termhood.shipped_coefficients.cache_clear()
    write_background(known.words.table, term_table(surveys[0], evidence, known), documents)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    train({name: parse_texts(texts) for name, texts in read_fields(parser.parse_args().data).items()})


if __name__ == "__main__":
    main()
