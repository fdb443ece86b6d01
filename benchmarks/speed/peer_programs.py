"""One peer's work on a file of abstracts, as its own documentation shows it. `benchmarks.speed.peers` times this.

    python benchmarks/speed/peer_programs.py PEER PAPERS.jsonl TOPICS FOUND.json

It imports nothing of the project, so it runs in an environment that has only the peers.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

SHOWN = 10
# Leading terms, best first: a list for each topic, or from a keyphrase extractor one for each paper.
Terms = list[list[str]]


def bertopic(texts: list[str], topics: int) -> Terms:
    """With its defaults it chooses the number of topics itself. Topic -1 holds its outliers."""
    from bertopic import BERTopic

    model = BERTopic()
    model.fit(texts)
    return [[word for word, _ in words] for topic, words in model.get_topics().items() if topic >= 0]


def mallet(texts: list[str], topics: int) -> Terms:
    """Its default 1,000 sweeps, with the stop words and the learnt prior that its guide advises."""
    with tempfile.TemporaryDirectory() as folder:
        lines = (f"{number}\tpaper\t{' '.join(text.split())}\n" for number, text in enumerate(texts))
        Path(folder, "papers.txt").write_text("".join(lines), encoding="utf-8")
        for command in (
            "import-file --input papers.txt --output papers.mallet --keep-sequence --remove-stopwords",
            f"train-topics --input papers.mallet --num-topics {topics} --optimize-interval 10 "
            "--num-threads 2 --random-seed 1 --output-topic-keys keys.txt",
        ):
            subprocess.run(["mallet", *command.split()], cwd=folder, check=True)
        keys = Path(folder, "keys.txt").read_text(encoding="utf-8")
    return [line.split("\t")[2].split() for line in keys.splitlines()]


def gensim_lda(texts: list[str], topics: int) -> Terms:
    """Ten passes, since its default of one leaves a corpus of this size far from converged."""
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel
    from gensim.parsing.preprocessing import STOPWORDS
    from gensim.utils import simple_preprocess

    words = [[word for word in simple_preprocess(text) if word not in STOPWORDS] for text in texts]
    dictionary = Dictionary(words)
    dictionary.filter_extremes()
    bags = [dictionary.doc2bow(each) for each in words]
    model = LdaModel(bags, topics, dictionary, passes=10, alpha="auto", eval_every=None, random_state=0)
    return [[word for word, _ in model.show_topic(topic, 2 * SHOWN)] for topic in range(topics)]


def keybert(texts: list[str], topics: int) -> Terms:
    """Its default of single words. Phrases would multiply the candidates that it embeds."""
    from keybert import KeyBERT

    return [[word for word, _ in found] for found in KeyBERT().extract_keywords(texts, top_n=SHOWN)]


def textrank(texts: list[str], topics: int) -> Terms:
    import pytextrank  # noqa: F401  (importing it registers the component)
    import spacy

    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("textrank")
    return [[phrase.text for phrase in each._.phrases[:SHOWN]] for each in pipeline.pipe(texts)]


PEERS: dict[str, Callable[[list[str], int], Terms]] = {
    "mallet": mallet,
    "gensim": gensim_lda,
    "bertopic": bertopic,
    "keybert": keybert,
    "textrank": textrank,
}
FIND_TOPICS = ("mallet", "gensim", "bertopic")

if __name__ == "__main__":
    peer, papers, number, found = sys.argv[1:]
    with Path(papers).open(encoding="utf-8") as file:
        abstracts = [f"{paper['title']}. {paper['abstract']}" for paper in map(json.loads, file)]
    Path(found).write_text(json.dumps(PEERS[peer](abstracts, int(number))), encoding="utf-8")
