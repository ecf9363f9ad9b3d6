"""The limits on a run. They cover all of its calls, including those made before it was resumed."""

from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.arms.costs import Usage


@dataclass(frozen=True)
class Spent:
    """What the stored calls used, and what had been predicted for them. Unknown usage counts as its prediction."""

    tokens: int = 0
    predicted_tokens: int = 0
    cost: float | None = 0
    predicted_cost: float = 0


@dataclass(frozen=True)
class Budget:
    max_tokens: int | None = None
    max_cost: float | None = None

    @property
    def limited(self) -> bool:
        return self.max_tokens is not None or self.max_cost is not None

    def objection(self, spent: Spent, coming: Sequence[Usage]) -> str:
        """Why the coming calls may not be made, or nothing if they may."""
        tokens = _projected(spent.tokens, spent.predicted_tokens, sum(call.total_tokens for call in coming))
        if self.max_tokens is not None and tokens > self.max_tokens:
            return f"Stopped, because the next call could pass --max-tokens {self.max_tokens}."
        if self.max_cost is None:
            return ""
        if spent.cost is None:
            return "Stopped, because a call's cost is unknown and so --max-cost cannot be kept."
        if any(call.cost is None for call in coming):
            # A pipeline names its own cost, so the calls so far are the only guide.
            cost = spent.cost * (1 + sum(call.total_tokens for call in coming) / (spent.predicted_tokens or 1))
        else:
            cost = _projected(spent.cost, spent.predicted_cost, sum(call.cost or 0 for call in coming))
        return (
            f"Stopped, because the next call could pass --max-cost {self.max_cost:g}." if cost > self.max_cost else ""
        )


def _projected(used: float, predicted: float, coming: float) -> float:
    """If calls have been using more than predicted, the coming ones are expected to do the same."""
    return used + coming * (max(1, used / predicted) if predicted else 1)
