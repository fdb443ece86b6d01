import csv
import io
import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from conceptatlas.show.escaping.markdown import markdown_link, markdown_text
from conceptatlas.show.escaping.spreadsheet import csv_text, safe_cell
from conceptatlas.show.escaping.xml import xml_text
from conceptatlas.store.controls import json_safe, one_line, visible

MARKUP = [*"\\`*_[]()<>#|~$^&;=%!-+.:'\" \t\n\r\x1b\x00\u202e\u2028a1", "&amp;", "&#35;", "1. ", "]]>"]
texts = st.text() | st.lists(st.sampled_from(MARKUP)).map("".join)


@given(texts)
def test_xml_reads_back_the_text_from_content_and_attribute(text):
    element = ElementTree.fromstring(f'<a b="{xml_text(text)}">{xml_text(text)}</a>')
    assert element.get("b") == (element.text or "") == visible(text)


@given(texts.filter(one_line), st.sampled_from(["", "# ", "- ", "1. "]))
def test_markdown_shows_the_text_and_no_markup(text, opening):
    parser = MarkdownIt().enable(["strikethrough", "table"])
    (inline,) = (token for token in parser.parse(opening + markdown_text(text)) if token.type == "inline")
    assert [(child.type, child.content) for child in inline.children] == [("text", one_line(text))]


def test_only_a_web_address_becomes_a_link():
    assert markdown_link("a]", "https://example.org/a (b)") == r"[a\]](https://example.org/a%20%28b%29)"
    assert markdown_link("a", "javascript:alert(1)") == "a"


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "\r1", "＝1"])
def test_a_formula_gets_an_apostrophe(formula):
    assert safe_cell(formula) == f"'{formula}"


def test_numbers_and_ordinary_text_are_left_alone():
    text = csv_text(["a", "b", "c"], [[-1.5, 'x = "y",\nz', None]])
    assert list(csv.reader(io.StringIO(text))) == [["a", "b", "c"], ["-1.5", 'x = "y",\nz', ""]]


@given(texts)
def test_json_keeps_its_meaning_on_one_line(text):
    line = json_safe(json.dumps(text, ensure_ascii=False))
    assert json.loads(line) == text
    assert line.splitlines() == [visible(line)]
