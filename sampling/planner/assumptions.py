from dataclasses import dataclass

MAX_MINUTES = 1440


@dataclass(frozen=True)
class Assumptions:
    """What the planner takes on trust, since no case has been labelled yet."""

    accuracy: float = 0.85
    disagreement: float = 0.1
    """Used only without a second arm's verdicts."""
    flagged: float = 0.25
    """The share given the positive class. Used only without the archive's verdicts."""
    minutes: float = 8
