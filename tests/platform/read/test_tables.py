import csv
import datetime
import io

import ftfy.bad_codecs  # noqa: F401
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from conceptatlas.errors import InputError
from conceptatlas.read.options import ReadOptions
from conceptatlas.read.sources import read_sources
from tests.platform.read.samples import CSV, ROWS, TITLES


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, saved = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


LAYOUTS = {
    "semicolons": table(ROWS, delimiter=";"),
    "tabs": table(ROWS, delimiter="\t"),
    "bars": table(ROWS, delimiter="|"),
    "Excel's hint": "sep=;\n" + table(ROWS, delimiter=";"),
    "title rows": table([["Title"], ["Exported on 1 May, by Ann", ""], [], *ROWS]),
    "empty rows": table([ROWS[0], [""] * 7, ROWS[1], [], ROWS[2], [" "] * 7]),
    "headings in capitals": table([[f" {cell.upper().replace(' ', '_')} " for cell in ROWS[0]], *ROWS[1:]]),
    "an index column": table([["", *ROWS[0]], [0, *ROWS[1]], [1, *ROWS[2]]]),
    "a separator at each end of line": CSV.replace("\n", ",\n"),
    "spaces around separators": CSV.replace('","', '" , "'),
    "years as decimals": CSV.replace('"2019"', "2019.0").replace('"2020"', '"2,020"'),
    "years in other digits": CSV.replace('"2019"', "2.019E+03").replace("2020", "２０２０"),
    "a title in bold": CSV.replace(TITLES[0], f"<b>{TITLES[0]}</b>&nbsp;"),
    "entities and TeX": CSV.replace("é", "&eacute;").replace("ü", '{\\""u}').replace("ö", "&#246;"),
    "UTF-8 that was opened as Windows-1252": CSV.encode().decode("cp1252"),
    "a workbook": workbook(Notes=[["Searched in May"]], Papers=[["My papers"], [], *ROWS]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_reads_the_same_however_it_is_laid_out(read, layout):
    assert read("table.csv", LAYOUTS[layout], strict=True).documents == read("clean.csv", CSV).documents


@given(
    st.lists(st.text('ab ,;|\t"\n\\=$<{', min_size=1).map("x{}x".format), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
)
def test_any_text_in_a_cell_comes_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    rows = [["id", "text"], *([f"row{number}", text] for number, text in enumerate(texts))]
    path.write_bytes(table(rows, delimiter=separator).encode())
    assert [paper.text for paper in read_sources([path], ReadOptions(strict=True)).documents] == texts


@pytest.mark.parametrize("name", ["Łukasz Żółć", "Şule Öztürk", "Иван Петров", "SÃO Núñez", "Nguyễn Văn"])
def test_a_name_that_was_encoded_twice_is_mended_and_a_sound_one_kept(read, name):
    rows = [["Title", "Authors"], ["Reeds", name.encode().decode("sloppy-windows-1252")], ["Ice", name]]
    assert [paper.authors for paper in read("table.csv", table(rows)).documents] == [(name,), (name,)]


def test_a_field_past_the_csv_modules_default_limit_is_read(read_one):
    references = [f"Lee, A., Log number {number}, (1950) Coastal Records" for number in range(4000)]
    paper = read_one("scopus.csv", table([["Title", "References"], ["Logs", "; ".join(references)]]))
    assert list(paper.references) == references


def test_odd_headings_are_listed_and_can_be_named(read, read_one):
    text = "Nr;Überschrift;Wann\n1;Schilf;2020\n"
    with pytest.raises(
        InputError, match=r"line 1: no column .*found: Nr, Überschrift, Wann.*--column title=NAME"
    ):
        read("tabelle.csv", text)
    paper = read_one("tabelle.csv", text, columns={"title": "überschrift", "year": "Wann"})
    assert (paper.title, paper.year) == ("Schilf", 2020)
    with pytest.raises(InputError, match="Did you mean title"):
        read("tabelle.csv", text, columns={"titel": "Überschrift"})
    assert "no column is called 'Wan'" in str(*read("table.csv", CSV, columns={"year": "Wan"}).problems)


@pytest.mark.parametrize("broken", ['"Never closed,2020,x', "Reeds, rushes,2020,x", "Total: 2 papers"])
def test_a_broken_row_costs_only_itself(read, broken):
    intake = read("table.csv", f'Title,Year,Journal\nFirst,2019,x\n{broken}\n"Last",2021,x\n')
    assert [paper.title for paper in intake.documents] == ["First", "Last"]
    assert [(problem.place, problem.skipped) for problem in intake.problems] == [("line 3", True)]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('"Title","Year"\n"A "good" pond, or not","2020"\n', 'A "good" pond, or not'),
        ('Title\tYear\n"Good" ponds\t2020\n', '"Good" ponds'),
        ('PT\tTI\tPY\nJ\t"Good ponds"\t2020\n', '"Good ponds"'),
        ("Title,Year\n'=1+1 ponds,2020\n", "=1+1 ponds"),
        ("Title,Year\n<i>Bufo</i> and the <b>tag</b>,2020\n", "Bufo and the <b>tag</b>"),
    ],
)
def test_quotes_and_signs_in_a_title_are_text(read_one, text, title):
    paper = read_one("table.csv", text, strict=True)
    assert (paper.title, paper.year) == (title, 2020)


def test_a_list_that_a_script_wrote_and_a_guarded_date_are_read(read_one):
    rows = [["Title", "Authors", "Date"], ["Reeds", "['Ann Lee', \"Pat O'Neil\"]", '="3/6/2024"']]
    paper = read_one("table.csv", table(rows))
    assert (paper.authors, paper.year) == (("Ann Lee", "Pat O'Neil"), 2024)


def test_a_workbook_gives_numbers_dates_and_equals_signs_as_typed(read):
    rows = [["Title", "Date", "Cited by"], ["=Ponds", datetime.date(2020, 5, 1), 12.0], [1984, 2021, None]]
    papers = read("table.xlsx", workbook(One=rows, Two=ROWS)).documents
    assert [(paper.title, paper.year, paper.citation_count) for paper in papers[:2]] == [
        ("=Ponds", 2020, 12),
        ("1984", 2021, None),
    ]
    assert [paper.title for paper in papers[2:]] == TITLES


def test_a_value_that_is_no_year_is_reported(read):
    intake = read("table.csv", "Title,Year\nReeds,5/1/20\nRushes,in press\n")
    assert "line 2: '5/1/20' is not a year" in str(*intake.problems)
