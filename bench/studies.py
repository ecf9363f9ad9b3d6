"""Studies of several sizes, drawn from 9,000 rows of about 5 KB, and an expert's round on them."""

import time

from bench.archive import write_archive
from tests.support.crowd import Seat, gather
from tests.support.server import Installation

STUDY = """
name = "cases-{cases}"
labels = ["compliant", "non_compliant"]
positive = "non_compliant"
simulated = true
archive = {{ file = "archive.csv", verdict = "verdict", date = "decided_at", text = "text" }}
policies = {{ policy = "policy.md" }}
sample = {{ strata = ["policy_area", "verdict"], allocation = "proportional", size = {cases}, overlap = {overlap} }}
people = {{ experts = {experts}, leads = ["lead@example.com"] }}
comparisons = [{{ candidate = "simulated", baseline = "archive", signers = ["lead@example.com"] }}]
"""


def start_study(site: Installation, *, cases: int, experts: int) -> dict[str, list[Seat]]:
    """A quarter of the cases overlap."""
    if not (site.folder / "archive.csv").exists():
        write_archive(site.folder / "archive.csv", rows=9_000, clauses=54)
        (site.folder / "policy.md").write_text("# Policy\n\nData must stay with the Supplier.\n")
    emails = [f"expert{number}@example.com" for number in range(1, experts + 1)]
    path = site.folder / "study.toml"
    path.write_text(STUDY.format(cases=cases, overlap=cases // 4, experts=emails))
    return gather(site, path)


def submit_and_fetch(seat: Seat, place: int, *, script: bool = True) -> float:
    """Milliseconds from sending a label until the next case, its document included, has arrived."""
    started = time.perf_counter()
    reply = seat.label(seat.keys[place], "Clause 1 forbids it.", version=0, follows="", script=script)
    if not script:
        reply = seat.get(reply.location)
    elapsed = time.perf_counter() - started
    if reply.status != 200 or seat.keys[place + 1] not in reply.text:
        raise RuntimeError(f"Expected the next case, and got {reply.status}: {reply.text[:300]}")
    return elapsed * 1000
