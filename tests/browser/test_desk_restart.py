import json

from playwright.sync_api import expect

from tests.browser.actions import accept_invitation
from tests.support.cast import write_study
from tests.support.server import installation


def test_a_draft_outlives_the_server_and_what_is_typed_meanwhile_follows_it(new_page):
    with installation() as site:
        created = json.loads(site.run("create", write_study(site.folder / "study"), "--json").out)
        server, page = site.start(), new_page()
        accept_invitation(page, next(link["url"] for link in created["invitations"] if link["role"] == "expert"))
        page.goto(f"{site.url}/studies/trial/label/")
        reason = page.get_by_label("Reason")
        reason.fill("Before the crash")
        expect(page.get_by_text("Draft saved.")).to_be_visible()

        server.kill()
        reason.press_sequentially(", and during it")
        expect(page.get_by_text("The server cannot be reached.")).to_be_visible()
        site.start()
        expect(page.get_by_text("Draft saved.")).to_be_visible(timeout=20_000)

        page.evaluate("localStorage.clear()")
        page.reload()
        expect(reason).to_have_value("Before the crash, and during it")
