"""Reading an archive and drawing from it. Each run is a process of its own, so start-up and memory count."""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bench.figures import Figure

AREAS = ["assignment", "data_handling", "disclosure", "exclusivity", "liability"]
CLAUSE = 'The Supplier shall not, without "prior written consent", pass the Buyer’s data to any third party.\n'
RUNS = 3
STUDY = """
name = "{name}"
labels = ["compliant", "non_compliant"]
positive = "non_compliant"
archive = {{ file = "archive.csv", verdict = "verdict", date = "decided_at", text = "text" }}
policies = {{ policy = "policy.md" }}
sample = {{ strata = ["policy_area", "verdict"], exclude_first_days = 21, overlap = 15 }}
people = {{ experts = ["expert1@example.com", "expert2@example.com"], leads = ["lead@example.com"] }}
"""


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds, _ = sample(folder, rows=9_000, clauses=54)
        yield Figure("Read and draw: 9,000 rows with text (50 MB)", seconds, "s", 1.5)
        yield Figure("The same through `blindgold create`, start-up and saving included", create(folder), "s", 1.5)
        longer, with_text = sample(folder, rows=90_000, clauses=54)
        yield Figure("Read and draw: 90,000 rows with text, against 9,000", longer / seconds, "times", 12)
        _, without_text = sample(folder, rows=90_000, clauses=0)
        yield Figure("Memory that 500 MB of text adds to that draw", with_text - without_text, "MB", 10)
        seconds, memory = sample(folder, rows=1_000_000, clauses=0)
        yield Figure("Read and draw: a million rows without text", seconds, "s", 15)
        yield Figure("Memory for a million rows", memory, "MB", 1000)


def write_archive(path: Path, *, rows: int, clauses: int) -> None:
    generator, start = random.Random(1), datetime(2026, 1, 5, tzinfo=UTC)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "policy_area", "verdict", "decided_at", "text"])
        for number in range(rows):
            moment = start + timedelta(seconds=generator.randrange(180 * 86_400))
            verdict = "compliant" if generator.random() < 0.76 else "non_compliant"
            id = f"D{number * 7919 % rows:07}"  # Out of order, so that sorting has work to do.
            writer.writerow([id, generator.choice(AREAS), verdict, moment.isoformat(), f"{id}\n{CLAUSE * clauses}"])


def sample(folder: Path, *, rows: int, clauses: int) -> tuple[float, float]:
    """The median run's seconds and megabytes."""
    write_archive(folder / "archive.csv", rows=rows, clauses=clauses)
    arguments = ["sample", "archive.csv", "--strata", "policy_area,verdict", "--exclude-first-days", "21"]
    return sorted(run(folder, *arguments) for _ in range(RUNS))[RUNS // 2]


def create(folder: Path) -> float:
    (folder / "policy.md").write_text("# Policy\n\nData must stay with the Supplier.\n")
    times = []
    for number in range(RUNS + 1):
        (folder / "study.toml").write_text(STUDY.format(name=f"study-{number}"))
        times.append(run(folder, "create", "study.toml")[0])
    return sorted(times[1:])[RUNS // 2]  # The first run also makes the database.


def run(folder: Path, *arguments: str) -> tuple[float, float]:
    environment = {key: value for key, value in os.environ.items() if key != "DATABASE_URL"}
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "blindgold", *arguments],
        cwd=folder,
        env=environment | {"BLINDGOLD_HOME": str(folder / "home")},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        messages = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(messages)
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
