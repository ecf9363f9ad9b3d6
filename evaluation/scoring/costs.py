"""What an arm spends on a case. The figures are weighted like the scores, so they describe the archive."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np

from evaluation.scoring.gold import Answers, Gold
from sampling.estimates import Estimates, Sums, shares

TOLERANCE = 1e-9


@dataclass(frozen=True)
class Usage:
    """One pass over one case, on average. `missing` counts the answers that gave a verdict without this figure."""

    mean: float
    interval: tuple[float, float] | None  # None when every case took the same
    unweighted: float
    missing: int

    @property
    def limits(self) -> tuple[float, float]:
        return self.interval or (self.mean, self.mean)


@dataclass(frozen=True)
class Bounded:
    """A figure with its interval. A limit is None when the sample is too small to set it."""

    estimate: float
    interval: tuple[float | None, float | None]


@dataclass(frozen=True)
class Latency:
    median: Bounded
    p95: Bounded


@dataclass(frozen=True)
class Costs:
    tokens: Usage | None
    money: Usage | None
    calls: Usage | None
    latency_ms: Latency | None


def measure_costs(gold: Gold, answers: Answers) -> Costs:
    tokens, money, calls = (usage(gold, answers, field) for field in ("tokens", "cost", "calls"))
    return Costs(tokens, money, calls, latency(gold, answers))


def known_tokens(gold: Gold, answers: Answers) -> Usage | None:
    """Tokens a case, if every answer reported them. A rule is never judged on part of the bill."""
    tokens = usage(gold, answers, "tokens")
    return tokens if tokens and not tokens.missing else None


def usage(gold: Gold, answers: Answers, field: str) -> Usage | None:
    """The estimator takes scores from 0 to 1, so the cheapest case stands for 0 and the dearest for 1."""
    sheet = gold.sheet(answers)
    values = sheet.stated(field)
    if (unknown := np.isnan(values)).all():
        return None
    means, missing = sheet.mean(values), int(np.count_nonzero(unknown & ~sheet.failed))
    known = means[~np.isnan(means)]
    least, span = float(known.min()), float(np.ptp(known))
    if not span:
        return Usage(least, None, least, missing)
    scaled = shares(gold.sums_of((means - least) / span))
    mean, low, high = (least + span * float(value) for value in (scaled.estimate, scaled.low, scaled.high))
    return Usage(mean, (low, high), fmean(known.tolist()), missing)


def latency(gold: Gold, answers: Answers) -> Latency | None:
    """A quantile's limits are the times at which the interval of the share answered by then reaches the quantile."""
    sheet = gold.sheet(answers)
    values = sheet.stated("latency_ms")
    if not (known := ~np.isnan(values)).any():
        return None
    times, cases, timed = values[known], sheet.case[known], sheet.total(known)
    cells, masses = gold.cells_of_finished[cases], 1 / timed[cases]
    steps = [-np.inf, *np.unique(times).tolist()]
    real = gold.sums_of(np.where(timed > 0, 1, np.nan))

    @cache
    def answered_by(time: float) -> Estimates:
        quick = np.bincount(cells, masses * (times <= time), minlength=len(real.counted)).astype(float)
        return shares(Sums(real.population, real.finished, real.counted, quick, quick))

    def first(share: float, bound: str) -> float | None:
        place = bisect_left(steps, share - TOLERANCE, key=lambda time: float(getattr(answered_by(time), bound)))
        return steps[place] if 0 < place < len(steps) else None

    def quantile(share: float) -> Bounded:
        return Bounded(first(share, "estimate") or 0, (first(share, "high"), first(share, "low")))

    return Latency(quantile(0.5), quantile(0.95))
