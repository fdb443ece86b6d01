"""Whether the paper that is picked to teach a concept would teach it, and the weights that pick it.

    python -m benchmarks.quality.lessons --anthology ATLAS --arxiv ATLAS --example ATLAS

labels/lessons.jsonl grades candidate papers for concepts of the three corpora: 2 if a lecturer would hand the paper
to a newcomer, 1 if it would do, and 0 if not. The grades are model-labelled, from titles. Each system ranks a concept's
graded papers. A fit sees no paper of the Anthology from before 2016, and never the concept that it ranks for.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.intervals import mean_interval
from conceptatlas.ask.reading_lists.candidates import Candidates, Weights
from conceptatlas.ask.reading_lists.lessons import WEIGHTS, lesson_candidates
from conceptatlas.ask.reading_lists.library import Library, Values, library_of
from conceptatlas.ask.reading_lists.teaching import FAIR
from conceptatlas.ask.search.lexical import bm25_scores
from conceptatlas.store.snapshot import Snapshots

LABELS = Path(__file__).parents[1] / "labels" / "lessons.jsonl"
CORPORA = ("anthology", "arxiv", "example")
FOLDS = 4
# Earlier papers are under a non-commercial licence.
FIRST_OPEN_YEAR = 2016
UNGRADED = -1
# By grade, and last for the ungraded, which are nearly all poor.
_SAMPLE_WEIGHTS = np.array([1, 0.7, 1.3, 0.01])


@dataclass(frozen=True)
class Case:
    corpus: str
    candidates: Candidates
    grades: Values
    is_training: Values
    bm25: Values

    def pick(self, scores: Values) -> int:
        return int(np.where(self.grades == UNGRADED, -np.inf, scores).argmax())


def read_cases(corpus: str, library: Library) -> list[Case]:
    cases = []
    for line in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        concept = library.snapshot.names.find_concept(line["concept"]) if line["corpus"] == corpus else None
        if concept is not None:
            candidates = lesson_candidates(library, concept, None)
            rows = candidates.rows
            grades = [line["papers"].get(library.text("documents", "id", row), UNGRADED) for row in rows]
            bm25 = bm25_scores(library.snapshot, line["concept"])[rows]
            is_training = (library.years[rows] >= FIRST_OPEN_YEAR) | (corpus != "anthology")
            cases.append(Case(corpus, candidates, np.array(grades, int), is_training, bm25))
    return [case for case in cases if (case.grades != UNGRADED).any()]


def fit(cases: list[Case]) -> Weights:
    names = [name for name in WEIGHTS if name != "constant"]
    is_training = np.concatenate([case.is_training for case in cases])
    signals = np.hstack([[case.candidates.signals[name] for name in names] for case in cases]).T[is_training]
    grades = np.concatenate([case.grades for case in cases])[is_training]
    scales = signals.std(axis=0) + 0.3
    model = LogisticRegression(C=0.5, max_iter=1000).fit(
        signals / scales, grades > 0, _SAMPLE_WEIGHTS[grades]
    )
    return {"constant": model.intercept_[0], **dict(zip(names, model.coef_[0] / scales, strict=True))}


def report(name: str, grades: Values) -> None:
    print(f"{name:44}{len(grades):>8}   {mean_interval(grades > 0):.2f}   {mean_interval(grades == 2):.2f}")


def compare(cases: list[Case], fitted: list[Values]) -> None:
    systems = {
        "BM25": [case.bm25 for case in cases],
        "the most important paper": [case.candidates.signals["importance"] for case in cases],
        "ours": fitted,
    }
    print(f"{cases[0].corpus:44}concepts   {'would do':20}a lecturer's choice")
    for name, scores in systems.items():
        grades = np.array([case.grades[case.pick(each)] for case, each in zip(cases, scores, strict=True)])
        report(f"  {name}", grades)
    log_odds = np.array([each[case.pick(each)] for case, each in zip(cases, fitted, strict=True)])
    is_fair = log_odds >= np.log(FAIR / (1 - FAIR))
    report("    where it gives a fair chance", grades[is_fair])
    report("    where it does not", grades[~is_fair])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for corpus in CORPORA:
        parser.add_argument(f"--{corpus}", type=Path, required=True, metavar="ATLAS")
    atlases = vars(parser.parse_args())
    cases = [
        case for name in CORPORA for case in read_cases(name, library_of(Snapshots(atlases[name]).current()))
    ]
    fits = [fit([case for n, case in enumerate(cases) if n % FOLDS != fold]) for fold in range(FOLDS)]
    fitted = [case.candidates.weighted(fits[n % FOLDS]) for n, case in enumerate(cases)]
    for corpus in CORPORA:
        own = [n for n, case in enumerate(cases) if case.corpus == corpus]
        compare([cases[n] for n in own], [fitted[n] for n in own])
    print("\nFitted to all concepts (and shipped):")
    for name, weight in fit(cases).items():
        print(f"  {name:16}{weight:6.2f} ({WEIGHTS[name]})")


if __name__ == "__main__":
    main()
