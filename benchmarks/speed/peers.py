"""A default build beside the last release's, and beside programs that do a part of it: time, memory and topics.

    python -m benchmarks.speed.peers DATA/acl [--python PEERS_ENVIRONMENT/bin/python] [--only a89d886 bertopic]

The peers' environment needs those that are chosen: bertopic; keybert; gensim; or spacy, en_core_web_sm and pytextrank.
`mallet` has to be on the path. Times include starting up and loading models, so fetch those first with `--papers 300`.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from benchmarks.processes import Measured, measure, measure_program
from benchmarks.record import Cell, record
from benchmarks.released import COMMIT, released_environment
from benchmarks.speed import peer_programs
from benchmarks.speed.peer_programs import Terms
from benchmarks.speed.topic_quality import Reference
from conceptatlas import Atlas
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import Document

PAPERS = 10_000
PEERS = (COMMIT, *peer_programs.PEERS)
COLUMNS = {"Program": "", "Seconds": ".0f", "Times ours": ".1f", "GB": ".1f", "Topics": "d"}
COLUMNS |= {
    "Coherence: terms": "",
    "Coherence: words": "",
    "Diversity: terms": ".2f",
    "Diversity: words": ".2f",
}
BY_WEIGHT = """MATCH (t:Topic)-[r:INCLUDES]->(c:Concept)
RETURN t.id AS topic, c.name AS name, r.weight AS weight ORDER BY topic, weight DESC, name"""


def english_abstracts(source: Path, count: int, seed: int) -> list[Document]:
    papers = [paper for paper in read_sources([source]).documents if " the " in paper.abstract]
    if len(papers) < count:
        sys.exit(f"{source} has only {len(papers):,} English abstracts.")
    return random.Random(seed).sample(papers, count)


def default_build(source: Path, atlas: Path, code: Mapping[str, str] | None = None) -> tuple[Measured, Terms]:
    run = measure("build", source, "--atlas", atlas, environment=code)
    if not any(atlas.glob("derived/text_vectors-*")):  # Without the encoder, a build only warns.
        sys.exit(f"The build made no text vectors, so its time would mislead:\n{run.stderr[-1000:]}")
    topics = json.loads(measure("topics", "--atlas", atlas, "--format", "json", environment=code).stdout)
    return run, [topic["phrases"] for topic in topics]


def by_weight(atlas: Path) -> Terms:
    """The order that the atlas shows favours phrases that meet, which is what coherence measures."""
    topics: dict[str, list[str]] = {}
    with Atlas.open(atlas) as built:
        for row in built.cypher(BY_WEIGHT):
            topics.setdefault(row["topic"], []).append(row["name"])
    return list(topics.values())


def run_peer(peer: str, python: str, source: Path, topics: int) -> tuple[Measured, Terms]:
    found = source.with_name(peer)
    if peer == COMMIT:
        with released_environment() as code:
            return default_build(source, found, code)
    run = measure_program(python, "-P", peer_programs.__file__, peer, source, str(topics), found)
    return run, json.loads(found.read_text(encoding="utf-8")) if peer in peer_programs.FIND_TOPICS else []


def scores(topics: Terms, reference: Reference) -> list[Cell]:
    if len(topics) < 2:
        return [len(topics) or None, *[None] * 4]
    both = reference.of_terms(topics), reference.of_words(topics)
    errors = (statistics.stdev(each.coherences) / len(each.coherences) ** 0.5 for each in both)
    coherences = (
        f"{statistics.mean(each.coherences):.3f} ± {error:.3f}"
        for each, error in zip(both, errors, strict=True)
    )
    return [len(topics), *coherences, *(each.diversity for each in both)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--papers", type=int, default=PAPERS)
    parser.add_argument("--seed", type=int, default=0, help="of the sample")
    parser.add_argument("--python", default=sys.executable, help="the interpreter that has the peers")
    parser.add_argument("--only", nargs="*", choices=PEERS, default=PEERS, help="these peers")
    options = parser.parse_args()
    papers = english_abstracts(options.source, options.papers, options.seed)
    reference = Reference([f"{paper.title}. {paper.abstract}" for paper in papers])
    with tempfile.TemporaryDirectory() as folder:
        source, atlas = Path(folder, "papers.jsonl"), Path(folder, "atlas")
        with source.open("w", encoding="utf-8") as file:
            for paper in papers:
                fields = {name: getattr(paper, name) for name in ("id", "title", "abstract", "year")}
                print(json.dumps(fields), file=file)
        build, ours = default_build(source, atlas)

        def row(name: str, run: Measured, topics: Terms) -> list[Cell]:
            print(f"{name}: {run.seconds:.0f} s", file=sys.stderr)
            return [name, run.seconds, run.seconds / build.seconds, run.peak_gb, *scores(topics, reference)]

        rows = [
            row("Concept Atlas", build, ours),
            ["the same topics, by weight alone", None, None, None, *scores(by_weight(atlas), reference)],
            *(row(peer, *run_peer(peer, options.python, source, len(ours))) for peer in options.only),
        ]
    record(
        "peers",
        title="A build beside its peers",
        method=f"Each program gets the same {len(papers):,} English abstracts in a new process. Builds have "
        "default settings, and include their text vectors. Coherence is the mean NPMI of a topic's first ten "
        "terms, with its standard error over topics, and diversity the share of those that are distinct: "
        "as shown, and split into words.",
        columns=COLUMNS,
        rows=rows,
        seen_in_tuning="partly",
        trial=options.papers != PAPERS or options.seed != 0,
    )


if __name__ == "__main__":
    main()
