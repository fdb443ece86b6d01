"""Markup in users' text shows as text, on every page."""

import json
import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from conceptatlas import Atlas
from tests.api.servers import serving


def marked(name):
    return f"{name} <img src=/planted onerror=alert(1)><script>alert(2)</script> \"&amp;'"


PAPER = {
    "id": "10.1/<planted>?#%",
    "title": f"🙂 {marked('Zeppelin')} with a conditional random field",
    "abstract": "𝒳 🙂 We use a conditional random field. </div><planted>It tags named entities.",
    "authors": [marked("Author")],
    "venue": marked("Venue"),
    "year": 2020,
    "url": "javascript:alert(3)",
}


@pytest.fixture(scope="module")
def marked_server(browser, example_atlas, tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    (folder / "paper.jsonl").write_text(json.dumps(PAPER))
    with Atlas.open(shutil.copytree(example_atlas.path, folder / "atlas")) as atlas:
        atlas.add(folder / "paper.jsonl")
        atlas.edit("rename", "conditional random field", marked("Concept"))
        atlas.edit("name-topic", "t1", marked("Topic"))
    with serving(atlas.path) as started:
        yield started


def test_markup_shows_as_text(marked_server, visit):
    escaped = quote(PAPER["id"], safe="")
    paper = marked_server.get(f"/documents/{escaped}")
    title, author, venue = paper["title"], paper["authors"][0], paper["venue"]
    assert all("<img" in text for text in (title, author["name"], venue["name"]))
    query = f"MATCH p = (:Document {{id: '{PAPER['id']}'}})-[:MENTIONS]->() RETURN p"
    shown = {
        f"/papers/{escaped}": [title, author["name"], venue["name"], paper["abstract"], marked("Concept")],
        f"/authors/{author['id']}": [author["name"], title, venue["name"]],
        f"/venues/{venue['id']}": [venue["name"], author["name"]],
        "/concepts/conditional-random-field": [marked("Concept")],
        "/reading-list?q=conditional-random-field": [marked("Concept")],
        "/search?q=zeppelin": [title, author["name"]],
        "/topics/t1": [marked("Topic")],
        "/edits": [marked("Concept"), marked("Topic")],
        "/": [marked("Topic")],
    }
    page = visit(marked_server, "/")

    def assert_shows(*texts):
        for text in texts:
            expect(page.locator("main")).to_contain_text(text)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        assert page.locator("main :is(img, script, planted, [href^='javascript'])").count() == 0

    for path, texts in shown.items():
        page.goto(path)
        assert_shows(*texts)
    page.locator("main").get_by_role("combobox").fill("zeppelin")
    assert_shows(title)
    page.get_by_role("option").filter(has_text=title).click()
    # Characters outside the basic plane come before these, and must not shift the marks.
    expect(page.locator('mark[data-concept="conditional-random-field"]')).to_have_text(
        ["conditional random field"] * 2
    )
    page.goto(f"/cypher?query={quote(query)}")
    page.get_by_role("button", name="Run").click()
    assert_shows(title)
    page.get_by_role("button", name="Table", exact=True).click()
    assert_shows(title, marked("Concept"))
