"""A warning that the planner and the draw share. It is kept apart, so that the draw imports no numpy."""

from collections.abc import Sequence
from statistics import median

TWOFOLD = 2


def size_caution(sampled_sizes: Sequence[float], archive_sizes: Sequence[float]) -> str | None:
    """Say so if the sample's median document is at least twice, or at most half, the size of the archive's."""
    if not (sampled_sizes and archive_sizes):
        return None
    ours, theirs = median(sampled_sizes), median(archive_sizes)
    if not min(ours, theirs) or max(ours, theirs) < TWOFOLD * min(ours, theirs):
        return None
    return (
        f"The sampled documents are much {'longer' if ours > theirs else 'shorter'} than the archive's: their median "
        f"size is {ours / 1000:,.1f} kB against {theirs / 1000:,.1f} kB. The experts' hours and the arms' costs will "
        "not be typical. A proportional sample follows the archive more closely."
    )
