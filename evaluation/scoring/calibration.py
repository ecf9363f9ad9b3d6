"""Whether an arm's confidence can be believed. Nothing is fitted: the stated confidences are scored as they are."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from evaluation.scoring.gold import Answers, Figure, Gold, GoldCase

BANDS = 10


@dataclass(frozen=True)
class Band:
    """The cases answered with a confidence from `low` up to `high`."""

    low: float
    high: float
    confidence: float
    accuracy: Figure


@dataclass(frozen=True)
class Calibration:
    brier: Figure
    auarc: float
    reliability: list[Band]


def calibrate(gold: Gold, answers: Answers) -> Calibration | None:
    """None when the arm states no confidence. The bands and the area use the first repeat."""
    stated = {
        case: confidence
        for case in gold.decided
        if answers[case.id][0].verdict and (confidence := answers[case.id][0].confidence) is not None
    }
    if not stated:
        return None
    right = {case: float(answers[case.id][0].verdict == case.label) for case in stated}
    brier = gold.figure(partial(squared_error, answers))
    return Calibration(brier, auarc(gold, stated, right), bands(gold, stated, right))


def squared_error(answers: Answers, case: GoldCase) -> float | None:
    errors = [
        (answer.confidence - (answer.verdict == case.label)) ** 2
        for answer in answers[case.id]
        if answer.verdict and answer.confidence is not None
    ]
    return sum(errors) / len(errors) if errors else None


def auarc(gold: Gold, stated: dict[GoldCase, float], right: dict[GoldCase, float]) -> float:
    """Mean accuracy as ever less confident answers are let in. Equal confidences enter together."""
    ties = defaultdict(list)
    for case, confidence in stated.items():
        ties[confidence].append(case)
    area = admitted = correct = 0.0
    for confidence in sorted(ties, reverse=True):
        weight = sum(gold.weights[case.cell] for case in ties[confidence])
        admitted += weight
        correct += sum(gold.weights[case.cell] * right[case] for case in ties[confidence])
        area += weight * correct / admitted
    return area / admitted


def bands(gold: Gold, stated: dict[GoldCase, float], right: dict[GoldCase, float]) -> list[Band]:
    members: dict[int, dict[GoldCase, float]] = defaultdict(dict)
    for case, confidence in stated.items():
        members[min(int(confidence * BANDS), BANDS - 1)][case] = right[case]
    return [
        Band(
            low=index / BANDS,
            high=(index + 1) / BANDS,
            confidence=fmean([stated[case] for case in cases], [gold.weights[case.cell] for case in cases]),
            accuracy=gold.figure(cases.get),
        )
        for index, cases in sorted(members.items())
    ]
