"""Two arms on the same cases: the first minus the second."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from scipy.special import bdtr

from evaluation.scoring.costs import known_tokens
from evaluation.scoring.gold import Answers, Figure, Gold, GoldCase
from evaluation.scoring.metrics import Score, paired, score
from sampling.estimates import differences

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

    def scores(self, metric: str) -> tuple[Score, Score]:
        return score(metric, self.first, self.gold.positive), score(metric, self.second, self.gold.positive)

    def difference(self, metric: str) -> Figure:
        sums = self.gold.sums(paired(*self.scores(metric)))
        cases = int(sums.counted.sum())
        unweighted = 2 * float(sums.score.sum()) / cases - 1 if cases else None
        return Figure(**vars(differences(sums, self.arms_agree).at()), cases=cases, unweighted=unweighted)

    def discordant(self) -> list[GoldCase]:
        """The cases that exactly one arm got right, in the first repeat."""
        return [case for case in self.gold.decided if is_right(self.first, case) != is_right(self.second, case)]

    def mcnemar(self) -> McNemar:
        cases = self.discordant()
        only_a = sum(is_right(self.first, case) for case in cases)
        only_b = len(cases) - only_a
        return McNemar(only_a, only_b, min(1.0, 2 * float(bdtr(min(only_a, only_b), len(cases), 0.5))))

    @cached_property
    def tokens(self) -> tuple[float | None, float | None]:
        return known_tokens(self.gold, self.first), known_tokens(self.gold, self.second)

    def tokens_per_extra_finding(self) -> float | None:
        """Over the archive, the first arm's extra tokens for each extra positive case that it finds, if any."""
        first, second = self.tokens
        extra = sum(
            self.gold.weights[case.cell] * (is_right(self.first, case) - is_right(self.second, case))
            for case in self.gold.decided
            if case.label == self.gold.positive
        )
        if first is None or second is None or extra < NO_FINDING:
            return None
        return (first - second) * self.gold.covered / extra


def is_right(answers: Answers, case: GoldCase) -> bool:
    return answers[case.id][0].verdict == case.label
