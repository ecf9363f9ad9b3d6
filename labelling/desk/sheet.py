"""What an expert's templates receive: plain values with nowhere to put a verdict, a cell or a colleague."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Max, Min, Q
from django.urls import reverse

from documents.reader import Reader, reader_for
from labelling.models import Assignment, State


@dataclass(frozen=True)
class BlindSheet:
    key: UUID
    position: int
    state: str
    pass_reason: str
    done: int
    total: int
    previous: int | None
    next: int | None
    reader: Reader
    policy_html: str


def blind_sheet(assignment: Assignment) -> BlindSheet:
    case, here = assignment.case, assignment.position
    pile = (
        Assignment.objects.filter(expert=assignment.expert_id)
        .held()
        .aggregate(
            total=Count("pk"),
            done=Count("pk", filter=~Q(state=State.OPEN)),
            previous=Max("position", filter=Q(position__lt=here)),
            next=Min("position", filter=Q(position__gt=here)),
        )
    )
    desk_url = reverse("desk", args=[assignment.expert.study.name, case.key])
    return BlindSheet(
        key=case.key,
        position=here,
        state=assignment.state,
        pass_reason=assignment.pass_reason,
        reader=reader_for(case.document, base_url=f"{desk_url}document/"),
        policy_html=case.policy.html,
        **pile,
    )
