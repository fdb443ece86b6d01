"""Whether `missing` finds the most cited absent works when references are strings in several styles.

python -m benchmarks.quality.missing DATA_FOLDER

Each sampled paper of `ml-papers` writes its references in one style, and one reference in twenty has a slip.
The peer counts equal strings, whatever their case and punctuation.
"""

import argparse
import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from benchmarks.files import json_lines, scratch_atlas
from benchmarks.record import Cell, record
from conceptatlas.read.identity.same_paper import text_key

Paper = dict[str, Any]
PAPERS = 300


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


def sample(papers: dict[str, Paper], size: int, seed: int) -> tuple[list[Paper], dict[str, str]]:
    """The papers with their references as strings, and the true id behind each string."""
    draw = random.Random(seed)
    chosen = draw.sample([paper for paper in papers.values() if paper.get("references")], size)
    truth: dict[str, str] = {}
    citing = []
    for number, paper in enumerate(chosen):
        style = list(STYLES)[number % len(STYLES)]
        strings = {written(papers[cited], style, draw): cited for cited in paper["references"]}
        citing.append(paper | {"references": list(strings)})
        truth |= strings
    return citing, truth


def scores(ranked: list[frozenset[str]], citers: dict[str, set[str]]) -> list[Cell]:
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
    return [len(found), twice, share]


def measure(citing: list[Paper], truth: dict[str, str]) -> list[list[Cell]]:
    held = {paper["id"] for paper in citing}
    citers: dict[str, set[str]] = defaultdict(set)
    by_string: dict[str, set[str]] = defaultdict(set)
    for paper in citing:
        for reference in paper["references"]:
            if truth[reference] not in held:
                citers[truth[reference]].add(paper["id"])
                by_string[text_key(reference)].add(paper["id"])
    with scratch_atlas(citing) as atlas:
        query = "MATCH (d:Document)-[:CITES]->(:Work {id: $id}) RETURN d.id AS id"
        ours = [frozenset(row["id"] for row in atlas.cypher(query, id=work.id)) for work in atlas.missing(15)]
    theirs = sorted(map(frozenset, by_string.values()), key=len, reverse=True)[:15]
    return [["`missing`", *scores(ours, citers)], ["Counting equal strings", *scores(theirs, citers)]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--papers", type=int, default=PAPERS)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    papers = {paper["id"]: paper for paper in json_lines(given.data / "ml-papers" / "papers.jsonl.gz")}
    citing, truth = sample(papers, given.papers, given.seed)
    record(
        "missing",
        title="Missing works",
        method=f"The ten most cited absent works of {len(citing)} papers, sought in a list of 15. We wrote out their "
        f"{len(truth):,} references in {len(STYLES)} styles, one in twenty with a slip.",
        columns={"Method": "", "Found": "d", "Listed twice": "d", "Their citations found": ".0%"},
        rows=measure(citing, truth),
        seen_in_tuning="partly",
        trial=(given.papers, given.seed) != (PAPERS, 0),
    )


if __name__ == "__main__":
    main()
