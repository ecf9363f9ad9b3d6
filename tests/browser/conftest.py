import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def launch(playwright):
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.fail("The browser tests need Chromium on PATH, or its path in CHROMIUM.")
    return playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_page(browser):
    """Each call gives a page in a browser profile of its own. A script error or a CSP violation fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page_of(new_page, live_server):
    """A page signed in as one of the cast. It takes addresses from `cast.url`."""

    def open_page(person, **options):
        page = new_page(base_url=live_server.url, **options)
        cookie = person.cookies["sessionid"]
        page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
        return page

    return open_page
