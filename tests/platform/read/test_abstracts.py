import pytest

from tests.platform.read.samples import jsonl
from tests.platform.read.test_tables import table

REEDS = "Reeds bend in wind. They seldom break."
PAPERS = {
    "Reeds in wind": REEDS,
    "Winter oxygen": "Oxygen fell under snow. Fish left the pond.",
    "Counting newts": "Night counts found twice as many newts.",
}


@pytest.mark.parametrize(
    "written",
    [
        "{} © 2020 Marsh Press B.V. All rights reserved.",
        "{} (C) 2010 Marsh Inc. All rights reserved.",
        "{} Copyright © The Authors.",
        "{} (© 2012 Marsh Verlag GmbH & Co. KGaA, Moorstadt)",
        "{} [copyright] 2015 The Marsh Society.",
        "{} [ABSTRACT FROM AUTHOR] Copyright of Fen is the property of Marsh Ltd. Do not post it.",
        "Reeds bend in wind. (Marsh Database Record (c) 2022 MA, all rights reserved) They seldom break.",
        "© 2016 Marsh B.V. {}",
        "© 2016 Marsh Ltd{}",
        "© 2016 Marsh Ltd {}",
        "© 2016 Marsh Verlag GmbH & Co. KGaA, Moorstadt{}",
        "© 2019, Marsh Science+Business Media, LLC, part of Marsh Nature.{}",
        "© The Author(s) 2019. {}",
        "© 2019 The Authors. Fen Ecology published by Marsh & Sons Ltd on behalf of Reed Society{}",
        "© 2020 by the authors. Licensee MARSH, Basel, Switzerland. {}",
        "© 2019 Lee et al. This is an open access article under the CC BY 4.0 licence. {}",
        "Abstract: {}",
        "<jats:title>Abstract</jats:title><jats:p>{}</jats:p>",
        '<abstracttext label="x"><sec>Reeds <a href="x">bend</a> in wind.</sec><sec>They seldom break.</sec>',
    ],
)
def test_an_abstract_loses_what_the_publisher_added(read_one, written):
    assert (
        read_one("table.csv", table([["Title", "Abstract"], ["Reeds", written.format(REEDS)]])).abstract
        == REEDS
    )


@pytest.mark.parametrize(
    ("written", "abstract"),
    [
        ("[No abstract available]", ""),
        ("© 2019 Marsh Ltd.", ""),
        ("© 2019 IEEE. The ImageNet data are large.", "The ImageNet data are large."),
        ("<h4>Aim</h4>Reeds bend.<h4>Result</h4>They do.", "Aim: Reeds bend. Result: They do."),
        ("<p>Growth was $2\\times$ when p &lt; 0.05</p>", "Growth was 2× when p < 0.05"),
        ("We used Marsh© for (a) reeds and (c) rushes. Copyright matters.",) * 2,
        ("It costs $5 or $10 per <unit> at AT&T, in A\\B.",) * 2,
        ("© 2019 IEEE. 3D maps cover 3.5 km.", "3D maps cover 3.5 km."),
        ("We compare (a) 2017, (b) 2018 and (c) 2019 counts.",) * 2,
        ("Abstract Meaning Representation is a graph.",) * 2,
    ],
)
def test_an_abstract_keeps_its_own_words(read_one, written, abstract):
    assert read_one("table.csv", table([["Title", "Abstract"], ["Reeds", written]])).abstract == abstract


@pytest.mark.parametrize(
    "written",
    [
        "{text} Supplied to subscribers by the Marsh Library. Ask first. (Source)",
        "Brought to you by the Marsh Library in 201{number}. {text}",
        "{text} Volume {number} belongs to us, and nothing in it may be passed on, posted "
        "or sold unless our office has agreed.",
    ],
)
def test_text_that_recurs_across_a_file_goes_whatever_it_says(read, written):
    rows = [[title, written.format(text=text, number=n)] for n, (title, text) in enumerate(PAPERS.items())]
    papers = read("table.csv", table([["Title", "Abstract"], *rows])).documents
    assert [paper.abstract for paper in papers] == list(PAPERS.values())


def test_versions_of_one_paper_keep_what_they_share(read):
    shared = "Reeds bend in strong wind and seldom break."
    rows = [[f"Reeds in wind, part {part}", f"{shared} This is part {part}."] for part in "ABC"]
    papers = read("table.csv", table([["Title", "Abstract"], *rows])).documents
    assert [paper.abstract for paper in papers] == [abstract for _, abstract in rows]


def test_ones_own_documents_keep_what_they_share(read):
    own = [
        {"title": title, "abstract": f"{text} We thank the keepers of the marsh."}
        for title, text in PAPERS.items()
    ]
    assert [paper.abstract for paper in read("own.jsonl", jsonl(*own)).documents] == [
        each["abstract"] for each in own
    ]
