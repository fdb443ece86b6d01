"""Whether `missing` finds the most cited absent works when references are strings in several styles.

python -m benchmarks.quality.missing DATA_FOLDER

Each sampled paper of `ml-papers` writes its references in one style, and one reference in twenty has a slip.
The peer counts equal strings, whatever their case and punctuation.
"""

import argparse
import gzip
import json
import random
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from conceptatlas import Atlas
from conceptatlas.read.identity.same_paper import text_key

Paper = dict[str, Any]


def _team(paper: Paper, form: str, between: str, before_last: str, most: int = 99) -> str:
    names = []
    for *given, family in filter(None, map(str.split, paper.get("authors", [])[:most])):
        letters = [name[0].upper() for name in given]
        parts = {"given": " ".join(given), "dotted": " ".join(f"{each}." for each in letters)}
        names.append(form.format(family=family, bare="".join(letters), **parts).strip(" ,"))
    if len(paper.get("authors", [])) > most:
        return f"{between.join(names)} et al."
    return before_last.join(filter(None, [between.join(names[:-1]), *names[-1:]]))


STYLES: dict[str, tuple[str, tuple[Any, ...]]] = {
    "apa": ("{team} ({year}). {title}. {venue}.", ("{family}, {dotted}", ", ", ", & ")),
    "ieee": ("[7] {team}, “{title},” in {venue}, {year}.", ("{dotted} {family}", ", ", " and ", 6)),
    "acl": ("{team}. {year}. {title}. In {venue}.", ("{given} {family}", ", ", ", and ")),
    "vancouver": ("7. {team}. {title}. {venue}. {year};3(2):1-9.", ("{family} {bare}", ", ", ", ", 6)),
    "harvard": ("{team}, {year}. {title}. {venue}, 3(2), pp.1-9.", ("{family}, {dotted}", ", ", " and ")),
    "mla": ('{team}. "{title}." {venue} 3.2 ({year}): 1-9.', ("{family}, {given}", "", "", 1)),
    "plain": ("{team}. {title}. In {venue}, {year}.", ("{given} {family}", ", ", ", and ")),
    "scopus": ("{team}, {title}, {venue}, 3, pp. 1-9, ({year})", ("{family} {dotted}", ", ", ", ")),
}


def written(paper: Paper, style: str, draw: random.Random) -> str:
    title, year = paper["title"].rstrip("."), paper.get("year")
    if draw.random() < 0.05:
        if draw.random() < 0.5 and year:
            year += 1
        else:
            place = draw.randrange(len(title))
            title = title[:place] + title[place + 1 :]
    form, names = STYLES[style]
    title = title.capitalize() if style in ("apa", "vancouver") else title
    venue = paper.get("venue") or "Preprint"
    return form.format(team=_team(paper, *names), year=year or "n.d.", title=title, venue=venue).replace(
        "..", "."
    )


def sample(
    papers: dict[str, Paper], size: int, styles: Sequence[str], seed: int
) -> tuple[list[Paper], dict[str, str]]:
    """The papers with their references as strings, and the true id behind each string."""
    draw = random.Random(seed)
    chosen = draw.sample([paper for paper in papers.values() if paper.get("references")], size)
    truth: dict[str, str] = {}
    citing = []
    for number, paper in enumerate(chosen):
        style = styles[number % len(styles)]
        strings = {written(papers[cited], style, draw): cited for cited in paper["references"]}
        citing.append(paper | {"references": list(strings)})
        truth |= strings
    return citing, truth


def _report(name: str, ranked: list[frozenset[str]], citers: dict[str, set[str]]) -> None:
    """Each listed work is known by the papers that cite it, and stands for the true work most like it."""
    wanted = sorted(citers, key=lambda work: -len(citers[work]))[:10]
    listed = [
        max(citers, key=lambda work: len(citers[work] & each) / len(citers[work] | each)) for each in ranked
    ]
    found = {work: each for work, each in reversed(list(zip(listed, ranked, strict=True))) if work in wanted}
    share = sum(len(each & citers[work]) for work, each in found.items()) / sum(
        len(citers[w]) for w in wanted
    )
    twice = sum(count > 1 for count in Counter(listed).values())
    print(
        f"  {name}: {len(found)} of the top 10 in its top 15, {twice} twice, {share:.1%} of their citations"
    )


def measure(papers: dict[str, Paper], styles: Sequence[str], size: int, seed: int) -> None:
    citing, truth = sample(papers, size, styles, seed)
    held = {paper["id"] for paper in citing}
    citers: dict[str, set[str]] = defaultdict(set)
    by_string: dict[str, set[str]] = defaultdict(set)
    for paper in citing:
        for reference in paper["references"]:
            if truth[reference] not in held:
                citers[truth[reference]].add(paper["id"])
                by_string[text_key(reference)].add(paper["id"])
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "papers.jsonl")
        source.write_text("".join(json.dumps(paper) + "\n" for paper in citing), encoding="utf-8")
        with Atlas.build(Path(folder, "atlas"), source, text_vectors=False, workers=1) as atlas:
            query = "MATCH (d:Document)-[:CITES]->(:Work {id: $id}) RETURN d.id AS id"
            ranked = [
                frozenset(row["id"] for row in atlas.cypher(query, id=work.id)) for work in atlas.missing(15)
            ]
            works = atlas.info()["nodes"]["Work"]
    print(
        f"{', '.join(styles)}: {len(truth):,} strings name {len(citers):,} absent works; {works:,} are found"
    )
    _report("missing", ranked, citers)
    _report("equal strings", sorted(map(frozenset, by_string.values()), key=len, reverse=True)[:15], citers)


def read_papers(data: Path) -> dict[str, Paper]:
    with gzip.open(data / "ml-papers" / "papers.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {paper["id"]: paper for paper in map(json.loads, lines)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--papers", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    papers = read_papers(given.data)
    for styles in (list(STYLES)[:3], list(STYLES)):
        measure(papers, styles, given.papers, given.seed)


if __name__ == "__main__":
    main()
