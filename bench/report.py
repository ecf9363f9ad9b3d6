"""The report of a frozen study with 1,000 simulated labels and five arms, from a real server."""

import csv
import json
import random
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from bench.figures import Figure
from tests.support.server import Installation, installation
from tests.support.visitor import Visitor

CLASSES = ["compliant", "non_compliant"]
ROWS, RUNS = 9_000, 7
ARMS = {"single": 0.82, "sampled": 0.84, "debate": 0.80, "council": 0.89}
STUDY = """
name = "large"
labels = ["compliant", "non_compliant"]
positive = "non_compliant"
archive = { file = "archive.csv", verdict = "verdict", text = "text" }
policies = { policy = "policy.md" }
sample = { strata = ["area", "verdict"], per_cell = 100, overlap = 100 }
comparisons = [{ candidate = "council", baseline = "single", rule = "strict", signers = ["lead@example.com"] }]
people = { experts = ["expert1@example.com", "expert2@example.com"], leads = ["lead@example.com"] }
"""
LABEL_EVERYTHING = """
from django.db import transaction
from labelling.models import Assignment, Difficulty
from labelling.services import submit_label

with transaction.atomic():
    for assignment in Assignment.objects.all():
        label, difficulty = assignment.case.document.text.split()[0], Difficulty.values[assignment.pk % 3]
        submit_label(assignment=assignment, label=label, reason="Simulated.", difficulty=difficulty)
"""


def measure() -> Iterator[Figure]:
    with installation() as site:
        lead = frozen_study(site)
        url = f"{site.url}/studies/large/comparisons/1/report"
        yield Figure("Report: the first after a start, loading numpy and scipy", seconds(lead, f"{url}/"), "s")
        for name, ending in (("page", "/"), ("HTML file", ".html"), ("JSON file", ".json")):
            median = statistics.median(seconds(lead, url + ending) for _ in range(RUNS))
            yield Figure(f"Report: 1,000 cases and five arms, the {name}", median, "s", 1)


def seconds(visitor: Visitor, url: str) -> float:
    start = time.perf_counter()
    page = visitor.open(url)
    taken = time.perf_counter() - start
    assert page.status == 200 and all(arm in page.text for arm in ARMS)
    assert "of 1,000 sampled cases" in page.text or '"sampled": 1000' in page.text
    return taken


def frozen_study(site: Installation) -> Visitor:
    write_files(site.folder)
    invitations = json.loads(site.run("create", "study.toml", "--json").out)["invitations"]
    for name in ARMS:
        site.run("add-arm", "large", name, f"{name}.csv")
    site.python(LABEL_EVERYTHING)
    site.run("close", "large")
    site.run("freeze", "large")
    site.start()
    lead = Visitor()
    lead.join(next(link["url"] for link in invitations if link["role"] == "lead"))
    return lead


def write_files(folder: Path) -> None:
    """A case's text starts with its true class, which the simulated experts read off."""
    chance = random.Random(1)
    truth = chance.choices(CLASSES, [3, 1], k=ROWS)

    def guess(label: str, accuracy: float) -> str:
        return label if chance.random() < accuracy else CLASSES[1 - CLASSES.index(label)]

    def write(name: str, header: list[str], rows: list[list[object]]) -> None:
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])

    cases = list(enumerate(truth))
    archive = [[i, f"area {i % 5}", guess(label, 0.8), f"{label} {i}" + " clause" * (i % 90)] for i, label in cases]
    write("archive", ["id", "area", "verdict", "text"], archive)
    for size, (name, accuracy) in enumerate(ARMS.items(), start=1):
        answers = [
            [
                i,
                guess(label, accuracy),
                chance.uniform(0.5, 1),
                chance.randrange(4000 * size),
                0.002 * size,
                3000 * size,
            ]
            for i, label in cases
        ]
        write(name, ["id", "verdict", "confidence", "latency_ms", "cost", "tokens"], answers)
    (folder / "policy.md").write_text("A contract must have a clause.")
    (folder / "study.toml").write_text(STUDY)
