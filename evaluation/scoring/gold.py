"""What the arithmetic works on: a sample's cases with their gold labels, and an arm's answers to them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.answers import Answer
from sampling.estimates import Estimate, Sums, shares

AMBIGUOUS = "ambiguous"

# By case id, one answer for each repeat.
Answers = Mapping[str, Sequence[Answer]]


class GoldCase(NamedTuple):
    id: str
    label: str  # a class, "ambiguous", or empty when nobody labelled it
    cell: str


@dataclass(frozen=True)
class Figure(Estimate):
    """An estimate with the number of cases behind it, and their plain mean."""

    cases: int = 0
    unweighted: float | None = None


@dataclass(frozen=True)
class Gold:
    cases: Sequence[GoldCase]
    cell_sizes: Mapping[str, int]
    classes: Sequence[str]
    positive: str

    @cached_property
    def finished(self) -> list[GoldCase]:
        return [case for case in self.cases if case.label]

    @cached_property
    def decided(self) -> list[GoldCase]:
        return [case for case in self.finished if case.label != AMBIGUOUS]

    @cached_property
    def weights(self) -> dict[str, float]:
        """By cell, the archive cases that one finished case stands for. A cell with none has no weight."""
        finished = Counter(case.cell for case in self.finished)
        return {cell: self.cell_sizes[cell] / count for cell, count in finished.items()}

    @cached_property
    def cell_index(self) -> dict[str, int]:
        return {cell: index for index, cell in enumerate(self.cell_sizes)}

    @property
    def empty_cells(self) -> list[str]:
        return [cell for cell in self.cell_sizes if cell not in self.weights]

    @property
    def covered(self) -> int:
        """The archive cases in cells that have a finished case."""
        return sum(self.cell_sizes[cell] for cell in self.weights)

    @property
    def covered_share(self) -> float:
        return self.covered / sum(self.cell_sizes.values())

    @property
    def ambiguous_share(self) -> Figure:
        return figure_of(self.sums_of([case.label == AMBIGUOUS for case in self.finished]))

    @cached_property
    def cells_of_finished(self) -> NDArray:
        return np.array([self.cell_index[case.cell] for case in self.finished], dtype=int)

    def sums_of(self, scores: Sequence[float | None]) -> Sums:
        """From a score for each finished case. One that scores None counts only towards its cell's weight."""
        return Sums.of_scores(list(self.cell_sizes.values()), self.cells_of_finished, np.array(scores, dtype=float))

    def sums(self, score: Callable[[GoldCase], float | None]) -> Sums:
        return self.sums_of([None if case.label == AMBIGUOUS else score(case) for case in self.finished])

    def figure(self, score: Callable[[GoldCase], float | None]) -> Figure:
        return figure_of(self.sums(score))


def figure_of(sums: Sums) -> Figure:
    cases = int(sums.counted.sum())
    return Figure(**vars(shares(sums).at()), cases=cases, unweighted=float(sums.score.sum()) / cases if cases else None)
