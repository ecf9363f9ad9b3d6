"""The outcome and its conditions in plain words."""

from collections.abc import Callable, Mapping
from typing import Any

from evaluation.figures import in_a_row, points, points_range, roughly, share, share_range, usage_in_words
from evaluation.rules import TOLERANCE, Condition, Outcome
from studies.formatting import counted

Report = Mapping[str, Any]

BATCH = 1000
FAILINGS = {
    "margin": "the size of the gain",
    "recall": "recall",
    "lift": "the size of the gain",
    "interval": "certainty",
    "tokens": "tokens",
    "false_positives": "false positives",
}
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


def both(report: Report, measure: str) -> list[Any]:
    """The candidate's and the baseline's, which come first among a report's arms."""
    return list(report[measure].values())[:2]


def needed_lead(report: Report) -> float:
    """The first condition's threshold as a difference. Call it only when that difference is defined."""
    threshold, terms = report["conditions"][0]["threshold"], report["comparison"]
    return threshold * both(report, terms["metric"])[1]["estimate"] if terms["rule"] == "strict" else threshold


def basis(report: Report, condition: str) -> str:
    """The figures behind a condition's value, with their intervals."""
    if condition == "tokens":
        tokens = [costs["tokens"] for costs in both(report, "costs")]
        return " against ".join(map(usage_in_words, tokens)) if all(tokens) else ""
    if condition == "false_positives":
        rates = [rate for rate in both(report, "false_positive_rate") if rate["interval"]]
        return " against ".join(f"{share(rate['estimate'])} ({share_range(rate)})" for rate in rates)
    lead = report["recall_difference"] if condition == "recall" else lead_of(report)
    if not lead["interval"]:
        return ""
    if condition == "lift":
        return f"{points(lead['estimate'])} points ({points_range(lead)})"
    return f"95% interval {points_range(lead)}"


def headline(report: Report) -> str:
    candidate, baseline, metric = (report["comparison"][key] for key in ("candidate", "baseline", "metric"))
    if report["outcome"] == Outcome.UNDECIDED:
        return f"This cannot be decided: {obstacle(report)}."
    opening = {
        Outcome.KEEP: f"Keep {candidate}",
        Outcome.RETIRE: f"Retire {candidate}",
        Outcome.INCONCLUSIVE: f"Inconclusive, so no claim is made for {candidate}",
    }[report["outcome"]]
    ahead = (lead_of(report)["estimate"] or 0) > TOLERANCE
    if failed := [FAILINGS[condition["name"]] for condition in report["conditions"] if condition["holds"] is False]:
        verdict = f"{'but' if ahead else 'and'} it fails the rule on {in_a_row(failed)}"
    else:
        verdict = "and it meets every condition of the rule"
    return f"{opening}: its weighted {metric} {against(report)} that of {baseline}, {verdict}."


def obstacle(report: Report) -> str:
    if report["empty_cells"]:
        return (
            f"no case was finished in {counted(len(report['empty_cells']), 'cell')}, "
            f"so the gold set covers only {share(report['covered_share'])} of the archive"
        )
    if not report["cases"]["decided"]:
        return "every finished case is ambiguous, so there is nothing to score"
    lacking = next(condition["name"] for condition in report["conditions"] if condition["holds"] is None)
    if lacking == "tokens":
        return "no condition fails, but the rule needs both arms' token counts"
    which = "every" if lacking == "false_positives" else "no"
    return f"no condition fails, but one cannot be checked, since {which} gold case is “{report['positive']}”"


def against(report: Report) -> str:
    lead, first = lead_of(report)["estimate"], report["conditions"][0]
    if lead is None:
        return "cannot be compared with"
    if abs(lead) < TOLERANCE:
        return "equals"
    size = first["reading"] if first["name"] == "margin" else f"{points(lead)} points"
    return f"is {size.lstrip('+−')} {'above' if lead > 0 else 'below'}"


def stakes(report: Report) -> str:
    """The difference in decisions and in money, for whoever pays. Empty when no case was scored."""
    lead, terms = report["difference"], report["comparison"]
    if not lead["interval"]:
        return ""
    gain, low, high = (round(value * BATCH) for value in (lead["estimate"], *lead["interval"]))
    span = f"{more_or_fewer(low)} to {more_or_fewer(high)}"
    said = (
        f"In {BATCH:,} decidable cases like the archive's, {terms['candidate']} would get "
        f"{f'about {more_or_fewer(gain)}' if gain else 'about as many'} right {'than' if gain else 'as'} "
        f"{terms['baseline']} (95% interval: {span})."
    )
    for unit, words in (
        ("money", "would cost about {} against {}"),
        ("tokens", "would take about {} tokens against {}"),
    ):
        spent = [costs[unit] for costs in both(report, "costs")]
        if all(spent):
            return f"{said} It {words.format(*(roughly(usage['mean'] * BATCH) for usage in spent))}."
    return said


def more_or_fewer(count: int) -> str:
    return f"{abs(count):,} {'fewer' if count < 0 else 'more'}"


def reservations(report: Report) -> list[str]:
    """What stands next to the outcome. None of it changes the outcome, which holds as signed."""
    terms, found = report["comparison"], about_luck(report)
    if pivotal := len(report["pivotal_cases"]):
        which = "There is 1 such case" if pivotal == 1 else f"There are {pivotal:,} such cases"
        found.append(f"Changing a single label would reverse this outcome. {which}, listed below.")
    if terms["withdrawn_at"]:
        found.append(f"This comparison was withdrawn: “{terms['withdrawal_reason']}”")
    found.extend(about_versions(report))
    found.extend(
        f"The study {other['name']}, on the same archive, applied the same rule with the outcome “{each['outcome']}”."
        for other in report["other_studies"]
        for each in other["outcomes"]
        if each["same_rule"] and each["outcome"] not in (report["outcome"], Outcome.UNDECIDED)
    )
    if report["simulated"]:
        found.append("This report rests on simulated data. It says nothing about any real system.")
    return list(dict.fromkeys(found))


def about_luck(report: Report) -> list[str]:
    lead = lead_of(report)
    runs = (
        f"the 95% interval of the difference in {report['comparison']['metric']} runs from {points_range(lead)} points"
    )
    if report["indistinguishable"]:
        return [f"These data cannot tell the two arms apart: {runs}, which includes zero."]
    if lead["interval"] and lead["interval"][0] + TOLERANCE < needed_lead(report) < lead["interval"][1] - TOLERANCE:
        asked = points(needed_lead(report))
        return [
            f"The lead is beyond luck, but it may lie on either side of the {asked} that the rule asks for: {runs}."
        ]
    return []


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
