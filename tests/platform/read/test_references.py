import pytest

from conceptatlas.read.identity.references import resolve_references
from conceptatlas.store.documents import Document, documents_to_table

CITED = [
    Document(
        "newts",
        "Counting newts by torchlight: a survey of farm ponds",
        year=2019,
        authors=("Jörg Müller",),
        venue="The Journal of Pond Studies",
        doi="10.5555/Pond.(1)",
        url="https://openalex.org/W77",
    ),
    Document("P31-1001", "Reeds", year=2001, authors=("Li Roy",)),
    Document("opening", "Introduction", year=2001, authors=("Li Roy",)),
]


def targets(*references):
    table = documents_to_table([*CITED, Document("citing", "Citing", references=references)]).drop(["text"])
    return resolve_references(table)["target"].to_pylist()


@pytest.mark.parametrize(
    ("reference", "target"),
    [
        ("newts", "newts"),
        ("https://doi.org/10.5555/POND.(1)", "newts"),
        ("W77", "newts"),
        ("https://aclanthology.org/P31-1001.pdf", "P31-1001"),
        ("Muller J, 2019, X, V1, P2, DOI 10.5555/pond.(1).", "newts"),
        ("MULLER J, 2019, J POND STUD, V3, P1", "newts"),
        ("Müller J., Counting newts by torchlight: A survey of farm ponds, Ponds, 3, (2019)", "newts"),
        ("Jorg Muller. 2018a. Counting newts by torch-light: a survey of farm ponds. Preprint.", "newts"),
        ("Counting newts by torchlight: a survey of farm ponds", "newts"),
        ("Roy, L. (2001). Reeds. Marsh Press.", "P31-1001"),
    ],
)
def test_a_reference_finds_its_paper(reference, target):
    assert targets(reference) == [target]


@pytest.mark.parametrize(
    "reference",
    [
        "unknown",
        "MULLER J, 2019, MARSH LETT, V3, P1",
        "MULLER J, 2019, J POND STUD, V3, P9, DOI 10.5555/other",
        "Chen, B. (2019). Counting newts by torchlight: a survey of farm ponds. Ponds.",
        "Roy, L. (2001). Reeds and rushes. Marsh Press.",
        "Roy, L. (2011). Reeds. Marsh Press.",
        "Roy, L. (2001). Introduction. Marsh Press.",
    ],
)
def test_a_near_miss_is_no_citation(reference):
    assert targets(reference) == []


def test_pairs_are_sorted_with_no_repeat_and_no_loop():
    assert targets("newts", "citing", "W77", "P31-1001") == ["P31-1001", "newts"]
    assert resolve_references(documents_to_table([])).num_rows == 0
