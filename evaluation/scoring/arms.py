"""Everything that is measured about one arm."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from evaluation.scoring.calibration import Calibration, calibrate
from evaluation.scoring.costs import Costs, measure_costs
from evaluation.scoring.gold import Answers, Figure, Gold
from evaluation.scoring.metrics import METRICS, score
from sampling.estimates import Array, Estimate, Sums, shares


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
    repeats = max((len(answers[case.id]) for case in gold.decided), default=1)
    return ArmScores(
        **{metric: gold.figure(score(metric, answers, gold.positive)) for metric in METRICS},
        confusion=confusion(gold, answers),
        by_cell=accuracy_by_cell(gold, answers),
        calibration=calibrate(gold, answers),
        costs=measure_costs(gold, answers),
        failures=sum(any(not answer.verdict for answer in answers[case.id]) for case in gold.decided),
        repeats=repeats,
        changed_share=changed_share(gold, answers) if repeats > 1 else None,
    )


def changed_share(gold: Gold, answers: Answers) -> Figure:
    return gold.figure(lambda case: len({answer.verdict for answer in answers[case.id]}) > 1)


def confusion(gold: Gold, answers: Answers) -> list[Confusion]:
    decided = gold.sums(lambda case: 0)
    by_cell: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros_like(decided.counted))
    for case in gold.decided:
        by_cell[case.label, answers[case.id][0].verdict][gold.cell_index[case.cell]] += 1
    return [
        Confusion(
            label, verdict or None, int(counts.sum()), shares(replace(decided, score=counts, squares=counts)).at()
        )
        for (label, verdict), counts in sorted(by_cell.items())
    ]


def accuracy_by_cell(gold: Gold, answers: Answers) -> dict[str, Figure]:
    """Each cell is estimated as a study of its own, so it gets the whole padding and no other cell's."""
    sums = gold.sums(score("accuracy", answers, gold.positive))
    apart = shares(Sums(**{name: values[:, np.newaxis] for name, values in vars(sums).items()}))
    estimates = {cell: apart.at(index) for cell, index in gold.cell_index.items()}
    return {
        cell: Figure(**vars(estimate), cases=int(counted), unweighted=estimate.estimate)
        for (cell, estimate), counted in zip(estimates.items(), sums.counted, strict=True)
    }


def accuracy_by_group(gold: Gold, answers: Answers, groups: Mapping[str, set[str]]) -> dict[str, Figure]:
    """Accuracy within named groups of case ids, which may cut across cells."""
    accuracy = score("accuracy", answers, gold.positive)

    def within(ids: set[str]) -> Figure:
        return gold.figure(lambda case: accuracy(case) if case.id in ids else None)

    return {name: within(ids) for name, ids in groups.items()}
