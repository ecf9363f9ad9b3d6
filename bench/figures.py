from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One measurement. Lower is better, and `target` is the most that counts as met."""

    name: str
    value: float
    unit: str
    target: float | None = None
