"""What the arithmetic works on: a sample's cases with their gold labels, and an arm's answers to them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluation.answers import Answer
from evaluation.scoring.metrics import METRICS
from evaluation.scoring.sheets import Sheet
from sampling.estimates import Array, Estimate, Sums, shares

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
    # By the identity of an arm's answers, which are held too, so that no others can take that identity.
    sheets: dict[int, tuple[Answers, Sheet]] = field(default_factory=dict, init=False, repr=False, compare=False)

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
        return self.figure_of([case.label == AMBIGUOUS for case in self.finished])

    @cached_property
    def cells_of_finished(self) -> NDArray:
        return np.array([self.cell_index[case.cell] for case in self.finished], dtype=int)

    @cached_property
    def weights_of_finished(self) -> Array:
        return np.array([self.weights.get(cell, 0) for cell in self.cell_sizes], dtype=float)[self.cells_of_finished]

    def sheet(self, answers: Answers) -> Sheet:
        """An arm's answers to the finished cases, laid out once however many measures use them."""
        if id(answers) not in self.sheets:
            self.sheets[id(answers)] = answers, sheet_of(self.finished, answers)
        return self.sheets[id(answers)][1]

    def scores(self, metric: str, answers: Answers) -> Array:
        return METRICS[metric](self.sheet(answers), self.positive)

    def sums_of(self, scores: ArrayLike) -> Sums:
        """From a score for each finished case. One that scores NaN counts only towards its cell's weight."""
        return Sums.of_scores(list(self.cell_sizes.values()), self.cells_of_finished, np.asarray(scores, dtype=float))

    def figure_of(self, scores: ArrayLike) -> Figure:
        return figure_from(self.sums_of(scores))

    def sums(self, score: Callable[[GoldCase], float | None]) -> Sums:
        """From a function that scores one decided case, and gives None for a case that does not concern it."""
        scores = [None if case.label == AMBIGUOUS else score(case) for case in self.finished]
        return self.sums_of(np.array(scores, dtype=float))

    def figure(self, score: Callable[[GoldCase], float | None]) -> Figure:
        return figure_from(self.sums(score))


def sheet_of(cases: Sequence[GoldCase], answers: Answers) -> Sheet:
    """A case that the arm lacks is a failure."""
    labels, failure = np.array([case.label for case in cases], dtype=object), [Answer()]
    return Sheet(labels, labels != AMBIGUOUS, [answers.get(case.id, failure) for case in cases])


def figure_from(sums: Sums) -> Figure:
    cases = int(sums.counted.sum())
    return Figure(**vars(shares(sums).at()), cases=cases, unweighted=float(sums.score.sum()) / cases if cases else None)
