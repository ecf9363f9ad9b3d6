"""A rule applied to a pair of arms, and to every gold set that differs from the real one by a single label."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evaluation.rules import Condition, Evidence, Outcome, Rule
from evaluation.scoring.gold import AMBIGUOUS, Gold, GoldCase
from evaluation.scoring.metrics import Score, paired
from evaluation.scoring.pairs import Pair
from sampling.estimates import Sums, differences, moments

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
    conditions = rule.conditions(evidence(rule, pair, [None])[0])
    return Decision(Outcome.UNDECIDED if pair.gold.empty_cells else rule.outcome(conditions), conditions)


def pivotal_cases(rule: Rule, pair: Pair) -> set[str]:
    """The cases whose label, amended alone to another class or to or from ambiguous, gives another outcome."""
    if pair.gold.empty_cells:
        return set()
    outcome = decide(rule, pair).outcome
    # Cases with the same cell, label and verdicts have the same effect, so one of each kind is tried.
    kinds = defaultdict(list)
    for case in pair.gold.finished:
        verdicts = [tuple(answer.verdict for answer in arm[case.id]) for arm in (pair.first, pair.second)]
        kinds[case.cell, case.label, *verdicts].append(case)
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


def evidence(rule: Rule, pair: Pair, changes: Sequence[Change | None]) -> list[Evidence]:
    """What the rule would see after each change on its own. None changes nothing."""

    def means(metric: str) -> list[tuple[float | None, float | None]]:
        first, second = (moments(changed_sums(pair.gold, score, changes))[0] for score in pair.scores(metric))
        return [(None, None) if np.isnan(a) else (a, b) for a, b in zip(first.tolist(), second.tolist(), strict=True)]

    primary, recall, false_positives = means(rule.metric), means("recall"), means("false_positive_rate")
    lead = differences(changed_sums(pair.gold, paired(*pair.scores(rule.metric)), changes), pair.arms_agree)
    tokens = pair.tokens
    return [
        Evidence(primary[i], lead.at(i).interval, recall[i], false_positives[i], tokens) for i in range(len(changes))
    ]


def changed_sums(gold: Gold, score: Score, changes: Sequence[Change | None]) -> Sums:
    real = gold.sums(score)
    counted, total, squares = (np.tile(sums, (len(changes), 1)) for sums in (real.counted, real.score, real.squares))
    for row, change in enumerate(changes):
        for case, sign in zip(change or (), (-1, 1), strict=False):
            if case.label != AMBIGUOUS and (value := score(case)) is not None:
                place = row, gold.cell_index[case.cell]
                counted[place] += sign
                total[place] += sign * value
                squares[place] += sign * value**2
    return replace(real, counted=counted, score=total, squares=squares)
