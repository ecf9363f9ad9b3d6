"""The desk in Chromium, against a real server. Times are taken in the page, up to the frame that shows the result."""

import json
import shutil
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from bench.figures import Figure
from tests.browser.actions import accept_invitation
from tests.browser.conftest import launch
from tests.browser.desks import fill_in, write_study
from tests.support.server import Installation, installation
from tests.support.shared import SHARED

SHORT_TEXTS = 40
CLAUSE = "{}. The supplier shall keep the customer's data secret, and shall return it when this agreement ends.\n\n"
QUERIES = ["warranty", "termination fee", "governing law", "nota fiscal", "liability", "the", "landing gear"]

TIMERS = """
window.painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
window.changed = (target) => new Promise((done) => new MutationObserver(done).observe(target, { childList: true }));
window.firstPage = new Promise((done) => document.addEventListener("load", ({ target }) => {
    if (target.alt === "Page 1") target.decode().then(painted).then(done);
}, true));
"""
SUBMIT = """async () => {
    const [start, swapped] = [performance.now(), changed(document.querySelector("main"))];
    document.querySelector("#answer").requestSubmit();
    await swapped;
    return await painted() - start;
}"""
SEARCH = """async (query) => {
    const box = document.querySelector("[data-tool=query]");
    const [start, counted] = [performance.now(), changed(document.querySelector("[data-tool=count]"))];
    box.value = query;
    box.dispatchEvent(new Event("input"));
    await counted;
    return await painted() - start;
}"""
BYTES_RECEIVED = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
    .reduce((sum, entry) => sum + entry.transferSize, 0)"""


def measure() -> Iterator[Figure]:
    documents = {f"short-{number}.txt": short_text(number) for number in range(SHORT_TEXTS)}
    with desk_over(documents) as (site, page, urls):
        page.goto(f"{site.url}/studies/reading/label/")
        weight = page.evaluate(BYTES_RECEIVED) - len(short_text(0))
        yield Figure("First desk page with an empty cache, less the document", weight / 1000, "KB", 150)
        yield Figure("Submit to next case readable in the browser, 5 KB text, median", submit_time(page), "ms", 40)

    if not SHARED.exists():
        print("The long documents are left out, since ../shared is absent.", file=sys.stderr)
        return
    longest = max((SHARED / "data/contracts/documents").glob("*.txt"), key=lambda file: file.stat().st_size)
    pdf = SHARED / "data/documents/azul-maintenance-agreement.pdf"
    with desk_over({"long.txt": longest.read_bytes(), "long.pdf": pdf.read_bytes()}) as (site, page, urls):
        yield from long_pdf(site, page, urls["long.pdf"])
        page.goto(urls["long.txt"])
        yield Figure("Longest task while scrolling and typing, 292,000 characters", longest_task(page), "ms", 100)


def short_text(number: int) -> bytes:
    return (f"Agreement {number:02}\n\n" + "".join(CLAUSE.format(clause) for clause in range(1, 50))).encode()


@contextmanager
def desk_over(documents: dict[str, bytes]) -> Iterator[tuple[Installation, Page, dict[str, str]]]:
    """A new server, an expert signed in to it with an empty browser cache, and each document's address."""
    with installation() as site, sync_playwright() as playwright:
        created = json.loads(site.run("create", write_study(site.folder, documents), "--json").out)
        rows = site.python("from sampling.models import Case\nfor c in Case.objects.all(): print(c.archive_id, c.key)")
        urls = {name: f"{site.url}/studies/reading/cases/{key}/" for name, key in map(str.split, rows.splitlines())}
        site.start()
        browser = launch(playwright)
        joining = browser.new_page()
        accept_invitation(joining, next(link["url"] for link in created["invitations"] if link["role"] == "expert"))
        page = browser.new_page(storage_state=joining.context.storage_state(), viewport={"width": 1366, "height": 768})
        joining.close()
        page.add_init_script(TIMERS)
        yield site, page, urls


def submit_time(page: Page) -> float:
    times = []
    for _ in range(SHORT_TEXTS - 1):
        fill_in(page)
        page.wait_for_timeout(100)
        times.append(page.evaluate(SUBMIT))
    return statistics.median(times)


def long_pdf(site: Installation, page: Page, url: str) -> Iterator[Figure]:
    def first_page() -> float:
        page.goto(url)
        time = page.evaluate("firstPage")
        page.wait_for_load_state("networkidle")
        return time

    yield Figure("First page of the 111-page PDF, first visit", first_page(), "ms", 500)
    yield Figure("The same, later visits, median", statistics.median(first_page() for _ in range(7)), "ms", 150)

    # The first pages are drawn when the study is created. Only a restored backup has to start with no images at all.
    site.servers[-1].stop()
    shutil.rmtree(next(site.home.glob("files/studies/*/cache")))
    site.start()
    yield Figure("The same, after a restart with the image cache deleted", first_page(), "ms", 500)

    times = []
    for query in QUERIES:
        times.append(page.evaluate(SEARCH, query))
        page.wait_for_timeout(1000)
    yield Figure("Search in the 111-page PDF, median", statistics.median(times), "ms", 100)


def longest_task(page: Page) -> float:
    browser = page.context.browser
    assert browser
    browser.start_tracing(page=page, categories=["disabled-by-default-devtools.timeline"])
    page.mouse.move(400, 400)
    for distance in [400] * 40 + [6000] * 20 + [-20_000] * 5:
        page.mouse.wheel(0, distance)
        page.wait_for_timeout(20)
    page.get_by_label("Search the document").press_sequentially("the agreement", delay=60)
    page.get_by_label("Reason").press_sequentially("Clause 12.3 caps liability at the fees of one year.", delay=30)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    main_threads = {(event["pid"], event["tid"]) for event in events if event["args"].get("name") == "CrRendererMain"}
    tasks = [event for event in events if event["name"] == "RunTask" and (event["pid"], event["tid"]) in main_threads]
    return max(task.get("dur", 0) for task in tasks) / 1000
