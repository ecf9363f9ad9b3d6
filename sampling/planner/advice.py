"""A forecast in plain words: what it assumes, what to choose and at what price, and what to beware of."""

from collections.abc import Callable
from dataclasses import dataclass

from sampling.planner.cautions import size_caution
from sampling.planner.forecast import Forecast, Option
from sampling.spelling import quoted

WORTH_DETECTING = 0.05
# Another allocation must narrow the interval to this share of equal's before it is worth its price.
CLEAR_GAIN = 0.9
SIZES_SURVEYED = 1000


@dataclass(frozen=True)
class Advice:
    recommended: str
    recommendation: str
    warnings: list[str]
    assumptions: list[str]


def advise(forecast: Forecast, size_of: Callable[[int], int]) -> Advice:
    """`size_of` gives the size of the document in a row of the summary, or 0 if that is not known."""
    best = best_option(forecast)
    return Advice(best.allocation, recommendation(forecast, best), warnings(forecast, size_of), assumptions(forecast))


def points(share: float) -> str:
    number = f"{share * 100:.1f}".removesuffix(".0")
    return f"{number} point{'' if number == '1' else 's'}"


def detects_enough(option: Option) -> bool:
    return option.detectable is not None and option.detectable <= WORTH_DETECTING + 1e-9


def best_option(forecast: Forecast) -> Option:
    equal, proportional, disagreement = forecast.options.values()
    if detects_enough(equal):
        return equal
    others = [proportional, disagreement] if disagreement.available and forecast.strata.disagreement else [proportional]
    best = min(others, key=lambda option: option.widths.difference)
    return best if best.widths.difference < CLEAR_GAIN * equal.widths.difference else equal


def recommendation(forecast: Forecast, best: Option) -> str:
    equal, proportional, disagreement = forecast.options.values()
    if best is equal:
        why = "It can already detect five points" if detects_enough(equal) else "No other on offer is clearly tighter"
        sentences = [
            f"Choose equal. {why}, and it looks at every cell alike.",
            f"It takes {equal.labels:,} labels, or {equal.hours:,.1f} hours.",
        ]
    else:
        needed = forecast.equal_labels_for(best.widths.difference)
        sentences = [
            f"Choose {best.allocation}. With {best.labels:,} labels, the interval for the difference between two arms "
            f"is {points(best.widths.difference)} wide. An equal sample needs about {needed:,} labels for that, or "
            f"{forecast.hours(needed):,.1f} hours instead of {best.hours:,.1f}.",
            price(best, proportional),
        ]
    if not disagreement.available and disagreement.widths.difference < CLEAR_GAIN * best.widths.difference:
        sentences.append(
            "If you can run both arms on the whole archive first, a disagreement sample would narrow the interval for "
            f"their difference to {points(disagreement.widths.difference)}."
        )
    return " ".join(sentences)


def price(best: Option, proportional: Option) -> str:
    if best is proportional:
        fewest = min(cell.quota for cell in best.cells)
        return (
            f"The price: the smallest cells get only {fewest:,} of the cases, so you learn little about each of them."
        )
    return (
        "The price: that precision holds only for these two arms, an area of the archive may get no case at all, and "
        f"the interval for one arm's accuracy is {points(best.widths.accuracy)} wide, against "
        f"{points(proportional.widths.accuracy)} for a proportional sample."
    )


def warnings(forecast: Forecast, size_of: Callable[[int], int]) -> list[str]:
    chosen, found = forecast.chosen, []
    if not forecast.strata.disagreement:
        found.append("The two arms agree on every decision, so no labels can tell them apart.")
    elif not detects_enough(chosen):
        reach = (
            f"The smallest that it would detect four times in five is {points(chosen.detectable)}."
            if chosen.detectable
            else f"Arms that disagree on {forecast.strata.disagreement:.1%} of cases differ by at most "
            f"{points(forecast.strata.disagreement)}, and it would too often miss even that."
        )
        found.append(f"This design cannot detect a five-point difference between two arms. {reach}")
    surveyed = forecast.rows[:: max(1, len(forecast.rows) // SIZES_SURVEYED)]
    sampled, archive = ([int(size) for size in map(size_of, rows) if size] for rows in (forecast.drawn, surveyed))
    if caution := size_caution(sampled, archive):
        found.append(caution)
    return found


def assumptions(forecast: Forecast) -> list[str]:
    assumed, summary = forecast.assumed, forecast.summary
    flags = "as in the archive" if summary.verdict else f"to {assumed.flagged * 100:g}% of cases"
    disputes = (
        f"The two arms disagree where their verdicts really do, on {forecast.strata.disagreement:.1%} of cases"
        if summary.has_second_arm
        else f"Two arms disagree on {assumed.disagreement * 100:g}% of cases"
    )
    return [
        f"An arm is right on {assumed.accuracy * 100:g}% of cases, alike in every stratum.",
        f"Recall is that of {quoted(forecast.positive) if forecast.positive else 'the positive class'}, "
        f"which the arm gives {flags}.",
        f"{disputes}, and each is right on half of those.",
        f"A label takes {assumed.minutes:g} minutes, every case gets one, and none is ruled ambiguous.",
    ]
