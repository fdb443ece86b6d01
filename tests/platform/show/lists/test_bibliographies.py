import bibtexparser
import pytest
import rispy

from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.show.lists.bibliographies import bibtex_of, ris_of


@pytest.mark.parametrize(
    ("booktitle", "expected"),
    [
        ("Pond Ecology, Volume 19, Number 2, June 1993", ["Pond Ecology", "19", "2"]),
        ("Pond Ecology, Volume 44, Issue 3 - September 2018", ["Pond Ecology", "44", "3"]),
        ("Transactions on Ponds, Volume 5", ["Transactions on Ponds", "5", None]),
        ("Proceedings on Ponds, Volume 1", ["Proceedings on Ponds, Volume 1", None, None]),
    ],
)
def test_a_journals_volume_and_issue_have_fields_of_their_own(booktitle, expected):
    noted = [(Entry("a", "Newts", 1993, "", 1, booktitle=booktitle), "", [])]
    fields = {each.key: each.value for each in bibtexparser.parse_string(bibtex_of(noted)).entries[0].fields}
    assert [
        fields.get("journal", fields.get("booktitle")),
        *map(fields.get, ("volume", "number")),
    ] == expected
    [record] = rispy.loads(ris_of(noted))
    assert [*map(record.get, ("secondary_title", "volume", "number"))] == expected
