"""A rule applied to a pair of arms, and to every gold set that differs from the real one by a single label."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evaluation.rules import Condition, Evidence, Outcome, Rule
from evaluation.scoring.gold import AMBIGUOUS, GoldCase, sheet_of
from evaluation.scoring.metrics import METRICS, paired
from evaluation.scoring.pairs import Pair
from sampling.estimates import Array, Sums, differences, moments

# A case as it is, and with another label.
Change = tuple[GoldCase, GoldCase]
# Changes are tried this many at a time, which bounds the memory that a sample with very many cells takes.
BATCH = 500


@dataclass(frozen=True)
class Decision:
    outcome: Outcome
    conditions: list[Condition]


def decide(rule: Rule, pair: Pair) -> Decision:
    """The first arm is the candidate. No decision is made while a cell has no finished case."""
    conditions = rule.conditions(evidence(rule, pair)[0])
    return Decision(Outcome.UNDECIDED if pair.gold.empty_cells else rule.outcome(conditions), conditions)


def pivotal_cases(rule: Rule, pair: Pair) -> set[str]:
    """The cases whose label, amended alone to another class or to or from ambiguous, gives another outcome."""
    if pair.gold.empty_cells:
        return set()
    outcome = decide(rule, pair).outcome
    # Cases with the same cell, label and verdicts have the same effect, so one of each kind is tried.
    kinds = defaultdict(list)
    verdicts = (pair.gold.sheet(arm).verdicts_by_case() for arm in (pair.first, pair.second))
    for case, first, second in zip(pair.gold.finished, *verdicts, strict=True):
        kinds[case.cell, case.label, first, second].append(case)
    alike = {cases[0]: cases for cases in kinds.values()}
    labels = [*pair.gold.classes, AMBIGUOUS]
    changes = [(case, case._replace(label=label)) for case in alike for label in labels if label != case.label]
    pivotal: set[str] = set()
    for start in range(0, len(changes), BATCH):
        batch = changes[start : start + BATCH]
        for (case, _), found in zip(batch, evidence(rule, pair, batch), strict=True):
            if rule.outcome(rule.conditions(found)) != outcome:
                pivotal.update(other.id for other in alike[case])
    return pivotal


def evidence(rule: Rule, pair: Pair, changes: Sequence[Change] = ()) -> list[Evidence]:
    """What the rule would see after each change on its own. Without changes, what it does see."""
    gold = pair.gold
    before, after = [case for case, _ in changes], [case for _, case in changes]
    cells = [gold.cell_index[case.cell] for case in before]
    sheets = [(gold.sheet(arm), sheet_of(before, arm), sheet_of(after, arm)) for arm in (pair.first, pair.second)]

    def scores(metric: str) -> list[list[Array]]:
        """For each arm: of all the cases, of the changed ones as they are, and of those as they would be."""
        return [[METRICS[metric](sheet, gold.positive) for sheet in of_arm] for of_arm in sheets]

    def sums(real: Array, leaving: Array, entering: Array) -> Sums:
        return changed_sums(gold.sums_of(real), cells, leaving, entering)

    def means(metric: str) -> list[tuple[float | None, float | None]]:
        first, second = (moments(sums(*of_arm))[0] for of_arm in scores(metric))
        return [(None, None) if np.isnan(a) else (a, b) for a, b in zip(first.tolist(), second.tolist(), strict=True)]

    primary, recall, false_positives = means(rule.metric), means("recall"), means("false_positive_rate")
    lead = differences(sums(*map(paired, *scores(rule.metric))), pair.arms_agree)
    return [
        Evidence(primary[i], lead.at(i).interval, recall[i], false_positives[i], pair.tokens)
        for i in range(len(primary))
    ]


def changed_sums(real: Sums, cells: Sequence[int], leaving: Array, entering: Array) -> Sums:
    """A row for each change, in whose cell one score takes the place of another. With none, one row as it is."""
    counted, total, squares = (np.tile(sums, (len(cells) or 1, 1)) for sums in (real.counted, real.score, real.squares))
    places = np.arange(len(cells)), np.array(cells, dtype=int)
    for scores, sign in ((leaving, -1), (entering, 1)):
        counted[places] += sign * ~np.isnan(scores)
        total[places] += sign * np.nan_to_num(scores)
        squares[places] += sign * np.nan_to_num(scores) ** 2
    return replace(real, counted=counted, score=total, squares=squares)
