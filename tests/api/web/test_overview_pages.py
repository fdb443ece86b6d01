import pytest
from playwright.sync_api import expect

from tests.api.servers import serving
from tests.api.web.accessibility import assert_accessible
from tests.api.web.conftest import under
from tests.corpora import built_once, write_papers
from tests.platform.ask.overview.conftest import papers

ABSENT = "<b>Tides</b> in narrow straits"


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    source = write_papers(tmp_path_factory.mktemp("tides") / "papers.jsonl", papers())
    with serving(built_once(tmp_path_factory, "tides", source, text_vectors=False, workers=1)) as started:
        yield started


def test_the_home_page_leads_to_a_trend_a_theme_and_a_papers_place(visit, server):
    page = visit(server, "/", refusals=[404])
    expect(under(page, "Missing")).to_contain_text(ABSENT)
    assert_accessible(page)

    under(page, "Rising").get_by_role("link", name="neural network").click()
    page.get_by_label("Add a concept").fill("Kalmann filter")
    page.get_by_label("Add a concept").press("Enter")
    page.get_by_role("alert").get_by_role("link", name="Kalman filter", exact=True).click()
    expect(page.locator(".shares polyline")).to_have_count(2)
    expect(page.locator(".replacements")).to_contain_text("tide prediction")
    assert_accessible(page)
    page.get_by_role("link", name="Remove neural network").click()
    expect(page.locator(".shares polyline")).to_have_count(1)

    theme = server.get("/overview")["themes"][0]
    page.goto("/")
    page.locator(".themes h3 a").first.click()
    key = server.get(f"/topics/{theme['id']}/key-papers")["items"]
    expect(under(page, "Key papers").locator(".title")).to_have_text([each["title"] for each in key])
    assert server.ask("/topics/nothing/key-papers")[0] == 404

    page.goto("/papers/2004-1")
    expect(page.locator(".builds_on .absent")).to_contain_text(ABSENT)
    expect(page.locator(".lineage path")).to_have_count(3 + 6)
    expect(under(page, "Also cites")).to_contain_text("A. Lee · 1999")
    assert_accessible(page)


def test_the_overview_is_downloaded_as_a_page_of_its_own(visit, server):
    page = visit(server, "/")
    page.get_by_text("Download the overview").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="HTML").click()
    saved = page.context.new_page()
    saved.set_content(download.value.path().read_text("utf-8"))
    expect(saved.locator("th")).to_have_text(["Paper", "Theme", "Tasks", "Methods", "Data"])
    assert_accessible(saved)


def test_a_missing_work_leads_to_the_papers_that_cite_it(visit, server):
    page = visit(server, "/missing")
    works = page.locator("main > .page > div > ol > li")
    expect(works.first.get_by_role("link")).to_have_text(f"{ABSENT} ↗")
    expect(works.first.get_by_role("link")).to_have_attribute("href", "https://doi.org/10.5555/tide")
    page.get_by_role("button", name="Show more").click()
    expect(works).to_have_count(26)
    page.get_by_text("Cited by 72 papers here").click()
    expect(works.first.locator("details .title")).to_have_count(10)
    assert "DO  - 10.5555/tide" in server.ask("/missing?format=ris")[1]
    assert server.ask("/works/nothing/citations")[0] == 404
