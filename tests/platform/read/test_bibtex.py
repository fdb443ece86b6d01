import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.errors import InputError
from conceptatlas.read.formats.latex import latex_to_text

GOOD = "@misc{good, title = {Silt behind dams}}\n"


def test_strings_joins_months_comments_and_free_text(read):
    intake = read(
        "library.bib",
        """% Write to me@example.org. @misc{commented, title = {No}}
@preamble{"\\newcommand{\\x}[1]{}"}
@STRING{series = {Notes of the }}
@comment{
@misc{retired, title = {No}}
}
Some words.
@book(one, title = "Reeds", booktitle = SERIES # "Reed Club", month = may # "--" # jun, year = 2001)
@book{Lee Jr.2002, title = {Rushes}, journal = unknown, % a remark
  year = "2002",}
""",
        strict=True,
    )
    assert [(paper.id, paper.title, paper.venue, paper.year) for paper in intake.documents] == [
        ("one", "Reeds", "Notes of the Reed Club", 2001),
        ("Lee Jr.2002", "Rushes", "", 2002),
    ]
    assert "line 9: no @string defines unknown" in str(*intake.problems)


@pytest.mark.parametrize(
    "broken",
    [
        "@misc{bad, title = {Never {closed}, year = 2020\n",
        '@misc{bad, title = "Never closed}\n',
        "@misc{bad, title = {No end},\n",
        "@misc{bad, title {No sign}}\n",
        "@misc bad, title = {No brace}}\n",
    ],
)
def test_a_broken_entry_is_reported_with_its_line_and_the_rest_is_read(read, broken):
    text = GOOD + broken + GOOD.replace("good", "later").replace("Silt", "Fish")
    intake = read("library.bib", text)
    assert [paper.id for paper in intake.documents] == ["good", "later"]
    assert [problem.place for problem in intake.problems if problem.skipped] == ["line 2"]
    with pytest.raises(InputError, match=r"library\.bib, line 2"):
        read("library.bib", text, strict=True)


def test_a_brace_too_many_is_reported(read):
    (problem,) = read("library.bib", GOOD + "@misc{bad, title = {One}}, year = 2020}").problems
    assert (problem.place, problem.damaged) == ("line 2", True)


def test_a_repeated_key_or_field_loses_nothing(read):
    text = "@misc{good, title={Reeds}, keywords={fen}, keywords={marsh}, title={Again}}\n" + GOOD
    papers = read("library.bib", text).documents
    assert [(paper.title, paper.keywords) for paper in papers] == [
        ("Reeds", ("fen", "marsh")),
        ("Silt behind dams", ()),
    ]


def test_a_forgotten_comma_or_key_loses_nothing(read_one):
    paper = read_one("library.bib", "@misc{title = {Reeds}\n year = {2001}}")
    assert (paper.title, paper.year) == ("Reeds", 2001)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            r"M{\"u}ller, \'{E}mile, \c{c}a, Gro\ss e, {\L}{\'o}d\'z, \v Si\'{\i}",
            "Müller, Émile, ça, Große, Łódź, Šií",
        ),
        (r"\emph{In vivo} {DNA} and {\em E. coli}", "In vivo DNA and E. coli"),
        (r"$\alpha$-helix, CO$_2$, $F_{1}$, $10^3$ at $5^\circ$", "α-helix, CO2, F1, 10^3 at 5°"),
        (r"R\&D is 5\% of \$3 -- ``cheap''", "R&D is 5% of $3 – “cheap”"),
        ("95% of $5 and $10, a_b & c", "95% of $5 and $10, a_b & c"),
        (r"see \url{http://a.org/~x--y}", "see http://a.org/~x--y"),
        (r"A\B", r"A\B"),
    ],
)
def test_tex_becomes_plain_text(source, text):
    assert latex_to_text(source) == text


@given(st.text("ab \\{}$%&#_~^<>`é", min_size=1))
def test_escaped_text_comes_back_unchanged(text):
    commands = {
        "\\": "backslash",
        "~": "asciitilde",
        "^": "asciicircum",
        "<": "less",
        ">": "greater",
        "`": "asciigrave",
    }
    escapes = {ord(sign): f"\\text{name}{{}}" for sign, name in commands.items()}
    assert latex_to_text(text.translate(escapes | {ord(sign): "\\" + sign for sign in "{}$%&#_"})) == text


def test_escaped_markup_in_a_title_is_text(read_one):
    title = r"The \textless{}i\textgreater{}tag\textless{}/i\textgreater{}"
    assert read_one("library.bib", f"@misc{{a, title = {{{title}}}}}").title == "The <i>tag</i>"


def test_names_in_all_their_forms(read_one):
    names = (
        "van der Berg, Jan AND {Fish and Game, Kent} and King, Jr., Ada and family=Roy, given=Li and others"
    )
    paper = read_one("library.bib", f"@misc{{a, title = {{Reeds}}, author = {{{names}}}}}")
    assert paper.authors == ("Jan van der Berg", "Fish and Game, Kent", "Ada King Jr.", "Li Roy")


def test_a_chapter_inherits_from_its_volume(read):
    text = (
        "@incollection{part, title={Reeds}, crossref={Whole}}\n@book{whole, title={Marsh plants}, year=1999}"
    )
    chapter = read("library.bib", text).documents[0]
    assert (chapter.venue, chapter.year) == ("Marsh plants", 1999)


def test_the_fields_that_databases_add(read_one):
    paper = read_one(
        "scopus.bib",
        r"""@article{a, title={Reeds}, note={Cited by: 52}, doi={10.5555/a\_b}, url={https://a.org/x\_y~z},
        Cited-References={Lee A, 1999, MARSH, V1.
          Roy L, 2000, FEN, V2.}}""",
    )
    assert (paper.citation_count, paper.doi, paper.url) == (52, "10.5555/a_b", "https://a.org/x_y~z")
    assert paper.references == ("Lee A, 1999, MARSH, V1.", "Roy L, 2000, FEN, V2.")


def test_macros_that_double_each_other_are_refused(read):
    macros = "".join(f"@string{{m{level + 1} = m{level} # m{level}}}\n" for level in range(60))
    with pytest.raises(InputError, match="macros expand past the limit"):
        read("library.bib", '@string{m0 = "ha"}\n' + macros + GOOD)
