"""How scores read, on a page and in a terminal."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

UNDEFINED = "undefined"


def share(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:.1%}"


def points(value: float | None, places: int = 1) -> str:
    """A difference between shares, signed."""
    if value is None:
        return UNDEFINED
    digits = f"{abs(value) * 100:.{places}f}"
    return digits if float(digits) == 0 else f"{'+' if value > 0 else '−'}{digits}"


def share_range(figure: Mapping[str, Any]) -> str:
    return " to ".join(map(share, figure["interval"])) if figure["interval"] else UNDEFINED


def points_range(figure: Mapping[str, Any]) -> str:
    return " to ".join(map(points, figure["interval"])) if figure["interval"] else UNDEFINED


def decimals(figure: Mapping[str, Any], places: int) -> str:
    """A figure that is no share, such as a kappa, with its interval."""
    values = (figure["estimate"], *figure["interval"])
    return "{} ({} to {})".format(*(f"{value:z.{places}f}".replace("-", "−") for value in values))


def amount(value: float | None) -> str:
    """Tokens, money or milliseconds: whole when large, and to three digits when small."""
    if value is None:
        return "unknown"
    if value < 0:
        return f"−{amount(-value)}"
    if value >= 100 or value == 0:
        return f"{value:,.0f}"
    return f"{value:.3g}" if value >= 0.0001 else f"{value:.1e}"


def roughly(value: float) -> str:
    """To two digits, for an amount too uncertain for more."""
    return amount(float(f"{value:.2g}"))


def amount_range(figure: Mapping[str, Any]) -> str:
    """A limit is None when the sample is too small to set one."""
    low, high = figure["interval"]
    if low is None:
        return "too few cases for an interval" if high is None else f"{amount(high)} or less"
    return f"{amount(low)} or more" if high is None else f"{amount(low)} to {amount(high)}"


def usage_in_words(usage: Mapping[str, Any]) -> str:
    return f"{amount(usage['mean'])} ({amount_range(usage)})" if usage["interval"] else amount(usage["mean"])


def in_a_row(words: Sequence[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def p_value(value: float) -> str:
    return "below 0.001" if value < 0.001 else f"{value:.3f}"


def moment(when: datetime) -> str:
    """To the second, since the order of a signature and a freeze can matter."""
    return f"{when.day} {when:%B %Y, %H:%M:%S} UTC"
