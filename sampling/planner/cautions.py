"""A warning that the planner and the draw share. It is kept apart, so that the draw imports no numpy."""

from collections.abc import Sequence
from statistics import median
from typing import Any, TypeVar

TWOFOLD = 2
SIZES_SURVEYED = 500

Rows = TypeVar("Rows", bound=Any)


def surveyed(rows: Rows) -> Rows:
    """Enough rows, evenly spread, for a median. Finding every document of a large archive would take long."""
    return rows[:: max(1, len(rows) // SIZES_SURVEYED)]


def size_caution(sampled_sizes: Sequence[float], archive_sizes: Sequence[float]) -> str | None:
    """Say so if the sample's median document is at least twice, or at most half, the size of the archive's.

    A size of 0 is that of a missing document, and does not count.
    """
    if not (any(sampled_sizes) and any(archive_sizes)):
        return None
    ours, theirs = median(filter(None, sampled_sizes)), median(filter(None, archive_sizes))
    if max(ours, theirs) < TWOFOLD * min(ours, theirs):
        return None
    return (
        f"The sampled documents are much {'longer' if ours > theirs else 'shorter'} than the archive's: their median "
        f"size is {ours / 1000:,.1f} kB against {theirs / 1000:,.1f} kB. The experts' hours and the arms' costs will "
        "not be typical. A proportional sample follows the archive more closely."
    )
