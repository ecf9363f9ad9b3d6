"""How many independent readers a council is worth."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import sqrt
from statistics import fmean


def effective_seats(seats: int, rho: float) -> float:
    """A negative correlation counts as none: a council is never worth more readers than it has."""
    return seats / (1 + (seats - 1) * max(rho, 0))


def coverage(catch: float, seats: float) -> float:
    """The chance that at least one of so many independent seats catches a positive case."""
    return 1 - (1 - catch) ** seats


def error_correlation(cases: Sequence[tuple[float, Mapping[str, bool]]]) -> float | None:
    """The mean over pairs of seats of the weighted correlation of their errors.

    Each case is its weight and, for each seat that answered, whether it was wrong. A seat that is always right or
    always wrong has no correlation, so its pairs are left out.
    """
    seats = sorted({seat for _, wrong in cases for seat in wrong})
    pairs = (
        _phi([(weight, wrong[a], wrong[b]) for weight, wrong in cases if a in wrong and b in wrong])
        for a, b in combinations(seats, 2)
    )
    defined = [phi for phi in pairs if phi is not None]
    return fmean(defined) if defined else None


def _phi(rows: Sequence[tuple[float, bool, bool]]) -> float | None:
    table = [[0.0, 0.0], [0.0, 0.0]]
    for weight, first, second in rows:
        table[first][second] += weight
    (a, b), (c, d) = table
    spread = (a + b) * (c + d) * (a + c) * (b + d)
    return (a * d - b * c) / sqrt(spread) if spread else None
