"""A page keeps what its reader did, and says what became of it."""

import re

from playwright.sync_api import expect

from conceptatlas.store.folder import AtlasFolder
from tests.processes import eventually

LIST = "/reading-list?q=neural+machine+translation&size=12"
PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True}
OFFLINE = "ERR_INTERNET_DISCONNECTED"
IS_IN_REACH = """element => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def planned(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)
    return page.locator(".step a.title").all_text_contents()


def test_did_you_mean_corrects_a_known_concept_and_keeps_the_rest(visit, server):
    page = visit(server, f"{LIST}&level=beginner&read=P02-1040", refusals=[404])
    page.get_by_label("I already know").fill("languge model")
    page.keyboard.press("Enter")
    page.get_by_role("alert").get_by_role("link", name="language model", exact=True).click()
    expect(page.locator("h1")).to_have_text("neural machine translation")
    read = server.get("/documents/P02-1040")["title"]
    expect(page.locator(".ticked .chip")).to_contain_text(["language model", read[:40]])
    expect(page.get_by_label("Background")).to_have_value("beginner")
    expect(page.get_by_role("spinbutton", name="Papers")).to_have_value("12")


def test_a_paper_is_pinned_and_banned_and_the_corrections_are_in_words(visit, server):
    paper, subject = server.get("/documents/D14-1162"), "neural machine translation"
    page = visit(server, LIST)
    assert paper["title"] not in planned(page)
    page.get_by_label(f"Pin a paper to {subject}").click()
    page.get_by_role("combobox", name="Its title or id").fill(paper["title"][:20])
    page.get_by_role("option", name=paper["title"]).click()
    page.get_by_role("button", name="Pin it").click()
    link = page.locator(".step").get_by_role("link", name=paper["title"])
    expect(link).to_be_visible()
    page.get_by_label(f"Ban {paper['title']}").click()
    with page.expect_event("load"):
        page.get_by_role("button", name="Ban it").click()
    assert planned(page) and not link.count()

    page.goto("/edits")
    pin, ban = page.locator(".edits li").nth(-2), page.locator(".edits li").last
    expect(pin).to_contain_text(re.compile(r"is always on.*No effect now. Correction \d+ overrules it."))
    expect(ban.locator("p")).to_have_text(f"{paper['title']} is never on the reading list for {subject}")
    ban.get_by_role("link", name=paper["title"]).click()
    expect(page).to_have_url(re.compile("/papers/D14-1162$"))


def test_two_corrections_whose_dialogs_close_early_are_both_reported(visit, server):
    name = server.get("/concepts?offset=60&limit=1")["items"][0]["id"]
    page = visit(server, f"/concepts/{name}")
    with AtlasFolder(server.atlas).writing():  # Both are accepted before either runs.
        for item, verb in (("Hide", "Hide it"), ("Rename", "Rename it")):
            page.get_by_text("Correct", exact=True).click()
            page.get_by_role("button", name=item, exact=True).click()
            page.get_by_role("button", name=verb).click()
            page.get_by_role("button", name="Close and let it finish").click()
        expect(page.locator("#notices progress")).to_have_count(2)
    expect(page.locator(".edits li").last).to_contain_text(f"{name.replace('-', ' ')} is hidden")
    expect(page.locator("#notices").get_by_role("status")).to_have_text("Done.")
    expect(page.locator("#notices").get_by_role("alert")).to_contain_text("has no concept")


def test_a_tick_and_an_upload_outlast_a_loss_of_the_network(visit, server):
    page = visit(server, LIST, refusals=[OFFLINE])
    before = planned(page)
    page.context.set_offline(True)
    first, second = (page.get_by_label(f"Read: {title}") for title in before[:2])
    first.check()
    second.check()
    first.uncheck()  # While the plan is still being asked for.
    expect(page.locator("#offline")).to_be_visible()
    assert page.locator(".step a.title").all_text_contents() == before
    page.context.set_offline(False)
    after = planned(page)
    assert (before[0] in after, before[1] in after) == (True, False)
    expect(page.locator(".ticked .chip")).to_contain_text([before[1][:40]])

    page.goto("/add")
    chooser = page.get_by_label("Drop files")
    expect(chooser).to_be_attached()
    page.context.set_offline(True)
    chooser.set_input_files({"name": "bad.pdf", "mimeType": "", "buffer": b"no"})
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_contain_text("bad.pdf: it is not a PDF")
    expect(page.locator("#offline")).to_be_hidden()


def test_suggestions_leave_the_buttons_in_reach_on_a_phone_and_enter_presses_the_highlighted_one(
    visit, server
):
    page = visit(server, "/", **PHONE)
    for path, verb in (("/", "Reading list"), ("/reading-list", "Plan it")):
        page.goto(path)
        page.locator("main input").first.fill("neural")
        expect(page.get_by_role("listbox")).to_be_visible()
        button = page.locator("main").get_by_role("button", name=verb, exact=True)
        assert button.evaluate(IS_IN_REACH), path
        button.click(delay=50)
        expect(page).to_have_url(re.compile(r"/reading-list\?q=neural"))
    page.goto("/")
    expect(page.locator("main .search-box .primary")).to_have_text("Search")


def test_back_returns_to_the_place_and_a_new_search_keeps_the_filters(visit, server):
    page = visit(server, "/search?q=neural+language+model&since=2003")
    page.get_by_role("button", name="Show more").click()
    hit = page.locator(".papers .title").nth(30)
    hit.click()
    expect(page).to_have_url(re.compile("/papers/"))
    page.go_back()
    expect(hit).to_be_in_viewport()
    page.locator("main [name=q]").fill("parsing")
    page.get_by_role("option", name="Search the papers for “parsing”").click()
    expect(page).to_have_url(re.compile(r"q=parsing.*since=2003"))

    page.goto("/cypher?query=RETURN+6*7+AS+n")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("tbody td")).to_have_text("42")
    page.get_by_role("link", name="Corrections").click()
    expect(page.locator("h1")).to_have_text("Corrections")
    page.go_back()
    expect(page.locator("tbody td")).to_have_text("42")

    last = server.get(LIST)["steps"][-1]["number"]
    page.goto(f"{LIST}#step-{last}")
    expect(page.locator(f"#step-{last} h2")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 0


def test_a_judge_goes_back_after_a_misclick(visit, server):
    def answer(keys):
        page.keyboard.type(keys)
        page.get_by_role("button", name="Save and go on").click()

    page = visit(server, "/judge", **PHONE)
    page.get_by_label("Your name").fill("Cy")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Cy: 0 of")).to_be_visible()
    answer("33333")
    page.get_by_role("button", name="Back to the last pair").click()
    expect(page.locator('input[value="3"]:checked')).to_have_count(5)
    answer("2")
    expect(page.get_by_text("Cy: 1 of")).to_be_visible()
    assert list(server.get("/judgments")["items"][-1]["answers"].values()) == [2, 3, 3, 3, 3]
    page.goto("/judge/report")
    expect(page.locator(".methods")).to_be_visible()
    eventually(lambda: page.locator(".scrolls").evaluate("box => box.scrollWidth <= box.clientWidth"))


def test_a_count_is_the_same_in_the_footer_in_a_list_and_on_the_things_own_page(visit, server):
    page = visit(server, "/")
    footer = page.locator("#holdings").text_content().split(" · ")
    expect(page.locator(".welcome .lead")).to_contain_text(footer[0])
    first = page.locator(".region li").first
    topic = server.get(first.locator("a").get_attribute("href"))
    expect(first.locator("span")).to_have_text(str(topic["documents"]))
    for kind in ("topics", "authors", "venues"):
        page.locator("footer").get_by_role("link", name=kind).click()
        expect(page.locator("h1")).to_have_text(kind.title())
        assert page.locator(".heading .facts").text_content().split(" · ")[0] in footer
        first = page.locator(".index li").first
        name, count = first.locator("a").text_content(), first.locator("span").text_content()
        first.locator("a").click()
        expect(page.locator("h1")).to_have_text(name)
        expect(page.locator(".heading .facts")).to_contain_text(count)
    concept = server.get("/concepts?limit=1")["items"][0]
    page.goto(f"/concepts/{concept['id']}")
    expect(page.locator(".heading .facts")).to_contain_text(f"main concept of {concept['documents']} papers")
    assert (
        sum(year["documents"] for year in server.get(f"/concepts/{concept['id']}")["years"])
        == concept["documents"]
    )


def test_a_mistyped_id_offers_the_paper_by_its_title(visit, server):
    page = visit(server, "/papers/N19-1432", refusals=[404])
    page.get_by_role("alert").get_by_role("link", name="BERT: Pre-training").click()
    expect(page).to_have_url(re.compile("/papers/N19-1423$"))
