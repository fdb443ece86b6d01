"""Headless Chromium on the real server. Every test fails on an error in the console or a request elsewhere."""

import shutil

import pytest

from tests.api.servers import serving
from tests.processes import PATIENCE_SECONDS
from tests.services import require

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
)
PATIENCE_MS = 1000 * PATIENCE_SECONDS


def under(page, heading):
    return page.locator("section", has=page.get_by_role("heading", name=heading)).last


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    require("Chromium", [] if executable else ["chromium"])
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=[*FLAGS.split(), "--disable-sync"])


@pytest.fixture(scope="module")
def server(browser, example_atlas, tmp_path_factory):
    """Tests may change its atlas, so long as the others' papers and concepts stay."""
    with serving(shutil.copytree(example_atlas.path, tmp_path_factory.mktemp("pages") / "atlas")) as started:
        yield started


@pytest.fixture
def visit(browser):
    """`visit(server, path)` gives a new page there. `refusals` are the statuses or network errors to come.

    It has the token that the server printed, unless it is a stranger's.
    """
    contexts, faults = [], []

    def visit(server, path, refusals=(), stranger=False, **options):
        context = browser.new_context(base_url=server.address, **options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        if server.token and not stranger:
            context.request.post("/api/v1/session", data={"token": server.token})
        page = context.new_page()

        def on_message(message):
            if message.type == "error" and not any(
                f"status of {each}" in message.text or f"net::{each}" in message.text for each in refusals
            ):
                faults.append(message.text)

        def on_request(request):
            if not request.url.removeprefix("blob:").startswith(server.address):
                faults.append(f"A request for {request.url}")

        page.on("console", on_message)
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(path)
        page.wait_for_selector("[aria-busy]", state="detached", strict=False)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
