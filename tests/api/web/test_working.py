import re
from pathlib import Path

from playwright.sync_api import expect

from conceptatlas.store.folder import AtlasFolder
from tests.api.servers import serving
from tests.api.web.conftest import under

BIBTEX = """@article{zeppelin, title = {Parsing the Logs of Zeppelins}, author = {Ada Author}, year = 2020,
  abstract = {We apply dependency parsing and a conditional random field to the logs of zeppelins.}}"""
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector(".drop-zone").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_the_console_runs_examples_and_shows_tables_graphs_and_errors(visit, server):
    page = visit(server, "/cypher", refusals=[422])
    example = server.get("/schema")["examples"][1]
    page.get_by_role("button", name=example["title"]).click()
    expect(page.get_by_label("Query")).to_have_value(example["query"])
    expect(page.get_by_role("status")).to_contain_text("row")
    page.locator(".schema summary", has_text="DEPENDS_ON").click()
    expect(page.get_by_text("It has no cycle.")).to_be_visible()

    query = "MATCH p = (:Document {id: $id})-[:WRITTEN_BY]->(a:Author) RETURN p, a.name AS name ORDER BY name"
    page.get_by_label("Query").fill(query)
    page.get_by_label("Parameters").fill('{"id": "N19-1423"}')
    page.keyboard.press("Control+Enter")
    expect(page.locator(".result-graph .node")).to_have_count(5)
    expect(page.locator(".result-graph .edge")).to_have_count(4)
    page.get_by_role("button", name="Table", exact=True).click()
    expect(page.locator("tbody td").nth(1)).to_have_text("Jacob Devlin")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert Path(download.value.path()).read_text(encoding="utf-8").splitlines()[1].endswith(",Jacob Devlin")
    page.reload()
    expect(page.get_by_label("Query")).to_have_value(query)

    page.get_by_label("Query").fill("MATCH (d:Document) DELETE d")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("alert")).to_contain_text("DELETE would change it")


