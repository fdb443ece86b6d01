"""What every page must pass: it fits its window, and axe finds no serious fault."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def assert_accessible(page, looks=((PHONE, "dark"), (DESKTOP, "light"))):
    expect(page.locator("[aria-busy]")).to_have_count(0)
    for size, scheme in looks:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        page.evaluate(TWO_FRAMES)  # Figures are drawn again for their new width.
        page.wait_for_function("() => !document.getAnimations().some((each) => each.transitionProperty)")
        assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0, page.url
        faults = [
            (fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"])
            for fault in Axe().run(page).response["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
        assert faults == [], (page.url, scheme)
