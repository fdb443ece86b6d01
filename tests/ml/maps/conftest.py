import pytest

from conceptatlas.store.documents import running_text
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.phrases.lexicon import learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts
from conceptatlas_ml.vectors.word_vectors_learning import learn_word_vectors
from tests.corpora import example_papers, invented_papers


class Papers:
    def __init__(self, papers):
        self.papers = papers
        self.texts = [running_text(paper["title"], paper["abstract"]) for paper in papers]
        self.parses = parse_texts(self.texts)
        self.lexicon = learn_lexicon([self.parses])
        self.vectors = learn_word_vectors([self.parses["words"]], dimensions=8)

    def candidates(self, all_kinds=False):
        mentions = find_mentions(self.parses, self.texts, self.lexicon, all_kinds=all_kinds)
        return read_candidates(mentions, self.texts, self.lexicon)


@pytest.fixture(scope="session")
def summaries():
    return Papers(example_papers()[:80])


@pytest.fixture(scope="session")
def three_subjects():
    return Papers(invented_papers(20))
