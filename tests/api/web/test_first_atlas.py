"""From an empty folder, with no terminal after `serve`."""

import subprocess

import pytest
from playwright.sync_api import expect

from benchmarks.robustness import mock_services
from conceptatlas.analyse.runners import broker
from tests.api.servers import serving
from tests.api.web.accessibility import assert_accessible
from tests.api.web.conftest import under
from tests.corpora import COMMAND, example_papers, invented_papers
from tests.platform.read.books.samples import ORDER, epub
from tests.platform.read.samples import pdf
from tests.processes import PATIENCE_SECONDS, eventually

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


def export():
    """The example's model-written papers on translation, as a reference manager saves them."""
    lines = []
    for paper in example_papers():
        if "translation" in paper["abstract"]:
            lines += [
                "TY  - CONF",
                f"TI  - {paper['title']}",
                *(f"AU  - {name}" for name in paper["authors"]),
            ]
            lines += [f"PY  - {paper['year']}", f"AB  - {paper['abstract']}", "ER  - ", ""]
    return {"name": "library.ris", "mimeType": "", "buffer": "\r\n".join(lines).encode("utf-8-sig")}


@pytest.fixture(autouse=True)
def no_model_is_downloaded_or_found(monkeypatch, tmp_path):
    for name, value in {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def new_server(browser, tmp_path):
    cache = {"XDG_CACHE_HOME": str(tmp_path)}
    with (
        mock_services.serving(mock_services.Services([*KILN, BOOK, CITING])) as services,
        serving(tmp_path / "new" / "atlas", environment=services.environment() | cache) as started,
    ):
        yield started


@pytest.fixture
def new_server_on_services(browser, tmp_path, empty_neo4j, redis_server, monkeypatch):
    redis_server.start()
    monkeypatch.setenv("NEO4J_PASSWORD", empty_neo4j.password)
    flags = "--broker", redis_server.address
    with subprocess.Popen([*COMMAND, "worker", *flags]) as worker:
        try:
            with serving(tmp_path / "atlas", "--graph", empty_neo4j.address, *flags) as started:
                with broker.celery_app(redis_server.address) as app:
                    eventually(lambda: broker.has_worker(app, 1))
                yield started
        finally:
            worker.terminate()
            worker.wait(PATIENCE_SECONDS)


def test_on_neo4j_with_workers_an_export_becomes_an_overview_and_a_corrected_list(
    visit, new_server_on_services
):
    page = visit(new_server_on_services, "/")
    assert_accessible(page)
    page.get_by_label("Drop files").set_input_files(export())
    expect(page.get_by_role("status").or_(page.get_by_role("alert"))).to_be_visible()
    held = f"{export()['buffer'].count(b'TY  -')} papers"
    expect(page.locator(".jobs")).to_contain_text(f"Added {held}.")
    assert new_server_on_services.get("/info")["graph"] == "neo4j"

    page.get_by_role("link", name="Open the atlas").click()
    expect(page.locator(".welcome .lead")).to_contain_text(held)
    expect(under(page, "Read first").locator(".title")).to_have_count(5)
    expect(page.locator(".themes")).to_contain_text("translation")
    assert "| Tasks | Methods | Data |" in new_server_on_services.ask("/overview?format=markdown")[1]

    page.locator("main").get_by_role("combobox").fill("machine translation")
    page.locator("main").get_by_role("button", name="Reading list").click()
    titles = page.locator(".step.subject a.title")
    unwanted = titles.first.text_content()
    page.get_by_label(f"Ban {unwanted}", exact=True).click()
    with page.expect_event("load"):
        page.get_by_role("button", name="Ban it").click()
    expect(titles.first).to_be_visible()
    assert unwanted not in titles.all_text_contents()


def test_a_book_becomes_an_atlas_which_is_added_to_enriched_and_rebuilt(visit, new_server):
    stranger = visit(new_server, "/", refusals=[401], stranger=True)
    stranger.get_by_role("button", name="Build the example").click()
    expect(stranger.get_by_role("alert")).to_contain_text("Open that address in this browser.")
    assert not new_server.atlas.exists()

    page = visit(new_server, "/search?q=anything")
    newest = page.locator(".jobs > li").first
    expect(page.locator("h1")).to_have_text("Make your first atlas")
    chooser = page.get_by_label("Drop a textbook")
    chooser.set_input_files(
        {"name": "paper.pdf", "mimeType": "", "buffer": pdf([(72, 72, 18, "No outline")])}
    )
    expect(newest.get_by_role("alert")).to_contain_text("paper.pdf: the PDF has no outline")
    chooser.set_input_files({"name": "ponds.epub", "mimeType": "", "buffer": epub()})
    expect(newest.get_by_role("status")).to_contain_text("Added 3 lessons.")
    page.get_by_role("link", name="Open the atlas").click()
    expect(page.locator(".welcome .lead")).to_contain_text("3 lessons")
    expect(under(page, "Read first").locator(".title")).to_have_text(ORDER)

    page.get_by_role("link", name="Add papers").click()
    rows = [(p["id"], p["title"], p["abstract"], p["year"], "") for p in invented_papers(8, ["tide", "loaf"])]
    rows.append(("mill", CITING.title, "We measure a tidal turbine.", 2001, CITING.doi))
    page.get_by_label("Drop files").set_input_files(table("library.csv", *rows))
    expect(newest.get_by_role("alert")).to_contain_text("Name it under “Options”")
    assert "Ding" in page.locator("#headings option").evaluate_all("all => all.map(each => each.value)")
    page.get_by_label("Title column").fill("Ding")
    page.get_by_label("Abstract column").fill("Kram")
    page.get_by_role("button", name="Send again").click()
    expect(newest.get_by_role("status")).to_contain_text("Added 17 papers.")
    expect(page.locator("#holdings")).to_contain_text("17 papers and 3 lessons")

    page.get_by_label("Abstract column").fill("")
    page.get_by_label("Replace stored papers").check()
    page.get_by_label("Drop files").set_input_files(
        table("new.csv", ("loaf-00", "Bagels of old", "", 1990, ""))
    )
    expect(newest.get_by_role("status")).to_contain_text("Updated 1 paper. The atlas holds 20.")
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
    expect(newest.get_by_role("status")).to_contain_text("Rebuilt from 24 documents.")
    said = page.locator("main").text_content()
    assert "conceptatlas " not in said and " --" not in said


def test_the_example_gives_way_to_a_fetched_subject_and_its_judge_goes_on(visit, new_server):
    page = visit(new_server, "/")
    newest = page.locator(".jobs > li").first
    page.get_by_role("button", name="Build the example").click()
    expect(newest.get_by_role("link", name="Open the atlas")).to_be_visible()
    assert new_server.get("/documents/N19-1423")["year"] == 2019
    expect(page.get_by_label("give way to mine")).to_be_checked()
    judging = visit(new_server, "/judge", refusals=[422])
    judging.get_by_label("Your name").fill("Cy")
    judging.keyboard.press("Enter")
    expect(judging.locator(".judged-topic")).to_have_count(2)
    judging.keyboard.type("33333")

    page.get_by_label("Subject").fill("pottery")
    page.get_by_role("button", name="Fetch").click()
    expect(newest.get_by_role("status")).to_contain_text("The atlas holds 4.")
    expect(page.get_by_label("give way to mine")).to_be_hidden()

    judging.get_by_role("button", name="Save and go on").click()
    expect(judging.get_by_role("alert")).to_contain_text("The atlas was rebuilt since this pair was shown")
    judging.get_by_role("button", name="Go to the next pair").click()
    expect(judging.get_by_role("alert")).to_have_count(0)
    expect(judging.locator("input:checked")).to_have_count(0)
    assert new_server.get("/judgments")["items"] == []
