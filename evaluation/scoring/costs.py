"""What an arm spends on a case. Means are weighted like the scores, so they describe the archive."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from evaluation.scoring.gold import Answers, Gold


@dataclass(frozen=True)
class Usage:
    """One pass over one case, on average. `missing` counts the answers that gave a verdict without this figure."""

    mean: float
    unweighted: float
    missing: int


@dataclass(frozen=True)
class Latency:
    median: float
    p95: float


@dataclass(frozen=True)
class Costs:
    tokens: Usage | None
    money: Usage | None
    calls: Usage | None
    latency_ms: Latency | None

    @property
    def known_tokens(self) -> float | None:
        """Tokens a case, if every answer reported them. A rule is never judged on part of the bill."""
        return self.tokens.mean if self.tokens and not self.tokens.missing else None


def measure_costs(gold: Gold, answers: Answers) -> Costs:
    return Costs(*(usage(gold, answers, field) for field in ("tokens", "cost", "calls")), latency(gold, answers))


def usage(gold: Gold, answers: Answers, field: str) -> Usage | None:
    values, weights, missing = reported(gold, answers, field)
    return Usage(fmean(values, weights), fmean(values), missing) if values else None


def latency(gold: Gold, answers: Answers) -> Latency | None:
    values, weights, _ = reported(gold, answers, "latency_ms")
    if not values:
        return None
    return Latency(*np.quantile(values, [0.5, 0.95], weights=weights, method="inverted_cdf").tolist())


def reported(gold: Gold, answers: Answers, field: str) -> tuple[list[float], list[float], int]:
    values, weights, missing = [], [], 0
    for case in gold.finished:
        for answer in answers.get(case.id, ()):
            if (value := getattr(answer, field)) is not None:
                values.append(value)
                weights.append(gold.weights[case.cell] / len(answers[case.id]))
            elif answer.verdict:
                missing += 1
    return values, weights, missing
