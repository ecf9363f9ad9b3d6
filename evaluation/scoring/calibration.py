"""Whether an arm's confidence can be believed. Nothing is fitted: the stated confidences are scored as they are."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from evaluation.scoring.gold import Answers, Figure, Gold
from evaluation.scoring.sheets import Flags
from sampling.estimates import Array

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
    sheet = gold.sheet(answers)
    confidences = np.where(sheet.failed, np.nan, sheet.stated("confidence"))
    first, right = sheet.only(sheet.first(confidences)), sheet.first(sheet.right)
    stated = ~np.isnan(first)
    if not stated.any():
        return None
    brier = gold.figure_of(sheet.only(sheet.mean((confidences - sheet.right) ** 2)))
    area = auarc(first[stated], right[stated], gold.weights_of_finished[stated])
    return Calibration(brier, area, bands(gold, first, right))


def auarc(confidences: Array, right: Flags, weights: Array) -> float:
    """Mean accuracy as ever less confident answers are let in. Equal confidences enter together."""
    _, step = np.unique(-confidences, return_inverse=True)
    entering = np.bincount(step, weights)
    admitted, correct = entering.cumsum(), np.bincount(step, weights * right).cumsum()
    area = (entering * correct / admitted).cumsum()
    return float(area[-1] / admitted[-1])


def bands(gold: Gold, confidences: Array, right: Flags) -> list[Band]:
    """A case whose confidence is NaN is in no band."""
    places = np.minimum(np.floor(confidences * BANDS), BANDS - 1)
    return [
        Band(
            low=index / BANDS,
            high=(index + 1) / BANDS,
            confidence=fmean(confidences[inside].tolist(), gold.weights_of_finished[inside].tolist()),
            accuracy=gold.figure_of(np.where(inside, right, np.nan)),
        )
        for index in range(BANDS)
        if (inside := places == index).any()
    ]
