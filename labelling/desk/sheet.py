"""What an expert's templates receive: plain values with nowhere to put a verdict, a cell or a colleague."""

from dataclasses import dataclass

from django.urls import reverse

from documents.reader import Reader, reader_for
from labelling.models import Assignment, State


@dataclass(frozen=True)
class BlindSheet:
    url: str
    # What the browser keeps this expert's place and unsent draft under.
    storage_name: str
    position: int
    state: str
    pass_reason: str
    has_draft: bool
    done: int
    total: int
    previous: int | None
    next: int | None
    # The position of the expert's own case in which they have already read this document.
    met_in: int | None
    met_under_this_policy: bool
    reader: Reader
    policy_html: str
    policy_replaced: bool


def blind_sheet(assignment: Assignment, *, has_draft: bool) -> BlindSheet:
    case, here, expert = assignment.case, assignment.position, assignment.expert
    held = Assignment.objects.filter(expert=expert).held()
    pile = list(held.values_list("position", "state", "case__document", "case__policy"))
    positions = [position for position, *_ in pile]
    met = [
        (policy == case.policy_id, position)
        for position, state, document, policy in pile
        if document == case.document_id and position != here and (position < here or state != State.OPEN)
    ]
    met_under_this_policy, met_in = min(met, default=(False, None))
    url = reverse("desk", args=[expert.study.name, case.key])
    return BlindSheet(
        url=url,
        storage_name=f"{expert.user_id}:{case.key}",
        position=here,
        state=assignment.state,
        pass_reason=assignment.pass_reason,
        has_draft=has_draft,
        done=sum(state != State.OPEN for _, state, *_ in pile),
        total=len(pile),
        previous=max((position for position in positions if position < here), default=None),
        next=min((position for position in positions if position > here), default=None),
        met_in=met_in,
        met_under_this_policy=met_under_this_policy,
        reader=reader_for(case.document, base_url=f"{url}document/"),
        policy_html=case.policy.html,
        policy_replaced=_policy_replaced(assignment),
    )


def _policy_replaced(assignment: Assignment) -> bool:
    reopened = assignment.state == State.OPEN and assignment.version > 0
    return reopened and assignment.revisions.exclude(policy=assignment.case.policy_id).exists()
