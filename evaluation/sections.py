"""How code above this package, such as the arm runner, adds its own measures to an arm's part of a report."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evaluation.models import Arm
    from evaluation.scoring.gold import Gold


@dataclass(frozen=True)
class Section:
    """Both functions return None for an arm that the section knows nothing about."""

    name: str  # its key in the arm's JSON
    template: str  # rendered with `measures`, `arm_name`, `study_name` and `linked`
    measure: Callable[[Arm, Gold], dict[str, Any] | None]
    transcript_url: Callable[[Arm], Callable[[str], str] | None]


SECTIONS: dict[str, Section] = {}


def register(section: Section) -> None:
    SECTIONS[section.name] = section
