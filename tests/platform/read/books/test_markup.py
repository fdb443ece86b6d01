import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conceptatlas.read.books.markdown import markdown_html
from conceptatlas.read.books.page import page_sections, parse_html
from tests.platform.read.books.samples import markdown, prose

BIB = "@article{lee19, author={Lee, Ann and Chen, Bo}, title={Ice}, journal={Ponds}, year=2019, doi={10.5555/1}}"
ENTRY = "Ann Lee and Bo Chen. 2019. Ice. Ponds. doi:10.5555/1"
CELLS = [
    ("markdown", "# Counting newts\nAs @lee19 say, n newts hide in [ponds](water.md)."),
    ("code", "SECRET = 1"),
    ("markdown", ["## Torches\n", "Bring a torch."]),
]
SOURCES = {
    "d2l.md": "```{.python .input}\n# SECRET\n```\n# Counting newts\n:label:`sec_n`\n\n"
    "As :citet:`lee19` say, $n$ newts [**hide**] in\n:ref:`ponds <sec_water>` :cite:`lee19`.\n\n"
    "$$\\frac{SECRET}{2}$$\n:eqlabel:`eq_n`\n\n![SECRET](a.svg)\n:width:`400px`\n\n## [**Torches**]\n"
    ":begin_tab:`jax`\nBring a torch.\n:end_tab:\n\n## Exercises\n1. SECRET is what?",
    "myst.md": "---\nkernel: SECRET\n---\n(newts)=\n# 2.1 Counting newts\nAs {cite:t}`lee19` say, {math}`n` newts hide "
    "in {ref}`ponds <sec-water>`.\n% SECRET here\n\n```{code-cell}\nSECRET = 1\n```\n## Torches\n"
    "```{note}\n:class: SECRET\nBring a torch.\n```\n:::{exercise}\nSECRET is what?\n:::",
    "quarto.qmd": "# Counting newts {#sec-newts}\nAs @lee19 say, \\(n\\) newts hide "
    "in [ponds](#sec-water) [see @lee19, p. 2].\n\n"
    "```{r}\nSECRET <- 1\n```\n::: {#exr-one}\nSECRET is what?\n:::\n\n## Torches {.unnumbered}\n"
    "::: {.callout-tip}\n## SECRET title\nBring a torch.\n:::\n\n| SECRET a | b |\n|--|--|\n| c d | e |",
    "page.mdx": "---\ntitle: Counting newts\n---\nimport Tabs from '@theme/SECRET';\n\n"
    "<Banner\n  items={[{a: 'SECRET'}]}\n/>\n\n"
    "As \\citet{lee19} say, `n` newts hide in [ponds](./water). {/* SECRET */}\n\n## Torches[[torches]]\n<Tip>\n"
    "    Bring a **torch**.\n</Tip>",
    "mkdocs.md": "# Counting newts\nAs @lee19 say, n newts hide in [ponds](water.md#pond-water).\n\n## Torches\n"
    '!!! note "SECRET title"\n    Bring a torch.\n\n!!! question\n    SECRET is what?',
    "sphinx.rst": ".. _newts:\n\nCounting newts\n==============\n\n.. currentmodule:: SECRET\n\n"
    "As :cite:t:`lee19` say, "
    ":math:`n` newts hide in :ref:`ponds\n<sec_water>`.\n\n.. code-block:: python\n\n   SECRET = 1\n\n"
    ">>> SECRET + 1\n\n"
    ".. math::\n\n   SECRET + 1\n\nTorches\n-------\n\n.. only:: html\n\n   Bring a torch.\n",
    "notebook.ipynb": json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in CELLS]}),
}  # fmt: skip


@pytest.mark.parametrize("name", SOURCES)
def test_every_dialect_gives_the_same_prose_and_references(book, name):
    files = {"water.md": f"(sec_water)=\n{markdown('water')}", name: SOURCES[name], "refs.bib": BIB}
    water, newts = book(files | {"_toc.yml": f"- file: water\n- file: {name}"})
    assert newts.text == "As Lee and Chen (2019) say, n newts hide in ponds.\nBring a torch."
    assert (newts.title, newts.keywords) == ("Counting newts", ("Torches",))
    assert newts.references == (ENTRY, water.id)


def test_prices_stay_and_long_formulas_go(book):
    (lesson,) = book(
        {"a.md": "# Costs\nNets cost $5 or $10, and $\\sum_{i=1}^{n} \\hat{c}_i^2$ is the total."}
    )
    assert lesson.text == "Nets cost $5 or $10, and … is the total."


def test_built_pages_cite_their_notes_and_lists(book):
    page = f"""<div role="main"><h1><span class="section-number">1. </span>Newts<a class="headerlink">¶</a></h1>
    <p>{prose("newts")} Ice matters <a class="footnote-reference" href="#n1">[1]</a>.</p>
    <dl class="py class"><dd>SECRET of a class</dd></dl><div class="math">\\[SECRET + 1\\]</div>
    <aside class="footnote" id="n1"><span class="label">[1]</span><p>A. Lee, “Ice”, 2019.</p></aside>
    <aside class="footnote" id="n2"><p>It was colder in 1963 than now.</p></aside>
    <aside class="topic"><p class="topic-title">References:</p><ul><li>B. Chen, Reeds, 2020.</li></ul></aside>
    <p>Count <code>n_newts</code> again.</p></div>"""
    (lesson,) = book({"newts.html": page})
    assert (lesson.title, lesson.text) == ("Newts", f"{prose('newts')} Ice matters.\nCount n_newts again.")
    assert lesson.references == ("A. Lee, “Ice”, 2019.", "B. Chen, Reeds, 2020.")


def test_a_page_cannot_bring_in_a_file_from_outside(book, write):
    outside = write("private.rst", "The SECRET of the machine.")
    page = f"Newts\n=====\n\n{prose('newts')}\n\n.. include:: {outside}\n\n"
    page += f".. |x| raw:: html\n   :file: {outside}\n\n|x|"
    found = book({"newts.rst": page, "_toc.yml": f"- file: newts\n- file: ../private\n- file: {outside}"})
    assert ["SECRET" in lesson.text for lesson in found] == [False]


PIECES = [
    "# ",
    "\n",
    "\n\n",
    "$",
    "$$",
    "```",
    ":::",
    "{note}",
    "<p>",
    "</",
    "[@a]",
    ":ref:`",
    "`",
    "a b ",
    "\\(",
    "|",
]


@settings(max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_gives_paragraphs_of_one_line(text):
    sections = page_sections(parse_html(markdown_html(text, {})), "a.md", lambda folder, name: "")
    assert all(part == " ".join(part.split()) != "" for _, section in sections for part in section.paragraphs)
