"""The outcome and its conditions in plain words."""

from collections.abc import Callable, Mapping
from typing import Any

from evaluation.figures import points, points_range, share
from evaluation.rules import TOLERANCE, Condition, Outcome
from studies.formatting import counted

Report = Mapping[str, Any]

MOST_PLACES = 6
# For each condition, how its value reads to a number of places, and the places that usually suffice.
READINGS: dict[str, tuple[Callable[[float, int], str], int]] = {
    "margin": (lambda value, places: f"{points(value, places)} points", 1),
    "recall": (lambda value, places: f"{points(value, places)} points", 1),
    "lift": (lambda value, places: f"{points(value, places)}%", 1),
    "interval": (lambda value, places: f"from {points(value, places)} points", 1),
    "tokens": (lambda value, places: f"{value:,.{places}f} times", 2),
    "false_positives": (lambda value, places: f"{value:,.{places}f} times", 2),
}


def reading(condition: Condition) -> str:
    """The value, with enough places that a near miss does not look like the threshold itself."""
    if condition.value is None:
        if condition.holds is None:
            return "tokens not reported" if condition.name == "tokens" else "no gold case bears on it"
        return "the baseline's is 0"
    read, places = READINGS[condition.name]
    if abs(condition.value - condition.threshold) > TOLERANCE:
        while places < MOST_PLACES and read(condition.value, places) == read(condition.threshold, places):
            places += 1
    return read(condition.value, places)


def lead_of(report: Report) -> Mapping[str, Any]:
    """The difference in the metric that the rule is about."""
    return report["recall_difference" if report["comparison"]["metric"] == "recall" else "difference"]


def headline(report: Report) -> str:
    candidate, baseline, metric = (report["comparison"][key] for key in ("candidate", "baseline", "metric"))
    conditions = report["conditions"]
    if report["empty_cells"]:
        return (
            f"This cannot be decided: no case was finished in {counted(len(report['empty_cells']), 'cell')}, "
            f"so the gold set covers only {share(report['covered_share'])} of the archive."
        )
    if report["outcome"] == Outcome.UNDECIDED:
        lacking = next(condition for condition in conditions if condition["holds"] is None)
        cause = "both arms' token counts" if lacking["name"] == "tokens" else "gold cases of a class that has none"
        return f"This cannot be decided: no condition fails, but the rule needs {cause}."
    failed = sum(condition["holds"] is False for condition in conditions)
    verdict = f"it fails {failed} of the rule's {len(conditions)} conditions" if failed else "it meets the whole rule"
    opening = {
        Outcome.KEEP: f"Keep {candidate}: its",
        Outcome.RETIRE: f"Retire {candidate}: its",
        Outcome.INCONCLUSIVE: f"Inconclusive, so no claim is made for {candidate}: its",
    }[report["outcome"]]
    return f"{opening} weighted {metric} {against(report)} that of {baseline}, and {verdict}."


def against(report: Report) -> str:
    lead, first = lead_of(report)["estimate"], report["conditions"][0]
    if lead is None:
        return "cannot be compared with"
    if abs(lead) < TOLERANCE:
        return "equals"
    size = first["reading"] if first["name"] == "margin" else f"{points(lead)} points"
    return f"is {size.lstrip('+−')} {'above' if lead > 0 else 'below'}"


def reservations(report: Report) -> list[str]:
    """What stands next to the outcome. None of it changes the outcome, which holds as signed."""
    comparison, lead, found = report["comparison"], lead_of(report), []
    if report["indistinguishable"]:
        found.append(
            f"These data cannot tell the two arms apart: the 95% interval of the difference in {comparison['metric']} "
            f"runs from {points_range(lead)} points, which includes zero."
        )
    if pivotal := len(report["pivotal_cases"]):
        which = "There is 1 such case" if pivotal == 1 else f"There are {pivotal:,} such cases"
        found.append(f"Changing a single label would reverse this outcome. {which}, listed below.")
    if comparison["withdrawn_at"]:
        found.append(f"This comparison was withdrawn: “{comparison['withdrawal_reason']}”")
    found.extend(about_versions(report))
    if report["simulated"]:
        found.append("This report rests on simulated data. It says nothing about any real system.")
    return found


def about_versions(report: Report) -> list[str]:
    version, first, newest = report["gold_version"], report["versions"][0], report["versions"][-1]
    found = []
    if version > 1:
        found.append(
            f"The gold set was changed after results were visible. This is version {version}; "
            f"on version 1 the outcome is “{first['outcome']}”."
        )
    if version < newest["version"]:
        found.append(
            f"The gold set has since been amended. This report keeps version {version}; "
            f"on version {newest['version']} the outcome is “{newest['outcome']}”."
        )
    return found