def test_the_console_shows_exact_numbers_and_its_csv_is_the_whole_of_that_run(visit, server):
    page = visit(server, "/cypher")
    columns = "n, 1234567.89 AS float, $large AS large, 1 / $two AS half, toString(rand()) AS luck"
    page.get_by_label("Query").fill(f"UNWIND range(1, 10001) AS n RETURN {columns}")
    page.get_by_label("Parameters").fill('{"large": 9007199254740993, "two": 2.0}')
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("status")).to_contain_text("The first 10,000 rows")
    shown = page.locator("tbody tr").first.locator("td").all_inner_texts()
    assert shown[:4] == ["1", "1234567.89", "9007199254740993", "0.5"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    lines = Path(download.value.path()).read_text(encoding="utf-8").splitlines()
    assert (len(lines), lines[1]) == (10_002, ",".join(shown))


def test_a_dropped_file_becomes_a_paper_which_can_be_removed(visit, server):
    page = visit(server, "/add")
    page.get_by_label("Drop files").set_input_files({"name": "bad.pdf", "mimeType": "", "buffer": b"no"})
    expect(page.get_by_role("alert")).to_contain_text("bad.pdf: it is not a PDF")
    with AtlasFolder(server.atlas).writing():  # The job cannot end before its bar has been seen.
        page.evaluate(DROP, ["library.bib", BIBTEX])
        expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("Added 1 paper.")
    [added] = server.get("/jobs?limit=1")["items"][0]["added"]
    expect(page.locator(".added li")).to_have_text(f"Parsing the Logs of Zeppelins · {added['theme']}")
    expect(page.locator("#learning")).to_have_text("1 paper came, changed or went since the last build.")
    page.goto("/")
    expect(under(page, "Added last").locator(".reason")).to_have_text(f"Its theme is {added['theme']}.")
    under(page, "Added last").get_by_role("link", name="Parsing the Logs of Zeppelins").click()
    expect(page.locator('.node[aria-label="conditional random field"]')).to_be_visible()

    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Remove from the atlas").click()
    page.get_by_role("button", name="Remove it").click()
    expect(page.get_by_role("status").first).to_contain_text("Removed 1 paper.")


def test_a_dependency_is_corrected_and_the_correction_undone(visit, server):
    earlier = server.get("/concepts/NMT/prerequisites")["items"][0]["name"]
    page = visit(server, "/concepts/NMT", refusals=[404])
    listed = page.locator(".before").get_by_role("link", name=earlier, exact=True)
    page.locator(".before").get_by_role("button", name="Wrong?").first.click()
    with page.expect_event("load"):
        page.get_by_role("button", name="Remove it").click()
    expect(page.locator(".before")).to_be_visible()
    expect(listed).to_have_count(0)

    page.get_by_text("Correct", exact=True).click()
    page.get_by_role("button", name="Add a prerequisite").click()
    page.get_by_role("combobox", name="Prerequisite").fill("no such idea")
    page.get_by_role("button", name="Add it").click()
    expect(page.get_by_role("alert")).to_contain_text("no concept 'no such idea'")
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Corrections").click()
    expect(page.locator(".edits li")).to_contain_text("does not need")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("button", name="Undo it").click()
    expect(page.get_by_text("There are none yet.")).to_be_visible()
    page.goto("/concepts/NMT")
    expect(listed).to_be_visible()


def test_two_judges_answer_by_keyboard_and_the_report_shows_their_agreement(visit, server):
    for judge in ("Ada", "Bo"):
        page = visit(server, "/judge")
        page.get_by_label("Your name").fill(judge)
        page.keyboard.press("Enter")
        expect(page.get_by_role("group")).to_have_count(5)
        expect(page.locator(".judged-topic")).to_have_count(2)
        colours = (
            page.locator(".shaded")
            .first.locator("span")
            .evaluate_all("all => all.map(each => getComputedStyle(each).color)")
        )
        assert colours[0] != colours[-1]
        for judged, keys in enumerate(("32310", "31"), start=1):
            page.keyboard.type(keys)
            assert page.locator("fieldset:disabled").count() == 5 - len(keys)
            page.keyboard.press("Enter")
            expect(page.get_by_text(f"{judge}: {judged} of")).to_be_visible()
    answers = [list(judgment["answers"].values()) for judgment in server.get("/judgments")["items"]]
    assert answers == [[3, 2, 3, 1, None], [3, 1, None, None, None]] * 2
    page.get_by_role("link", name="See the report").click()
    expect(page.get_by_role("row", name="All questions")).to_contain_text("1.00")
    expect(page.get_by_role("row", name="information-flow")).to_be_visible()


def test_a_read_only_server_with_a_token_asks_for_it_and_offers_no_changes(visit, example_atlas):
    with serving(
        example_atlas.path, "--read-only", environment={"CONCEPTATLAS_TOKEN": "a-token-of-some-length"}
    ) as server:
        page = visit(server, "/concepts/language-model", refusals=[401])
        for token, answer in (("wrong", "not this server"), ("a-token-of-some-length", "Learn first")):
            page.get_by_label("Token").fill(token)
            page.keyboard.press("Enter")
            expect(page.locator("main")).to_contain_text(answer)
        expect(page.get_by_text(re.compile(r"^(Correct|Wrong\?)$"))).to_have_count(0)
        for path in ("/add", "/judge"):
            page.goto(path)
            expect(page.locator(".note")).to_contain_text("read-only")
        page.close()


def test_the_printed_address_lets_a_browser_make_changes_and_leaves_no_token_in_sight(visit, server):
    def change(page):
        return page.evaluate("fetch('/api/v1/documents/none', {method: 'DELETE'}).then((r) => r.status)")

    page = visit(server, "/search?q=parsing&token=of-an-earlier-run", refusals=[401, 404], stranger=True)
    expect(page.locator("#holdings")).to_contain_text("papers")
    assert change(page) == 401
    page.goto(f"/search?q=parsing&token={server.token}")
    expect(page.locator("#holdings")).to_contain_text("papers")
    assert (page.url, change(page)) == (f"{server.address}/search?q=parsing", 404)
