from axe_playwright_python.sync_playwright import Axe

from tests.support.visitor import PASSWORD

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def accept_invitation(page, url):
    page.goto(url)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Save and continue").click()
    page.wait_for_load_state()


def violations(page):
    """What axe finds against WCAG 2.2 AA, in light and in dark."""
    found = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page, options={"runOnly": WCAG, "resultTypes": ["violations"]})
        found += [
            f"{page.url} ({scheme}): {violation['id']} at {node['target']}"
            for violation in results.response["violations"]
            for node in violation["nodes"]
        ]
    return found
