"""Agreement between raters, unweighted. Pure functions."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
NO_SHARED_ITEM = "no case was labelled twice"
ONE_CLASS = "every answer was the same class, so chance alone would give full agreement"

Item = Mapping[str, str]  # rater -> label
Table = list[list[int]]
Interval = tuple[float, float]


@dataclass(frozen=True)
class Coefficient:
    value: float | None
    undefined_because: str = ""
    interval: Interval | None = None


@dataclass(frozen=True)
class Pair:
    """Two raters on the items that both rated. The table's rows are the first rater's labels."""

    first: str
    second: str
    table: Table
    items: int
    agreement: Coefficient
    kappa: Coefficient


@dataclass(frozen=True)
class Agreement:
    labels: list[str]
    shared_items: int
    raw: Coefficient
    # The first two raters in name order come first, even with nothing in common; then every pair with a shared item.
    pairs: list[Pair]
    complete_items: int
    fleiss: Coefficient
    alpha: Coefficient
    ac1: Coefficient


def measure_agreement(items: Sequence[Item], labels: Sequence[str]) -> Agreement:
    raters = sorted({rater for item in items for rater in item})
    tallies = [Counter(item.values()) for item in items]
    shared = [tally for tally in tallies if tally.total() >= 2]
    complete = [tally for tally in shared if tally.total() == len(raters)]
    return Agreement(
        labels=list(labels),
        shared_items=len(shared),
        raw=share_with_interval(sum(map(pairwise_agreement, shared)), len(shared)),
        pairs=pairs_of(items, raters, labels),
        complete_items=len(complete),
        fleiss=fleiss_kappa(complete),
        alpha=krippendorff_alpha(shared),
        ac1=gwet_ac1(tallies, shared, len(labels)),
    )


def pairs_of(items: Sequence[Item], raters: Sequence[str], labels: Sequence[str]) -> list[Pair]:
    crossed: dict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    if len(raters) >= 2:
        crossed[raters[0], raters[1]] = Counter()
    for item in items:
        for first, second in itertools.combinations(sorted(item), 2):
            crossed[first, second][item[first], item[second]] += 1
    pairs = []
    for (first, second), counts in sorted(crossed.items()):
        table = [[counts[row, column] for column in labels] for row in labels]
        agreed = share_with_interval(sum(counts[label, label] for label in labels), counts.total())
        pairs.append(Pair(first, second, table, counts.total(), agreed, cohen_kappa(table)))
    return pairs


def share_with_interval(hits: float, items: int) -> Coefficient:
    return (
        Coefficient(hits / items, interval=wilson(hits / items, items)) if items else Coefficient(None, NO_SHARED_ITEM)
    )


def wilson(share: float, items: int) -> Interval:
    """It stays open when the raters always agree."""
    hits, padded = share * items, items + Z**2
    middle, reach = (hits + Z**2 / 2) / padded, Z * math.sqrt(hits * (1 - share) + Z**2 / 4) / padded
    return max(0.0, middle - reach), min(1.0, middle + reach)


def beyond_chance(observed: float, chance: float, items: int) -> Coefficient:
    """The interval is that of the observed agreement, put through the same formula."""
    if math.isclose(chance, 1):
        return Coefficient(None, ONE_CLASS)
    # Half an item each way, Wilson's continuity correction, makes up for taking chance as known.
    limits = wilson(max(0.0, observed - 0.5 / items), items)[0], wilson(min(1.0, observed + 0.5 / items), items)[1]
    value, low, high = ((share - chance) / (1 - chance) for share in (observed, *limits))
    return Coefficient(value, interval=(max(-1.0, low), high))


class Shares:
    """A cross-table as shares of its total, with its margins."""

    def __init__(self, table: Sequence[Sequence[float]]) -> None:
        self.total = sum(map(sum, table))
        self.cells = [[count / self.total for count in row] for row in table]
        self.rows = [sum(row) for row in self.cells]
        self.columns = [sum(column) for column in zip(*self.cells, strict=True)]
        self.observed = sum(row[index] for index, row in enumerate(self.cells))
        self.chance = sum(row * column for row, column in zip(self.rows, self.columns, strict=True))


def cohen_kappa(table: Table) -> Coefficient:
    if not any(map(any, table)):
        return Coefficient(None, NO_SHARED_ITEM)
    shares = Shares(table)
    kappa = beyond_chance(shares.observed, shares.chance, sum(map(sum, table)))
    if kappa.value is None:
        return kappa
    low, high = adjusted_wald(table)
    return Coefficient(kappa.value, interval=(min(low, kappa.value), max(high, kappa.value)))


def adjusted_wald(table: Table) -> Interval:
    """Wald's interval after adding two agreements and two disagreements; without them it collapses on few items."""
    size = len(table)
    on, off = 2 / size, 2 / (size * (size - 1))
    shares = Shares([[count + (on if i == j else off) for j, count in enumerate(row)] for i, row in enumerate(table)])
    kappa = (shares.observed - shares.chance) / (1 - shares.chance)
    terms = [
        (shares.cells[i][j], (i == j) - (1 - kappa) * (shares.columns[i] + shares.rows[j]))
        for i, j in itertools.product(range(size), repeat=2)
    ]
    spread = sum(share * term**2 for share, term in terms) - sum(share * term for share, term in terms) ** 2
    reach = Z * math.sqrt(spread / shares.total) / (1 - shares.chance)
    return max(-1.0, kappa - reach), min(1.0, kappa + reach)


def pairwise_agreement(tally: Counter[str]) -> float:
    return sum(count * (count - 1) for count in tally.values()) / (tally.total() * (tally.total() - 1))


def mean_agreement(tallies: Sequence[Counter[str]]) -> float:
    return sum(map(pairwise_agreement, tallies)) / len(tallies)


def mean_shares(tallies: Sequence[Counter[str]]) -> list[float]:
    shares: dict[str, float] = defaultdict(float)
    for tally in tallies:
        for label, count in tally.items():
            shares[label] += count / tally.total() / len(tallies)
    return list(shares.values())


def fleiss_kappa(complete: Sequence[Counter[str]]) -> Coefficient:
    if not complete:
        return Coefficient(None, "no case was labelled by every rater")
    return beyond_chance(mean_agreement(complete), sum(share**2 for share in mean_shares(complete)), len(complete))


def krippendorff_alpha(shared: Sequence[Counter[str]]) -> Coefficient:
    if not shared:
        return Coefficient(None, NO_SHARED_ITEM)
    pooled: Counter[str] = Counter()
    for tally in shared:
        pooled.update(tally)
    observed = sum(tally.total() * pairwise_agreement(tally) for tally in shared) / pooled.total()
    return beyond_chance(observed, pairwise_agreement(pooled), len(shared))


def gwet_ac1(tallies: Sequence[Counter[str]], shared: Sequence[Counter[str]], classes: int) -> Coefficient:
    if not shared:
        return Coefficient(None, NO_SHARED_ITEM)
    if classes < 2:
        return Coefficient(None, "only one class is known")
    chance = sum(share * (1 - share) for share in mean_shares([tally for tally in tallies if tally])) / (classes - 1)
    return beyond_chance(mean_agreement(shared), chance, len(shared))
