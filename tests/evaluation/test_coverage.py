"""The intervals, tried on a real archive whose true scores are known."""

import csv
import random
from collections import Counter

import pytest

from evaluation.answers import Answer
from evaluation.scoring.gold import Gold, GoldCase
from evaluation.scoring.metrics import score
from evaluation.scoring.pairs import Pair
from sampling.allocation import ALLOCATIONS
from sampling.archive import Columns, read_archive
from sampling.draw import Design, make_cells, quotas
from tests.support.shared import shared

DRAWS = 500
TRUE = {
    ("archive", "accuracy"): 1212 / 1436,
    ("archive", "recall"): 261 / 403,
    ("boosted_trees", "accuracy"): 1255 / 1436,
    ("boosted_trees", "recall"): 287 / 403,
    ("naive_bayes", "accuracy"): 1207 / 1436,
    ("naive_bayes", "recall"): 318 / 403,
}


def column(file, name):
    with shared(f"data/contracts/{file}").open(encoding="utf-8") as lines:
        return {row["id"]: row[name] for row in csv.DictReader(lines)}


def coverage(allocation):
    """For each true value, the share of seeded draws whose interval holds it."""
    truth = column("truth.csv", "label")
    verdicts = {name: column(f"arms/{name}.csv", "verdict") for name in ("boosted_trees", "naive_bayes")}
    verdicts["archive"] = column("archive.csv", "verdict")
    arms = {name: {case: [Answer(verdict)] for case, verdict in arm.items()} for name, arm in verdicts.items()}
    strata = ("policy_area", "verdict")
    archive = read_archive(shared("data/contracts/archive.csv"), columns=Columns(verdict="verdict"), strata=strata)
    design = Design(strata, allocation)
    cells = make_cells(archive, design, arm=verdicts["boosted_trees"])
    planned = list(zip(cells, quotas(cells, design), strict=True))
    agreeing = {cell.name for cell in cells if cell.arms_agree}
    covered = Counter()
    for seed in range(DRAWS):
        draw = random.Random(seed).sample
        cases = [GoldCase(d.id, truth[d.id], cell.name) for cell, quota in planned for d in draw(cell.decisions, quota)]
        gold = Gold(cases, {cell.name: cell.size for cell in cells}, [], "non_compliant")
        for (name, metric), true in TRUE.items():
            low, high = gold.figure(score(metric, arms[name], gold.positive)).interval
            covered[name, metric] += low <= true <= high
            if name != "archive":
                pair = Pair(gold, arms[name], arms["archive"], agreeing if name == "boosted_trees" else ())
                low, high = pair.difference(metric).interval
                covered[f"{name} minus archive", metric] += low <= true - TRUE["archive", metric] <= high
    return {figure: count / DRAWS for figure, count in covered.items()}


@pytest.mark.parametrize("allocation", ALLOCATIONS)
def test_intervals_hold_the_true_values_at_least_93_times_in_100(allocation):
    found = coverage(allocation)
    assert len(found) == 10
    assert {figure: share for figure, share in found.items() if share < 0.93} == {}
