"""Ten and a hundred times the usual study. The larger has two experts, so that each holds 3,750 cases."""

import time
from collections.abc import Iterator
from statistics import median

from bench.figures import Figure
from bench.studies import start_study, submit_and_fetch
from tests.support.crowd import Seat
from tests.support.server import Installation, installation

EXPERTS_BY_CASES = {60: 2, 600: 20, 6_000: 2}
ROUNDS = 35
# Two runs on one study differ by about this much.
NO_SLOWER = 1.1
VISITS = 5

ALWAYS = ["/", "", "people/", "policies/", "audit/", "arms/", "comparisons/", "comparisons/1/"]
LEADS_PAGES = {
    "labelling": [*ALWAYS, "reassign/", "close/"],
    "adjudication": [*ALWAYS, "agreement/", "adjudication/", "adjudication/?list=others", "adjudicate/", "freeze/"],
    "frozen": [*ALWAYS, "agreement/", "gold/", "gold/{key}/", "arms/simulated/scores/", "comparisons/1/report/"],
}
EXPERTS_PAGES = ["", "cases/{key}/"]


def measure() -> Iterator[Figure]:
    with installation(sqlite=True) as site:
        studies = {cases: start_study(site, cases=cases, experts=n) for cases, n in EXPERTS_BY_CASES.items()}
        site.start()
        # In turn, so that a busy moment on the machine slows all sizes alike.
        rounds = [[submit_and_fetch(people["expert"][0], n) for people in studies.values()] for n in range(ROUNDS)]
        desk = dict(zip(studies, map(median, zip(*rounds, strict=True)), strict=True))
        for cases in (600, 6_000):
            title = f"{cases:,} cases, {EXPERTS_BY_CASES[cases]} experts"
            yield Figure(f"{title}: the desk, against 60 cases", desk[cases] / desk[60], "times", NO_SLOWER)
            for phase, pages in through_the_phases(site, studies[cases]["lead"][0], studies[cases]["expert"][0]):
                slowest = max(pages, key=pages.__getitem__)
                yield Figure(f"{title}: slowest {phase} page, {slowest}", pages[slowest], "ms", 300)


def through_the_phases(site: Installation, lead: Seat, expert: Seat) -> Iterator[tuple[str, dict[str, float]]]:
    site.python(f"from bench.simulation import answer_everything; answer_everything({lead.study!r})")
    for phase, command in (("labelling", None), ("adjudication", "close"), ("frozen", "freeze")):
        if command:
            site.run(command, lead.study, "--force")
        visits = [(lead, path) for path in LEADS_PAGES[phase]] + [(expert, path) for path in EXPERTS_PAGES]
        yield (
            phase,
            {
                path or f"{seat.role}’s overview": median(
                    visit(seat, path.format(key=expert.keys[0])) for _ in range(VISITS)
                )
                for seat, path in visits
            },
        )


def visit(seat: Seat, path: str) -> float:
    seat.connection.close()  # The server may have dropped it while the study was being filled.
    started = time.perf_counter()
    reply = seat.get(path)
    if reply.status == 302 and reply.accepted:
        reply = seat.get(reply.location)
    if reply.status != 200:
        raise RuntimeError(f"{path} gave {reply.status}.")
    return (time.perf_counter() - started) * 1000
