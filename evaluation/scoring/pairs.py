"""Two arms on the same cases: the first minus the second."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import bdtr

from evaluation.scoring.costs import Bounded, Usage, known_tokens
from evaluation.scoring.gold import Answers, Figure, Gold, GoldCase
from evaluation.scoring.metrics import paired
from sampling.estimates import Array, differences

NO_FINDING = 1e-9


@dataclass(frozen=True)
class McNemar:
    only_a: int
    only_b: int
    p: float


@dataclass(frozen=True)
class Pair:
    gold: Gold
    first: Answers
    second: Answers
    # The cells that hold only cases on which the arms agree, when the sample was drawn with these very two.
    agreeing_cells: Collection[str] = ()

    @property
    def arms_agree(self) -> list[bool]:
        return [cell in self.agreeing_cells for cell in self.gold.cell_sizes]

    def difference(self, metric: str) -> Figure:
        sums = self.gold.sums_of(paired(self.gold.scores(metric, self.first), self.gold.scores(metric, self.second)))
        cases = int(sums.counted.sum())
        unweighted = 2 * float(sums.score.sum()) / cases - 1 if cases else None
        return Figure(**vars(differences(sums, self.arms_agree).at()), cases=cases, unweighted=unweighted)

    @cached_property
    def leads(self) -> Array:
        """For each finished case, in the first repeat: 1 if only the first arm is right, -1 if only the second."""
        a, b = self.gold.sheet(self.first), self.gold.sheet(self.second)
        return np.where(a.decided, a.first(a.right).astype(float) - b.first(b.right), 0)

    def discordant(self) -> list[GoldCase]:
        """The cases that exactly one arm got right, in the first repeat."""
        return [self.gold.finished[index] for index in np.flatnonzero(self.leads).tolist()]

    def mcnemar(self) -> McNemar:
        only_a, only_b = int((self.leads > 0).sum()), int((self.leads < 0).sum())
        return McNemar(only_a, only_b, min(1.0, 2 * float(bdtr(min(only_a, only_b), only_a + only_b, 0.5))))

    @cached_property
    def usage(self) -> tuple[Usage | None, Usage | None]:
        return known_tokens(self.gold, self.first), known_tokens(self.gold, self.second)

    @property
    def tokens(self) -> tuple[float | None, float | None]:
        first, second = self.usage
        return first.mean if first else None, second.mean if second else None

    def tokens_per_extra_finding(self) -> Bounded | None:
        """Over the archive, the first arm's extra tokens for each extra positive case that it finds, if any."""
        first, second = self.usage
        positive = self.gold.sheet(self.first).labels == self.gold.positive
        found = differences(self.gold.sums_of((1 + self.leads * positive) / 2), self.arms_agree).at()
        if not (first and second and found.estimate and found.interval) or found.estimate < NO_FINDING:
            return None
        fewest, most = found.interval
        least, dearest = first.limits[0] - second.limits[1], first.limits[1] - second.limits[0]
        # Where the gain may be nothing, any saving or spending may be spread over ever fewer findings.
        low = least / most if least >= 0 else least / fewest if fewest > 0 else None
        high = dearest / most if dearest <= 0 else dearest / fewest if fewest > 0 else None
        return Bounded((first.mean - second.mean) / found.estimate, (low, high))


def is_right(answers: Answers, case: GoldCase) -> bool:
    return answers[case.id][0].verdict == case.label
