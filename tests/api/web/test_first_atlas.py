"""From an empty folder, with no terminal after `serve`."""

import pytest
from playwright.sync_api import expect

from benchmarks.robustness import mock_services
from tests.api.servers import serving
from tests.corpora import invented_papers

KILN = [
    mock_services.Paper(
        each["id"], f"Pottery {at}: {each['title']}", each["year"], ("Ann Lee",), each["abstract"]
    )
    for at, each in enumerate(invented_papers(4, ["kiln"]))
]
BOOK = mock_services.Paper("book", "A handbook of tides for the builders of mills", 1950, ("Cy Dahl",))
CITING = mock_services.Paper(
    "citing",
    "Tides that turn a mill",
    2001,
    ("Bo Berg",),
    doi="10.1000/mill",
    citations=77,
    references=("book",),
)


def table(name, *rows):
    lines = ["id,Ding,Kram,year,doi", *(",".join(map(str, row)) for row in rows)]
    return {"name": name, "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}


@pytest.fixture
def new_server(browser, tmp_path):
    with mock_services.serving(mock_services.Services([*KILN, BOOK, CITING])) as services:
        # No model may be downloaded, or found in a cache.
        apart = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
        with serving(tmp_path / "new" / "atlas", environment=services.environment() | apart) as started:
            yield started


def test_a_table_becomes_an_atlas_which_is_added_to_enriched_and_rebuilt(visit, new_server):
    stranger = visit(new_server, "/", refusals=[401], stranger=True)
    stranger.get_by_role("button", name="Build the example").click()
    expect(stranger.get_by_role("alert")).to_contain_text("Open that address in this browser.")
    assert not new_server.atlas.exists()

    page = visit(new_server, "/search?q=anything")
    newest = page.locator(".jobs > li").first
    expect(page.locator("h1")).to_have_text("Make your first atlas")
    rows = [(p["id"], p["title"], p["abstract"], p["year"], "") for p in invented_papers(8, ["tide", "loaf"])]
    rows.append(("mill", CITING.title, "We measure a tidal turbine.", 2001, CITING.doi))
    page.get_by_label("Drop files").set_input_files(table("library.csv", *rows))
    expect(newest.get_by_role("alert")).to_contain_text("Name it under “Options”")
    assert "Ding" in page.locator("#headings option").evaluate_all("all => all.map(each => each.value)")
    page.get_by_label("Title column").fill("Ding")
    page.get_by_label("Abstract column").fill("Kram")
    page.get_by_role("button", name="Send again").click()
    expect(newest.get_by_role("status")).to_contain_text("Added 17 papers.")
    page.get_by_role("link", name="Open the atlas").click()
    expect(page.locator("#holdings")).to_contain_text("17 papers")

    page.get_by_role("link", name="Add papers").first.click()
    page.get_by_text("Options:").click()
    page.get_by_label("Title column").fill("Ding")
    page.get_by_label("Replace stored papers").check()
    page.get_by_label("Drop files").set_input_files(
        table("new.csv", ("loaf-00", "Bagels of old", "", 1990, ""))
    )
    expect(newest.get_by_role("status")).to_contain_text("Updated 1 paper. The atlas holds 17.")
    assert new_server.get("/documents/loaf-00")["title"] == "Bagels of old"

    page.get_by_label("Subject").fill("pottery")
    page.get_by_role("button", name="Fetch").click()
    expect(newest.get_by_role("status")).to_contain_text("Added 4 papers.")
    expect(page.locator("#holdings")).to_contain_text("21 papers")
    page.get_by_role("button", name="Enrich").click()
    expect(newest.get_by_role("status")).to_contain_text("Filled in 1 reference,")
    assert [work["title"] for work in new_server.get("/missing")["items"]] == [BOOK.title]
    expect(page.locator(".jobs")).to_contain_text("Press “Rebuild”")
    page.get_by_role("button", name="Rebuild").click()
    expect(newest.get_by_role("status")).to_contain_text("Rebuilt from 21 papers.")
    said = page.locator("main").text_content()
    assert "conceptatlas " not in said and " --" not in said


def test_the_example_is_built_and_gives_way_to_a_fetched_subject(visit, new_server):
    page = visit(new_server, "/")
    newest = page.locator(".jobs > li").first
    page.get_by_role("button", name="Build the example").click()
    expect(newest.get_by_role("link", name="Open the atlas")).to_be_visible()
    assert new_server.get("/documents/N19-1423")["year"] == 2019
    expect(page.get_by_label("give way to mine")).to_be_checked()
    page.get_by_label("Subject").fill("pottery")
    page.get_by_role("button", name="Fetch").click()
    expect(newest.get_by_role("status")).to_contain_text("The atlas holds 4.")
    expect(page.get_by_label("give way to mine")).to_be_hidden()
