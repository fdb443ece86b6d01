from playwright.sync_api import expect

from tests.api.servers import serving
from tests.corpora import build, invented_papers

TITLE = "<b>Tides</b> in narrow straits"


def test_a_missing_work_leads_to_its_papers_and_stands_among_their_references(visit, tmp_path):
    papers = invented_papers(3, ["tide"])
    for paper in papers[1:]:
        paper["references"] = [f"Lee, A. (1999). {TITLE}. Marsh Letters. doi:10.5555/tide", "tide-00"]
    papers[2]["references"] += [f"W{number}" for number in range(1000, 1025)]
    build(tmp_path / "atlas", papers).close()
    with serving(tmp_path / "atlas") as server:
        page = visit(server, "/missing")
        works = page.locator("main > .page > div > ol > li")
        expect(works.first.get_by_role("link")).to_have_text(f"{TITLE} ↗")
        expect(works.first.get_by_role("link")).to_have_attribute("href", "https://doi.org/10.5555/tide")
        page.get_by_role("button", name="Show more").click()
        expect(works).to_have_count(26)
        page.get_by_text("Cited by 2 papers here").click()
        works.first.get_by_role("link", name=papers[1]["title"]).first.click()
        expect(page.locator("section", has_text="Also cites").last).to_contain_text("A. Lee · 1999")
        assert "DO  - 10.5555/tide" in server.ask("/missing?format=ris")[1]
        assert server.ask("/works/nothing/citations")[0] == 404
