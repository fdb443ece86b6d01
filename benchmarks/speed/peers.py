"""A whole build beside programs that do a part of it, on the same abstracts: time, memory and topic quality.

    python -m benchmarks.speed.peers DATA/acl [--python PEERS_ENVIRONMENT/bin/python] [--only mallet gensim]

The peers' environment needs bertopic, keybert, gensim, spacy, en_core_web_sm and pytextrank, and `mallet` has to
be on the path. Times include starting up and loading models, so fetch those first with `--papers 300`.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import Measured, machine, measure, measure_program
from benchmarks.speed import peer_programs
from benchmarks.speed.topic_quality import Quality, Reference
from conceptatlas import Atlas
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import Document

BY_WEIGHT = """MATCH (t:Topic)-[r:INCLUDES]->(c:Concept)
RETURN t.id AS topic, c.name AS name, r.weight AS weight ORDER BY topic, weight DESC, name"""


def english_abstracts(source: Path, count: int, seed: int) -> list[Document]:
    papers = [paper for paper in read_sources([source]).documents if " the " in paper.abstract]
    if len(papers) < count:
        sys.exit(f"{source} has only {len(papers):,} English abstracts.")
    return random.Random(seed).sample(papers, count)


def described(quality: Quality) -> str:
    if len(quality.coherences) < 2:
        return "too few topics to score"
    error = statistics.stdev(quality.coherences) / len(quality.coherences) ** 0.5
    return f"coherence {statistics.mean(quality.coherences):6.3f} ± {error:.3f}, diversity {quality.diversity:.2f}"


def report(name: str, run: Measured, topics: list[list[str]], reference: Reference) -> None:
    print(f"{name:13} {run.seconds:5.0f} s {run.peak_gb:5.2f} GB")
    if len(topics) > 1:
        print(f"  {len(topics)} topics, such as: {', '.join(topics[len(topics) // 2][:10])}")
        print(f"  as shown: {described(reference.of_terms(topics))}")
        print(f"  as words: {described(reference.of_words(topics))}")
    sys.stdout.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--papers", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--python", default=sys.executable, help="the interpreter that has the peers")
    parser.add_argument("--only", nargs="+", choices=peer_programs.PEERS, default=list(peer_programs.PEERS))
    options = parser.parse_args()
    papers = english_abstracts(options.source, options.papers, options.seed)
    reference = Reference([f"{paper.title}. {paper.abstract}" for paper in papers])
    print(f"{len(papers):,} abstracts; {machine()}. ± is the standard error over topics.")
    with tempfile.TemporaryDirectory() as folder:
        source, atlas, found = (Path(folder, name) for name in ("papers.jsonl", "atlas", "found.json"))
        with source.open("w", encoding="utf-8") as file:
            for paper in papers:
                fields = {name: getattr(paper, name) for name in ("id", "title", "abstract", "year")}
                print(json.dumps(fields), file=file)
        build = measure("build", source, "--atlas", atlas, "--no-text-vectors")
        with Atlas.open(atlas) as built:
            ours = [list(topic.phrases) for topic in built.topics()]
            weighed: dict[str, list[str]] = {}
            for row in built.cypher(BY_WEIGHT):
                weighed.setdefault(row["topic"], []).append(row["name"])
        report("conceptatlas", build, ours, reference)
        # The order that the atlas shows favours phrases that meet, which is what coherence measures.
        print(f"  by weight alone, as shown: {described(reference.of_terms(list(weighed.values())))}")
        print(f"  by weight alone, as words: {described(reference.of_words(list(weighed.values())))}")
        for peer in options.only:
            run = measure_program(
                options.python, "-P", peer_programs.__file__, peer, source, str(len(ours)), found
            )
            terms = json.loads(found.read_text(encoding="utf-8"))
            report(peer, run, terms if peer in peer_programs.FIND_TOPICS else [], reference)


if __name__ == "__main__":
    main()
