"""A small made-up field, whose dependencies are set by edits, so that the right list is known."""

import json

import pytest

from conceptatlas import Atlas

DEPENDENCIES = [
    ("rain garden", "soil infiltration"),
    ("soil infiltration", "pore structure"),
    ("pore structure", "clay mineral"),
    ("green roof", "clay mineral"),
]
SUBJECTS = {"clay mineral": 1990, "pore structure": 1995, "soil infiltration": 2000, "green roof": 2005}
ABSENT = (
    "Coffman, L. (1993). Design manual for bioretention in towns. Water Works. https://doi.org/10.5555/manual"
)
ANGLES = ["cold climates", "dry summers", "coastal towns", "steep slopes", "school yards", "old quarries"]


def paper(identifier, title, year, abstract="", **more):
    authors = more.pop("authors", [f"Ann Author{identifier}"])
    return {"id": identifier, "title": title, "year": year, "abstract": abstract, "authors": authors, **more}


def papers():
    for subject, first_year in (SUBJECTS | {"rain garden": 2010}).items():
        for number, angle in enumerate(ANGLES):
            abstract = f"The {subject} is important in {angle}. We measure the {subject} there."
            yield paper(
                f"{subject.split()[0]}-{number}", f"The {subject} in {angle}", first_year + number, abstract
            )
    use = "We size a rain garden with RainSize, and check the rain garden in a storm."
    yield paper(
        "named", "RainSize: sizing a rain garden", 2012, "We introduce RainSize, a model of a rain garden."
    )
    yield paper("user-a", "Drains for a rain garden", 2013, use, references=["named", "user-b", ABSENT])
    yield paper(
        "user-b", "Mulch on a rain garden", 2013, use, references=["named", ABSENT], authors=["Bo Twice"]
    )
    yield paper("reprint", "Mulch on a Rain Garden.", 2014, use, authors=["Bo Twice"])
    yield paper("late", "Frogs of a rain garden", 2020, use, references=["named", ABSENT], citation_count=900)
    yield paper("survey", "The rain garden: a survey", 2018, "We sort the work on the rain garden.")
    yield paper("preface", "Preface to the rain garden issue", 2015, "The rain garden is a rain garden.")
    for position, subject in enumerate(["clay mineral", "pore structure", "soil infiltration"], 1):
        text = f"The {subject} is what this section explains. Each {subject} has parts. " * 40
        lesson = {"role": "lesson", "book": "Soils", "order": position, "text": text}
        yield paper(
            f"lesson-{position}", subject.capitalize(), None, f"A {subject} is a part of a soil.", **lesson
        )
    yield paper("retracted", "Gold from a rain garden", 2016, use, retracted=True)
    yield paper("undated", "Weeds of a green roof", None, "We count the weeds on a green roof.")


@pytest.fixture(scope="session")
def gardens(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gardens")
    (folder / "papers.jsonl").write_text("\n".join(map(json.dumps, papers())), encoding="utf-8")
    with Atlas.build(folder / "atlas", folder / "papers.jsonl", text_vectors=False, workers=1) as atlas:
        concepts = [row["id"] for row in atlas.cypher("MATCH (c:Concept) RETURN c.id AS id")]
    subjects = [subject.replace(" ", "-") for subject in (*SUBJECTS, "rain garden")]
    lines = [f"forbid {subject} {other}" for subject in subjects for other in concepts if other != subject]
    lines += [f'require "{concept}" "{first}" "An expert says so."' for concept, first in DEPENDENCIES]
    (folder / "atlas" / "edits.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    with Atlas.build(folder / "atlas", workers=1) as atlas:
        yield atlas
