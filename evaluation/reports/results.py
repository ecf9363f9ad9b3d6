"""The bridge from a frozen study's rows to the arithmetic. It is the only place that reads an arm's answers."""

from collections import defaultdict
from dataclasses import fields
from datetime import datetime
from functools import cached_property

from adjudication.models import GoldSet
from evaluation.answers import Answer
from evaluation.models import Arm, Comparison
from evaluation.scoring.decisions import Decision, decide
from evaluation.scoring.gold import Answers, Gold, GoldCase
from evaluation.scoring.pairs import Pair
from labelling.models import Assignment, Difficulty
from sampling.models import Cell
from studies.errors import Refused
from studies.models import Phase, Study
from studies.permissions import require_phase

DIFFICULTIES = Difficulty.values
LENGTH_GROUPS = 3


class Results:
    """Each gold set and each arm is read once, however many comparisons use it. Cases go by their keys."""

    def __init__(self, study: Study) -> None:
        require_phase(study, Phase.FROZEN, to="see scores")
        self.study = study
        self.gold_sets = {gold_set.version: gold_set for gold_set in study.gold_sets.all()}
        self.cells: dict[int, Cell] = {cell.pk: cell for cell in study.cells.all()}
        cases = list(study.cases.values_list("pk", "key", "archive_id"))
        self.keys = {pk: str(key) for pk, key, _ in cases}
        self.archive_ids = {self.keys[pk]: archive_id for pk, _, archive_id in cases}
        self.golds: dict[int, Gold] = {}
        self.answers_by_arm: dict[int, Answers] = {}
        self.decisions: dict[tuple[int, int], Decision] = {}

    @cached_property
    def arms(self) -> list[Arm]:
        return list(self.study.arms.select_related("added_by"))

    def gold_set(self, version: int | None = None) -> GoldSet:
        """By default the newest."""
        newest = max(self.gold_sets)
        if version is not None and version not in self.gold_sets:
            raise Refused(f"The gold set has no version {version}. The newest is {newest}.")
        return self.gold_sets[version or newest]

    def gold(self, gold_set: GoldSet) -> Gold:
        if gold_set.version not in self.golds:
            rows = gold_set.labels.values_list("case", "label", "case__cell")
            cases = [GoldCase(self.keys[case], label, self.cells[cell].name) for case, label, cell in rows]
            sizes = {cell.name: cell.size for cell in sorted(self.cells.values(), key=lambda cell: cell.name)}
            cases.sort(key=lambda case: case.id)
            self.golds[gold_set.version] = Gold(cases, sizes, self.study.labels, self.study.positive)
        return self.golds[gold_set.version]

    def answers(self, arm: Arm) -> Answers:
        if arm.pk not in self.answers_by_arm:
            answers = defaultdict(list)
            rows = arm.predictions.order_by("repeat").values_list("case", *(field.name for field in fields(Answer)))
            for case, *values in rows:
                answers[self.keys[case]].append(Answer(*values))
            self.answers_by_arm[arm.pk] = dict(answers)
        return self.answers_by_arm[arm.pk]

    def arms_of(self, comparison: Comparison) -> tuple[Arm, Arm]:
        candidate, baseline = comparison.arms()
        if candidate is None or baseline is None:
            absent = comparison.baseline if candidate else comparison.candidate
            raise Refused(f"There is no report yet, because the arm “{absent}” has not been added. Add it first.")
        return candidate, baseline

    def pair(self, comparison: Comparison, gold_set: GoldSet) -> Pair:
        candidate, baseline = self.arms_of(comparison)
        drawn_with_both = candidate.drawn_with and baseline.drawn_with
        agreeing = {cell.name for cell in self.cells.values() if cell.arms_agree and drawn_with_both}
        return Pair(self.gold(gold_set), self.answers(candidate), self.answers(baseline), agreeing)

    def decision(self, comparison: Comparison, gold_set: GoldSet) -> Decision:
        if (key := (comparison.pk, gold_set.version)) not in self.decisions:
            self.decisions[key] = decide(comparison.rule, self.pair(comparison, gold_set))
        return self.decisions[key]

    def gold_set_of(self, comparison: Comparison) -> GoldSet:
        """The version that was current when the report first existed. A later amendment does not move it."""
        ready_at = max(comparison.created_at, *(arm.added_at for arm in self.arms_of(comparison)))
        return self.gold_sets[max((v for v, made in self.gold_sets.items() if made.made_at <= ready_at), default=1)]

    def first_twin(self, arm: Arm) -> Arm:
        """The earliest arm with the same verdicts. Adding a file again under a new name does not make it unseen."""

        def same_verdicts(other: Arm) -> bool:
            theirs = self.answers(other)
            return all(
                [answer.verdict for answer in repeats] == [answer.verdict for answer in theirs[case]]
                for case, repeats in self.answers(arm).items()
            )

        return next(other for other in self.arms if other == arm or same_verdicts(other))

    def scores_visible_at(self, comparison: Comparison) -> datetime:
        return max(self.gold_sets[1].made_at, *(self.first_twin(arm).added_at for arm in self.arms_of(comparison)))

    @cached_property
    def difficulties(self) -> dict[str, list[int]]:
        """By case, the rank of the difficulty that each of its experts gave."""
        ranks: dict[str, list[int]] = {key: [] for key in self.keys.values()}
        for case, difficulty in Assignment.objects.of(self.study).labelled().values_list("case", "label__difficulty"):
            ranks[self.keys[case]].append(DIFFICULTIES.index(difficulty))
        return ranks

    @cached_property
    def by_difficulty(self) -> dict[str, set[str]]:
        """A case that two experts rated has the harder of their ratings."""
        groups = {
            name: {case for case, rated in self.difficulties.items() if max(rated, default=None) == rank}
            for rank, name in enumerate(DIFFICULTIES)
        }
        return {name: cases for name, cases in groups.items() if cases}

    @cached_property
    def by_length(self) -> dict[str, set[str]]:
        """The sample in thirds by the length of the document. Equal lengths stay together."""
        rows = sorted(self.study.cases.values_list("document__length", "pk"))
        cuts = [rows[len(rows) * part // LENGTH_GROUPS][0] for part in range(1, LENGTH_GROUPS)]
        groups = defaultdict(list)
        for length, case in rows:
            groups[sum(length >= cut for cut in cuts)].append((length, self.keys[case]))
        return {
            f"{group[0][0]:,} to {group[-1][0]:,} characters": {key for _, key in group} for group in groups.values()
        }
