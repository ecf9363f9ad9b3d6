"""Moving cases between experts."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Max, Q

from labelling.models import Assignment, AssignmentQuerySet, State
from labelling.services import move
from studies.audit import record
from studies.errors import Refused
from studies.formatting import counted
from studies.models import Member, Phase, Role, Study, User
from studies.people import remove_person
from studies.permissions import require_phase, require_role
from studies.services import lock

REASSIGNED = "cases reassigned"


@dataclass(frozen=True)
class Moves:
    moved: int = 0
    stuck: int = 0

    def __str__(self) -> str:
        said = [f"Moved {counted(self.moved, 'case')}."] if self.moved else []
        if self.stuck:
            said.append(
                f"{counted(self.stuck, 'case')} could not move, for want of an expert who may take over. "
                "Nobody gets both sides of an overlap, or a case that they passed on. Choose or add another expert."
            )
        return " ".join(said)


class Piles:
    """The experts who can take cases, with what each already holds."""

    def __init__(self, study: Study, only: Member | None = None) -> None:
        experts = study.members.current().experts().order_by("pk")
        rows = (experts.filter(pk=only.pk) if only else experts).annotate(
            waiting=Count("assignments", filter=Q(assignments__state=State.OPEN)),
            last=Max("assignments__position", default=0),
        )
        self.waiting = {expert.pk: expert.waiting for expert in rows}
        self.last = {expert.pk: expert.last for expert in rows}
        self.barred: dict[int, set[int]] = defaultdict(set)
        sides = Assignment.objects.of(study).exclude(state=State.WITHDRAWN, pass_reason="")
        for case_id, expert_id in sides.values_list("case", "expert"):
            self.barred[case_id].add(expert_id)

    def give(self, case_id: int) -> bool:
        """Put the case at the end of the shortest pile that may have it."""
        takers = [expert for expert in self.waiting if expert not in self.barred[case_id]]
        if not takers:
            return False
        taker = min(takers, key=self.waiting.__getitem__)
        self.waiting[taker] += 1
        self.last[taker] += 1
        self.barred[case_id].add(taker)
        place = {"position": self.last[taker]}
        assignment, new = Assignment.objects.get_or_create(case_id=case_id, expert_id=taker, defaults=place)
        if not new:
            move(assignment, State.OPEN)
        return True


def hand_over(
    study: Study,
    assignments: Iterable[Assignment],
    *,
    by: User | None,
    to: Member | None = None,
    most: int | None = None,
) -> Moves:
    piles, stuck = Piles(study, only=to), 0
    moved: list[str] = []
    # Shuffled, so that the taker's order says nothing about the giver's.
    waiting = list(assignments)
    random.Random(str(study.uid)).shuffle(waiting)
    for assignment in waiting:
        if len(moved) == most:
            break
        if piles.give(assignment.case_id):
            move(assignment, State.WITHDRAWN, pass_reason=assignment.pass_reason)
            moved.append(str(assignment.case.key))
        else:
            stuck += 1
    if moved:
        record(study, REASSIGNED, by=by, cases=sorted(moved), to=str(to or "the other experts"))
    return Moves(len(moved), 0 if len(moved) == most else stuck)


def times_reassigned(study: Study) -> int:
    return study.events.filter(kind=REASSIGNED).count()


@transaction.atomic
def reassign(
    *,
    study: Study,
    which: AssignmentQuerySet,
    by: User | None,
    to: Member | None = None,
    most: int | None = None,
    seen: int | None = None,
) -> Moves:
    """Move those of `which` that have no label, to one expert or evenly to all the others.

    `seen` is `times_reassigned` as the lead's page had it, so that a double click does not move twice as many.
    """
    study = lock(study)
    require_role(by, study, Role.LEAD)
    require_phase(study, Phase.LABELLING, to="reassign cases")
    if seen not in (None, times_reassigned(study)):
        raise Refused("Cases were moved a moment ago, as the table shows. To move more, press Reassign again.")
    if to and to.removed_at:
        raise Refused(f"{to} has been removed from the study. Choose another expert.")
    if to and which.filter(expert=to).exists():
        raise Refused(f"These cases are already with {to}. Choose another expert.")
    moves = hand_over(study, which.of(study).unlabelled().select_related("case"), by=by, to=to, most=most)
    if not moves.moved:
        raise Refused(str(moves) or "There is no such open or passed case to move.")
    return moves


@transaction.atomic
def remove_and_reassign(*, member: Member, by: User | None) -> Moves:
    """Take a person out. An expert's labels stay, and their other cases go to those who can take them."""
    study = lock(member.study)
    remove_person(member=member, by=by)
    if study.phase != Phase.LABELLING:
        return Moves()
    return hand_over(study, Assignment.objects.filter(expert=member).unlabelled().select_related("case"), by=by)
