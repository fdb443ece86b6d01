from playwright.sync_api import expect

from tests.api.servers import serving
from tests.corpora import built_once, write_papers
from tests.platform.ask.overview.conftest import papers


def under(page, heading):
    return page.locator("section", has=page.get_by_role("heading", name=heading)).last


def test_the_home_page_leads_to_a_trend_a_theme_and_a_papers_place(visit, tmp_path_factory, tmp_path):
    source = write_papers(tmp_path / "papers.jsonl", papers())
    with serving(built_once(tmp_path_factory, "tides", source, text_vectors=False, workers=1)) as server:
        page = visit(server, "/", refusals=[404])
        expect(under(page, "Missing")).to_contain_text("Tides in narrow straits")
        page.get_by_text("Download the overview").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Markdown").click()
        assert "| Tasks | Methods | Data |" in download.value.path().read_text("utf-8")

        under(page, "Rising").get_by_role("link", name="neural network").click()
        page.get_by_label("Add a concept").fill("Kalmann filter")
        page.get_by_label("Add a concept").press("Enter")
        page.get_by_role("alert").get_by_role("link", name="Kalman filter", exact=True).click()
        expect(page.locator(".shares polyline")).to_have_count(2)
        expect(page.locator(".replacements")).to_contain_text("tide prediction")
        page.get_by_role("link", name="Remove neural network").click()
        expect(page.locator(".shares polyline")).to_have_count(1)

        theme = server.get("/overview")["themes"][0]
        page.goto("/")
        page.locator(".themes h3 a").first.click()
        key = server.get(f"/topics/{theme['id']}/key-papers")["items"]
        expect(under(page, "Key papers").locator(".title")).to_have_text([each["title"] for each in key])

        page.goto("/papers/2004-1")
        expect(page.locator(".builds_on .absent")).to_contain_text("Tides in narrow straits")
        expect(page.locator(".lineage path")).to_have_count(3 + 6)
        assert server.ask("/topics/nothing/key-papers")[0] == 404


def test_the_end_of_a_long_name_on_the_map_leads_to_its_topic(visit, server):
    page = visit(server, "/", viewport={"width": 700, "height": 900})
    expect(page.locator(".names text").first).to_be_visible()
    overhanging = """() => [...document.querySelectorAll(".names tspan")].flatMap((line) => {
        const { right, top, height } = line.getBoundingClientRect();
        const [x, y, own] = [right - 2, top + height / 2, line.closest("a").getAttribute("href")];
        const ground = document.elementsFromPoint(x, y).find((each) => each.matches("polygon"));
        return ground && ground.parentNode.getAttribute("href") !== own ? [[x, y, own]] : [];
    })"""
    x, y, address = page.evaluate(overhanging)[0]
    page.mouse.click(x, y)
    page.wait_for_url(f"**{address}")
