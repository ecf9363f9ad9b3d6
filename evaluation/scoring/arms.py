"""Everything that is measured about one arm."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evaluation.scoring.calibration import Calibration, calibrate
from evaluation.scoring.costs import Costs, measure_costs
from evaluation.scoring.gold import Answers, Figure, Gold
from evaluation.scoring.metrics import METRICS
from sampling.estimates import Estimate, Sums, shares


@dataclass(frozen=True)
class Confusion:
    """The cases with one gold label and one verdict, in the first repeat. A failure has no verdict."""

    label: str
    verdict: str | None
    cases: int
    share: Estimate  # weighted, of all decided cases


@dataclass(frozen=True)
class ArmScores:
    accuracy: Figure
    recall: Figure
    precision: Figure
    false_positive_rate: Figure
    confusion: list[Confusion]
    by_cell: dict[str, Figure]
    calibration: Calibration | None
    costs: Costs
    failures: int  # decided cases on which some repeat gave no verdict
    repeats: int
    changed_share: Figure | None  # cases whose verdict changes between repeats


def score_arm(gold: Gold, answers: Answers) -> ArmScores:
    sheet = gold.sheet(answers)
    repeats = int(sheet.repeats[sheet.decided].max(initial=1))
    return ArmScores(
        **{metric: gold.figure_of(gold.scores(metric, answers)) for metric in METRICS},
        confusion=confusion(gold, answers),
        by_cell=accuracy_by_cell(gold, answers),
        calibration=calibrate(gold, answers),
        costs=measure_costs(gold, answers),
        failures=int(np.count_nonzero(sheet.total(sheet.failed)[sheet.decided])),
        repeats=repeats,
        changed_share=changed_share(gold, answers) if repeats > 1 else None,
    )


def changed_share(gold: Gold, answers: Answers) -> Figure:
    sheet = gold.sheet(answers)
    changes = sheet.total(sheet.verdicts != sheet.first(sheet.verdicts)[sheet.case])
    return gold.figure_of(sheet.only(changes > 0))


def confusion(gold: Gold, answers: Answers) -> list[Confusion]:
    sheet = gold.sheet(answers)
    verdicts = sheet.first(sheet.verdicts)

    def entry(label: str, verdict: str) -> Confusion:
        sums = gold.sums_of(sheet.only((sheet.labels == label) & (verdicts == verdict)))
        return Confusion(label, verdict or None, int(sums.score.sum()), shares(sums).at())

    found = set(zip(sheet.labels[sheet.decided], verdicts[sheet.decided], strict=True))
    return [entry(label, verdict) for label, verdict in sorted(found)]


def accuracy_by_cell(gold: Gold, answers: Answers) -> dict[str, Figure]:
    """Each cell is estimated as a study of its own, so it gets the whole padding and no other cell's."""
    sums = gold.sums_of(gold.scores("accuracy", answers))
    apart = shares(Sums(**{name: values[:, np.newaxis] for name, values in vars(sums).items()}))
    estimates = {cell: apart.at(index) for cell, index in gold.cell_index.items()}
    return {
        cell: Figure(**vars(estimate), cases=int(counted), unweighted=estimate.estimate)
        for (cell, estimate), counted in zip(estimates.items(), sums.counted, strict=True)
    }


def accuracy_by_group(gold: Gold, answers: Answers, groups: Mapping[str, set[str]]) -> dict[str, Figure]:
    """Accuracy within named groups of case ids, which may cut across cells."""
    accuracy = gold.scores("accuracy", answers)
    return {
        name: gold.figure_of(np.where([case.id in ids for case in gold.finished], accuracy, np.nan))
        for name, ids in groups.items()
    }
