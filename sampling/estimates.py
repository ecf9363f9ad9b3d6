"""The one weighted estimator, with its padded Beta interval. docs/statistics.md explains the method.

Everything works from sums within cells, so cases may count fractionally (the planner's expected counts) and many
studies can be estimated at once (simulations, and the search for a label that would reverse an outcome).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaincinv

Array = NDArray[np.float64]

TAIL = 0.025
PADDING = 0.5
# With every discordant pair in a few cells, half a case of padding leaves the interval too short.
PADDING_OF_DISAGREEMENTS = 1.0
LARGEST_SPREAD = 0.25
NO_VARIANCE = 1e-18


@dataclass(frozen=True)
class Estimate:
    """A weighted figure with its 95% interval. All three are None when no case bears on it."""

    estimate: float | None = None
    se: float | None = None
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Estimates:
    """The estimates of many studies at once, NaN where undefined."""

    estimate: Array
    se: Array
    low: Array
    high: Array

    def at(self, *index: int) -> Estimate:
        """One study's estimate. Without an index, that of the only study."""
        if np.isnan(self.estimate[index]):
            return Estimate()
        limits = (float(self.low[index]), float(self.high[index]))
        return Estimate(float(self.estimate[index]), float(self.se[index]), limits)


@dataclass(frozen=True)
class Sums:
    """What the estimator needs of each cell. The last axis runs over cells, any others over studies."""

    population: Array
    finished: Array  # cases with a gold label or a final "ambiguous"
    counted: Array  # finished cases inside the metric's domain
    score: Array  # the sum of their scores, each from 0 to 1
    squares: Array  # the sum of their squared scores

    @classmethod
    def of_counts(cls, population: ArrayLike, counts: Mapping[float, ArrayLike], *, outside: ArrayLike = 0) -> "Sums":
        """`counts` gives, for each score, the cases of each cell that have it; `outside` those outside the domain."""
        masses = {score: np.asarray(count, dtype=float) for score, count in counts.items()}
        counted = np.asarray(sum(masses.values()))
        return cls(
            population=np.asarray(population, dtype=float),
            finished=counted + np.asarray(outside, dtype=float),
            counted=counted,
            score=np.asarray(sum(score * mass for score, mass in masses.items())),
            squares=np.asarray(sum(score**2 * mass for score, mass in masses.items())),
        )

    @classmethod
    def of_scores(cls, population: Sequence[float], cells: NDArray, scores: Array) -> "Sums":
        """Each finished case has its cell's index and its score, which is NaN outside the domain."""
        inside = ~np.isnan(scores)
        scores = np.where(inside, scores, 0)

        def by_cell(values: NDArray) -> Array:
            return np.bincount(cells, values, minlength=len(population)).astype(float)

        sizes = np.asarray(population, dtype=float)
        return cls(sizes, by_cell(np.ones_like(scores)), by_cell(inside), by_cell(scores), by_cell(scores**2))


def shares(sums: Sums) -> Estimates:
    """The weighted mean score. Cells with no finished case are left out."""
    return padded_estimates(sums, PADDING * parts(leverage(sums)))


def differences(sums: Sums, arms_agree: ArrayLike = False) -> Estimates:
    """Arm a minus arm b, from cases scored `(1 + a - b) / 2`.

    `arms_agree` marks the cells that by construction hold only cases on which these very two arms agree.
    """
    agreeing = np.asarray(arms_agree, dtype=bool)
    padding = PADDING_OF_DISAGREEMENTS if agreeing.any() else PADDING
    half = padded_estimates(sums, padding * parts(np.where(agreeing, 0.0, leverage(sums))))
    return Estimates(2 * half.estimate - 1, 2 * half.se, 2 * half.low - 1, 2 * half.high - 1)


def padded_estimates(sums: Sums, padding: Array) -> Estimates:
    mean, variance = moments(sums)
    low = np.minimum(mean, limit(sums, padding, score=0))
    high = np.maximum(mean, limit(sums, padding, score=1))
    return Estimates(mean, np.sqrt(variance), low, high)


def limit(sums: Sums, padding: Array, *, score: int) -> Array:
    """The limit on the side of `score`, after adding to each cell a fraction of a case that has that score."""
    padded = replace(
        sums,
        finished=sums.finished + padding,
        counted=sums.counted + padding,
        score=sums.score + score * padding,
        squares=sums.squares + score * padding,
    )
    mean, variance = moments(padded)
    size = ratio(mean * (1 - mean), variance) - 1
    quantile = np.where(size > 0, betaincinv(size * mean, size * (1 - mean), 1 - TAIL if score else TAIL), score)
    return np.where((variance < NO_VARIANCE) | (mean <= 0) | (mean >= 1), mean, quantile)


def moments(sums: Sums) -> tuple[Array, Array]:
    """The ratio estimate and its linearised variance."""
    weights = ratio(sums.population, sums.finished)
    domain = (weights * sums.counted).sum(axis=-1)
    mean = ratio((weights * sums.score).sum(axis=-1), domain, undefined=np.nan)
    centre = mean[..., np.newaxis]
    residuals = sums.score - centre * sums.counted
    squared_residuals = sums.squares - 2 * centre * sums.score + centre**2 * sums.counted
    scatter = np.maximum(squared_residuals - ratio(residuals**2, sums.finished), 0)
    spread = np.where(sums.finished < 2, LARGEST_SPREAD, ratio(scatter, sums.finished - 1))
    return mean, ratio((leverage(sums) * spread).sum(axis=-1), domain**2, undefined=np.nan)


def leverage(sums: Sums) -> Array:
    """How much each cell's spread adds to the variance: nothing if the cell is empty or taken whole."""
    return ratio(sums.population * np.maximum(sums.population - sums.finished, 0), sums.finished)


def parts(values: Array) -> Array:
    return ratio(values, values.sum(axis=-1, keepdims=True))


def ratio(top: Array, bottom: Array, undefined: float = 0.0) -> Array:
    return np.where(bottom > 0, top / np.where(bottom > 0, bottom, 1), undefined)
