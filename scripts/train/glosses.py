"""Fit the model that weighs definitions to the sentences that labels/glosses.txt points to.

python -m scripts.train.glosses DATA_FOLDER
"""

import argparse
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import running_text
from conceptatlas_ml.phrases.glosses import LEAST_CHANCE, gloss_candidates
from conceptatlas_ml.phrases.lexicon import Lexicon, learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts
from scripts.train.fitting import fit, labelled, read_labels


def train(papers: dict[str, str], lexicon: Lexicon) -> None:
    labels = {key: int(label == "definition") for key, label in read_labels("glosses").items()}
    ids = sorted({key.partition("|")[0] for key in labels})
    texts = [papers[each] for each in ids]
    parses = parse_texts(texts)
    found, features = gloss_candidates(find_mentions(parses, texts, lexicon), parses, texts)
    keys = [f"{ids[each['row']]}|{each['concept']}" for each in found.to_pylist()]
    firsts = [key if keys.index(key) == place else "" for place, key in enumerate(keys)]
    fit("glosses", [labelled(features, firsts, labels)], labels, LogisticRegression(C=3), LEAST_CHANCE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    documents = read_sources([parser.parse_args().data / "acl"]).documents
    papers = {each.id: running_text(each.title, each.abstract) for each in documents}
    train(papers, learn_lexicon([parse_texts(list(papers.values()))]))


if __name__ == "__main__":
    main()
