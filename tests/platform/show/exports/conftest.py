import pyarrow as pa
import pytest

from conceptatlas.show.exports.selection import select
from tests.graphdb.sample import sample_tables

AWKWARD_TITLES = [
    '=HYPERLINK("x","y")',
    "<script>alert('&amp;')</script> ]]> <!-- a",
    "../../up/and\\out: a/b",
    "\x1b[31mred\x1b[0m\x07",
    "[[Link|x]] #tag **bold** `code` $x$ %%hidden%% ==mark== ![a](b)",
    'two\nlines\r\n\tand a back\\"slash\\',
    "CON",
    "con",
    "BERT",
    "長" * 300,
    "---",
]


@pytest.fixture(scope="session")
def awkward_titles():
    return {f"awkward/{number}": title for number, title in enumerate(AWKWARD_TITLES)}


@pytest.fixture(scope="session")
def tables(awkward_titles):
    """The sample graph, with some more documents whose titles each format could mistake for markup."""
    tables = dict(sample_tables())
    rows = [
        {"id": key, "title": title, "abstract": title, "keywords": [title, "a;b"], "label": "x"}
        for key, title in awkward_titles.items()
    ]
    added = pa.Table.from_pylist(rows, tables["Document"].schema)
    return tables | {"Document": pa.concat_tables([tables["Document"], added])}


@pytest.fixture(scope="session")
def graph(tables):
    return select(tables)
