import pytest

from tests.platform.read.books.samples import ORDER, TITLES, html, markdown, prose

PAGES = {f"{name}.md": markdown(name) for name in TITLES}
DRAFT = {"draft.md": f"# Not listed\n\n{prose('a draft')}"}
LIST = "- [a](water.md)\n- [b](newts.md)\n  - [c](frogs.md)\n"


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


@pytest.mark.parametrize(
    "contents",
    [
        {"_toc.yml": "root: water\nparts:\n- caption: Animals\n  chapters:\n  - file: newts\n  - glob: fr*"},
        {
            "myst.yml": "project:\n  toc:\n  - file: water.md\n    children: [{file: newts.md}, {file: frogs.md}]"
        },
        {"_toctree.yml": "- title: 1. Ponds\n  sections: [{local: water}, {local: newts}, {local: frogs}]"},
        {
            "mkdocs.yml": "docs_dir: .\nx: !!python/name:a.b\nnav: [water.md, {Animals: [{N: newts.md}, frogs.md]}]"
        },
        {
            "_quarto.yml": "book:\n  chapters: [water.md, {part: Animals, chapters: [newts.md]}]\n"
            "  appendices: [frogs.md]"
        },
        {"_bookdown.yml": "rmd_files: [water.md, newts.md, frogs.md]"},
        {"SUMMARY.md": f"# Summary\n\n{LIST}"},
        {"README.md": f"# Pond Life\n\n{LIST}"},
        {"index.md": "# Pond Life\n\n```toc\n:maxdepth: 2\n\nwater\nnewts\n```\n\n```toc\nfrogs\n```"},
        {"index.md": "# Pond Life\n\n```{toctree}\n:hidden:\nFirst <water>\nnewts.md\n/frogs\n```"},
        {
            "index.rst": "Pond Life\n=========\n\n.. toctree::\n   :glob:\n\n   water\n   n*\n   frogs\n\nThe end."
        },
    ],
    ids=lambda contents: next(iter(contents)),
)
def test_the_table_of_contents_gives_the_order_and_leaves_out_the_rest(book, contents):
    found = book(under("repository/docs", PAGES | DRAFT | contents))
    assert [(lesson.position, lesson.title) for lesson in found] == list(enumerate(ORDER, start=1))


def test_a_sample_book_among_a_repositorys_tests_is_not_the_book(book):
    sample = {"tool/tests/mkdocs.yml": "nav: [a.md]", "tool/tests/docs/a.md": prose("a sample")}
    assert [lesson.title for lesson in book(under("docs", PAGES | {"SUMMARY.md": LIST}) | sample)] == ORDER


def test_without_one_numbers_in_names_count_as_numbers(book):
    files = {"appendix.md": markdown("frogs"), "ch10/a.md": markdown("newts"), "ch2/a.md": markdown("water")}
    assert [lesson.title for lesson in book(files | {"LICENSE.md": prose("the terms")})] == ORDER


def test_docusaurus_states_positions_and_addresses(book):
    found = book(
        {
            "docusaurus.config.js": "const c = {\n title: 'Pond Life',\n url: 'https://example.org',\n"
            " baseUrl: '/p/',\n}",
            "blog/post.md": prose("the news"),
            "docs/01-water.mdx": f"---\nsidebar_position: 1\n---\n{markdown('water')}",
            "docs/animals/_category_.json": '{"label": "Animals", "position": 2}',
            "docs/animals/newts.md": f"---\nsidebar_position: 2\nslug: /count\n---\n{markdown('newts')}",
            "docs/animals/frogs.md": f"---\nsidebar_position: 10\n---\n{markdown('frogs')}",
        }
    )
    assert [(lesson.book, lesson.title) for lesson in found] == [("Pond Life", title) for title in ORDER]
    ends = ("water", "count", "animals/frogs")
    assert [lesson.url for lesson in found] == [f"https://example.org/p/docs/{end}" for end in ends]


def test_html_follows_its_next_links(book):
    found = book(
        {
            "water.html": html("water", '<link rel="next" href="b/newts.html">'),
            "b/newts.html": html("newts", '<link rel="canonical" href="https://example.org/n">').replace(
                "</body>", '<a href="../frogs.html">Next</a></body>'
            ),
            "frogs.html": html("frogs"),
        }
    )
    assert [(lesson.book, lesson.title) for lesson in found] == [("Pond Life", title) for title in ORDER]
    assert (found[1].url, found[1].text) == ("https://example.org/n", prose("newts"))


def test_html_with_no_next_links_follows_its_index(book):
    links = "".join(f'<li><a href="{name}.html">{name}</a>' for name in TITLES)
    files = {f"{name}.html": html(name) for name in TITLES} | {"index.html": f"<ul>{links}</ul>"}
    assert [lesson.title for lesson in book(files)] == ORDER


@pytest.mark.parametrize(
    ("settings", "address"),
    [
        ({"book.toml": '[book]\ntitle = "Pond Life"\nauthors = ["Ann Lee", "Bo Chen"]'}, ""),
        (
            {"conf.py": "project = 'Pond Life'\nauthor = 'Ann Lee, Bo Chen'\nhtml_baseurl = 'https://a.org'"},
            "water.html",
        ),
        (
            {
                "mkdocs.yml": "site_name: Pond Life\nsite_author: Ann Lee and Bo Chen\nsite_url: https://a.org/"
            },
            "water/",
        ),
        (
            {
                "_config.yml": "title: Pond Life\nauthor: [{name: Ann Lee}, Bo Chen]\nurl: 'javascript:x'",
                "README.md": "[Book website](https://a.org/)",
            },
            "water.html",
        ),
    ],
)
def test_the_books_settings_name_it(book, settings, address):
    lesson = book(settings | under("docs", PAGES | {"SUMMARY.md": LIST}))[0]
    assert (lesson.book, lesson.authors) == ("Pond Life", ("Ann Lee", "Bo Chen"))
    assert lesson.url == (address and f"https://a.org/{address}")
    assert lesson.pages == ("" if address else "water.md")
    assert (lesson.id, lesson.role, lesson.year) == ("lee-pond-life.pond-water", "lesson", None)


def test_contents_that_list_themselves_or_repeat_by_aliases_end(book):
    aliases = "".join(f"- &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    assert len(book(PAGES | {"_toc.yml": f"- &a0 [water]\n{aliases}"})) == 1
