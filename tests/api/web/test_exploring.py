import re
from pathlib import Path

from playwright.sync_api import expect

from tests.api.web import accessibility
from tests.api.web.conftest import under
from tests.processes import eventually

BERT = "/papers/N19-1423"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"}
# For a text that shows only for a moment.
NOTE_TEXTS = """element => {
    window.texts = [];
    new MutationObserver(() => texts.push(element.textContent)).observe(element, { childList: true });
}"""


def test_the_keyboard_alone_leads_from_the_search_box_to_a_concept(visit, server):
    page = visit(server, "/")
    expect(page.locator("h1")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("conditional rand")
    # The suggestions for what was typed a moment earlier may come first.
    expect(page.get_by_role("option").last).to_contain_text("“conditional rand”")
    expect(page.get_by_role("option").first).to_contain_text("conditional random field")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("conditional random field")
    expect(page).to_have_title("conditional random field · Concept Atlas")


def test_the_map_zooms_and_leads_to_a_topic(visit, server):
    topic = server.get("/topic-map")["topics"][0]
    page = visit(server, "/")
    territory = page.locator(f'.land a[href="/topics/{topic["id"]}"]')
    territory.hover(force=True)  # Its name lies over it, and is a link of its own.
    expect(page.locator(".map-card")).to_contain_text(topic["phrases"][1])

    def width():
        return territory.locator("polygon").evaluate("shape => shape.getBoundingClientRect().width")

    before = width()
    page.get_by_role("button", name="Zoom in").click()
    eventually(lambda: width() > 1.5 * before)
    page.locator(".zoomable").press("0")
    page.get_by_role("button", name="Age").click()
    expect(page.locator(".legend")).to_have_text(re.compile(r"\d{4}\d{4}"))
    territory.click(force=True)
    expect(page.locator("h1")).to_have_text(topic["name"])
    expect(page.locator(".years .bar").first).to_be_visible()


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


def test_on_a_phone_the_first_tap_on_the_map_describes_and_the_second_opens(visit, server):
    page = visit(server, "/", **PHONE)
    territory = page.locator(".land a").first
    name = territory.get_attribute("aria-label")
    territory.tap(force=True)
    expect(page.locator(".map-card h3")).to_have_text(name)
    territory.tap(force=True)
    expect(page.locator("h1")).to_have_text(name)


def test_a_search_is_paged_and_narrowed(visit, server):
    page = visit(server, "/")
    page.locator("main").get_by_role("combobox").fill("neural language model")
    page.keyboard.press("Enter")
    hits = page.locator(".papers > li")
    expect(hits).to_have_count(20)
    page.get_by_role("button", name="Show more").click()
    expect(hits).to_have_count(40)
    page.get_by_label("Until").fill("2005")
    page.get_by_role("button", name="Apply").click()
    expected = server.get("/search?q=neural+language+model&until=2005&limit=20")["items"]
    expect(page.locator(".papers .title")).to_have_text([hit["title"] for hit in expected])


def test_a_search_links_to_the_person_counts_by_kind_and_exports(visit, server):
    page = visit(server, "/search?q=Sennrich+translation")
    expect(under(page, "People").get_by_role("link")).to_have_attribute("href", "/authors/rico-sennrich")
    task = server.get("/search/summary?q=Sennrich+translation")["counts"]["task"][0]
    under(page, "Tasks").get_by_role("link", name=task["name"], exact=True).click()
    expect(page.get_by_label("Tasks")).to_have_value(task["name"])
    page.get_by_text("Export the best").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="BibTeX").click()
    assert "Rico Sennrich" in download.value.path().read_text(encoding="utf-8")


def test_ticking_a_known_step_replans_and_the_address_shares_the_list(visit, server):
    page = visit(server, "/reading-list", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_label("Subject").fill("neural machine translation")
    page.get_by_role("button", name="Plan it").click()
    plan = server.get("/reading-list?q=neural+machine+translation")
    steps = page.locator(".step-diagram b")
    expect(steps).to_have_text([step["theme"] or step["name"] for step in plan["steps"]])
    expect(page.locator(".step li:not(.absent) .title")).to_have_text(
        [entry["title"] for entry in plan["entries"]]
    )
    arrows = sum(len(each["needed_for"]) for each in plan["steps"])
    expect(page.locator(".step-diagram .arrows path")).to_have_count(arrows)

    known = plan["steps"][0]["name"]
    page.get_by_label(f"I know this: {known}", exact=True).press("Space")
    expect(page.locator(".ticked")).to_contain_text(known)
    expect(page.locator("[aria-busy]")).to_have_count(0)
    replanned = eventually(steps.all_text_contents)
    assert known not in replanned
    expect(page.locator(".steps input:focus")).to_have_count(1)

    copy = page.get_by_role("button", name="Copy link")
    copy.evaluate(NOTE_TEXTS)
    copy.click()
    eventually(lambda: "Copied" in page.evaluate("texts"))
    shared = visit(server, page.evaluate("navigator.clipboard.readText()"))
    expect(shared.locator(".step-diagram b")).to_have_text(replanned)
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="BibTeX").click()
    entries = re.findall(r"^@\w+\{", Path(download.value.path()).read_text(encoding="utf-8"), re.MULTILINE)
    assert len(entries) == page.locator(".step .title").count()
    page.go_back()
    expect(steps.first).to_have_text(known)


