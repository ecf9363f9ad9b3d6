"""The server on its default database, with durable commits. `archive` has the import, and `desk` the browser."""

import subprocess
import time
from collections.abc import Iterator
from statistics import median, quantiles

from bench.figures import Figure
from bench.studies import start_study, submit_and_fetch
from tests.support.crowd import Seat, at_once
from tests.support.server import Installation, installation
from tests.support.visitor import Visitor

STARTS = 5


def measure() -> Iterator[Figure]:
    with installation(sqlite=True) as site:
        yield Figure("The very first start, which makes the database, to first page", start_to_first_page(site), "s")
        expert, colleague = start_study(site, cases=60, experts=2)["expert"]
        crowd = start_study(site, cases=600, experts=20)["expert"]
        yield Figure("Start to first page", median(start_to_first_page(site) for _ in range(STARTS)), "s", 1)

        server = site.start()
        yield Figure("Submit and fetch next, median", median(work_through(expert)), "ms", 10)
        plain = work_through(colleague, script=False)
        yield Figure("The same without JavaScript, through a redirect", median(plain), "ms")
        yield Figure("Memory at rest, after that labelling", megabytes(server.process.pid), "MB", 100)
        rounds = [each for pile in at_once(work_through, crowd) for each in pile]
        yield Figure("20 people with no pause, 95th percentile", quantiles(rounds, n=20)[-1], "ms", 250)
        yield Figure("20 people with no pause, the slowest round", max(rounds), "ms")


def start_to_first_page(site: Installation) -> float:
    started = time.perf_counter()
    server = site.start()
    page = Visitor().open(server.url)
    elapsed = time.perf_counter() - started
    server.stop()
    if page.status != 200:
        raise RuntimeError(server.log)
    return elapsed


def work_through(seat: Seat, *, script: bool = True) -> list[float]:
    seat.get(f"cases/{seat.keys[0]}/")
    return [submit_and_fetch(seat, place, script=script) for place in range(len(seat.keys) - 1)]


def megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
