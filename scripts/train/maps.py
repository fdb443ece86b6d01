"""Trains the starter weights of the concept maps. Run as `python -m scripts.train.maps DATA_FOLDER`.

The folder holds `acl` (only papers from 2016 on are used), `acl-full-text` and `labelled/arxiv_cs6.jsonl.gz`.
The only supervision is each paper's own title.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import Document, running_text
from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.maps.learning import TOPIC_SCHEDULE
from conceptatlas_ml.maps.lessons import title_lesson
from conceptatlas_ml.maps.model import STARTER_WEIGHTS, MapModel
from conceptatlas_ml.maps.training import train
from conceptatlas_ml.phrases.lexicon import Lexicon, learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts
from conceptatlas_ml.vectors.word_vectors import NO_VECTORS

_FIRST_OPEN_YEAR = 2016
_ANTHOLOGY_PAPERS = 3000
_FULL_PAPERS = 400
# Without word vectors no class can be told, so the class loss has nothing to teach.
_SCHEDULE = replace(TOPIC_SCHEDULE, epochs=4, learning_rate=8e-3, class_weight=0)


def training_texts(data: Path) -> list[list[str]]:
    def texts(documents: list[Document], count: int) -> list[str]:
        whole = sorted(
            running_text(d.title, d.abstract, d.text) for d in documents if d.title and (d.abstract or d.text)
        )
        return random.Random(0).sample(whole, min(count, len(whole)))

    anthology = [
        paper for paper in read_sources([data / "acl"]).documents if (paper.year or 0) >= _FIRST_OPEN_YEAR
    ]
    arxiv = read_sources([data / "labelled" / "arxiv_cs6.jsonl.gz"]).documents
    full = read_sources([data / "acl-full-text" / "papers.jsonl.gz"]).documents
    return [texts(anthology, _ANTHOLOGY_PAPERS), texts(arxiv, len(arxiv)), texts(full, _FULL_PAPERS)]


def candidates_of(corpora: list[list[str]]) -> Iterator[Candidates]:
    """Half of each corpus is read with a lexicon of its own, as in an atlas, and half as lone texts are."""
    for texts in corpora:
        for half, has_lexicon in ((texts[::2], True), (texts[1::2], False)):
            parses = parse_texts(half)
            lexicon = learn_lexicon([parses]) if has_lexicon else Lexicon.starter()
            yield read_candidates(find_mentions(parses, half, lexicon), half, lexicon)


def train_starter(corpora: list[Candidates], seed: int = 0) -> MapModel:
    lessons = [
        title_lesson(each, NO_VECTORS, np.arange(each.documents), np.ones((each.documents, 1)))
        for each in corpora
    ]
    no_validation = replace(lessons[0], documents=np.zeros(0, np.int64))
    weights = train(MapModel({}, classes=1), lessons, no_validation, _SCHEDULE, seed).weights
    return MapModel(
        {
            name: array
            for name, array in weights.items()
            if not name.startswith(("predictor.", "from_vectors"))
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    model = train_starter(list(candidates_of(training_texts(parser.parse_args().data))))
    save_file(dict(model.weights), STARTER_WEIGHTS)
    print(f"Wrote {sum(array.size for array in model.weights.values()):,} weights to {STARTER_WEIGHTS}")


if __name__ == "__main__":
    main()