def test_a_concept_shows_its_evidence_and_leads_to_a_path(visit, server):
    earlier = server.get("/concepts/neural-machine-translation/prerequisites")["items"][0]
    page = visit(server, "/concepts/NMT")
    expect(page.locator(".before li").first).to_contain_text(earlier["reason"].partition(" In ")[0])
    expect(under(page, "Key papers").locator(".reason").first).to_be_visible()
    expect(page.locator(".years .bar")).to_have_count(len(server.get("/concepts/NMT")["years"]))
    page.get_by_role("link", name="Path here").click()
    page.get_by_label("I know").fill(earlier["name"])
    page.get_by_label("I know").blur()
    page.get_by_role("button", name="Find the path").click()
    expect(page.locator(".step-diagram b")).to_have_text([earlier["name"], "neural machine translation"])


def test_a_papers_map_is_tied_to_its_text(visit, server):
    concept_map = server.get("/documents/N19-1423/map")
    page = visit(server, BERT)
    expect(page.locator(".node")).to_have_count(len(concept_map["concepts"]))
    page.locator('.node[aria-label="BERT"]').focus()
    assert set(page.locator("mark.picked").all_text_contents()) >= {"BERT"}
    assert {mark.get_attribute("data-concept") for mark in page.locator("mark.picked").all()} == {"bert"}

    place, link = next(each for each in enumerate(concept_map["links"]) if each[1]["sentence"])
    page.locator(".edge").nth(place).focus()
    expect(page.locator(".evidence")).to_have_text(link["sentence_text"])
    mark = page.locator(".paper-text mark").last
    mark.click()
    names = {concept["id"]: concept["name"] for concept in concept_map["concepts"]}
    expect(page.locator(".node.picked")).to_have_attribute(
        "aria-label", names[mark.get_attribute("data-concept")]
    )
    for heading in ("Read first", "Similar papers"):
        expect(under(page, heading).locator(".title").first).to_be_visible()


def test_a_paper_leads_to_its_author_and_on_to_a_venue(visit, server):
    page = visit(server, BERT)
    page.get_by_role("link", name="Jacob Devlin").click()
    expect(under(page, "Co-authors")).to_contain_text("Kenton Lee")
    under(page, "Venues").get_by_role("link", name="NAACL").click()
    expect(page.locator("h1")).to_have_text("NAACL")
    page.get_by_label("Search these papers").fill("bidirectional transformers")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Venue")).to_have_value("NAACL")
    expect(page.locator(".papers .title").first).to_contain_text("BERT")


def test_a_misspelt_name_offers_the_right_one(visit, server):
    page = visit(server, "/concepts/languge model", refusals=[404])
    page.get_by_role("alert").get_by_role("link", name="language model", exact=True).click()
    expect(page.locator("h1")).to_have_text("language model")
    for path in ("/nowhere", "/papers", "/judge/nowhere"):
        page.goto(path)
        expect(page.locator("h1")).to_have_text("There is no such page")


def test_the_theme_follows_the_system_until_one_is_chosen(visit, server):
    def lightness():
        colour = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0])

    page = visit(server, "/edits", color_scheme="dark")
    expect(page.locator("h1")).to_be_visible()
    assert lightness() < 50
    page.get_by_label("Switch between light and dark").click()
    page.reload()
    assert lightness() > 200


def test_every_other_page_fits_a_phone_and_passes_axe(visit, server):
    page = visit(server, "/edits", **PHONE)
    for path in (
        *("/search?q=parsing", "/reading-list?q=BERT", "/path", "/missing", "/concepts/language-model"),
        *("/topics/t1", "/authors/jacob-devlin", "/venues/acl", "/cypher", "/add", "/edits", "/judge"),
        *("/judge/report", "/topics", "/authors", "/venues"),
    ):
        page.goto(path)
        accessibility.assert_accessible(page, [(accessibility.PHONE, "dark")])
        expect(page.get_by_role("alert")).to_have_count(0)
