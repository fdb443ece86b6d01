"""A made-up field whose history is known. Its early papers mostly have only a title."""

import pytest

from conceptatlas import Atlas
from tests.corpora import built_once, write_papers

PLACES = ["harbours", "rivers", "lagoons", "straits", "estuaries", "fjords", "canals", "reefs"]
HOSTILE = "<script>alert(1)</script> | [tides](x) \x1b[2J"
ABSENT = "Lee, A. (1999). <b>Tides</b> in narrow straits. Marsh Letters. doi:10.5555/tide"


def papers():
    for year in range(2001, 2013):
        for number, place in enumerate(PLACES):
            method = "Kalman filter" if number < (6 if year < 2010 else 1) else "neural network"
            method = method if year >= 2010 or number < 6 else "harmonic analysis"
            title = (
                f"A {method} for tide prediction in {place}" if number % 2 else f"Tide prediction in {place}"
            )
            text = f"We use a {method} for tide prediction. The {method} is trained on records of {place}."
            text += " Extensive experiments show it." * (year >= 2010)
            # One team's subject, and that of a conference which has stopped meeting.
            by_team, at_days = (year < 2007 and number in numbers for numbers in ((0, 2), (4, 6)))
            if by_team or at_days:
                title = f"{'Synthetic aperture radar' if by_team else 'Acoustic tomography'} in {place}"
            yield {
                "id": f"{year}-{number}",
                "title": f"{title}, {year - 2000} years on",
                "abstract": text if year > 2006 else "",
                "year": year,
                "authors": ["Al Vik" if by_team else f"Author {year}{place}"],
                "venue": "Days" * at_days,
                "booktitle": f"Tides {year}, volume {number}",
                "references": ["2001-1", "2002-1", ABSENT] * (year > 2003) + ["2004-1"] * (year == 2012),
            }
    for number, place in enumerate(PLACES[:5]):
        yield {
            "id": f"contest-{number}",
            "title": f"Team {number} at the buoy challenge: drift in {place}",
            "abstract": "We took part in the buoy challenge.",
            "year": 2012,
            "booktitle": "The buoy workshop",
        }
    works = [f"W{number}" for number in range(1000, 1025)]
    yield {"id": "hostile", "title": HOSTILE, "url": "javascript:alert(1)", "year": 2012, "references": works}


@pytest.fixture(scope="session")
def tides(tmp_path_factory):
    source = write_papers(tmp_path_factory.mktemp("tides") / "papers.jsonl", papers())
    with Atlas.open(built_once(tmp_path_factory, "tides", source, text_vectors=False, workers=1)) as atlas:
        yield atlas
