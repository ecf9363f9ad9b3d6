"""Answers that are still being typed. A draft is never a label: nobody else sees it and nothing counts it."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from labelling.clock import start_clock
from labelling.models import Assignment, Draft
from labelling.services import Stale, check_quotes, reload_locked, require_changeable, submit_label

Answer = dict[str, Any]


@transaction.atomic
def save_draft(
    *, assignment: Assignment, answer: Answer, stamp: str, version: int | None, follows: Sequence[str] | None
) -> None:
    require_changeable(reload_locked(assignment), assignment, version)
    _require_seen(draft_of(assignment), follows)
    check_quotes(assignment, answer["quotes"])
    Draft(assignment_id=assignment.pk, policy_id=assignment.case.policy_id, answer=answer, stamp=stamp).save()
    start_clock(assignment, typing=True)


@transaction.atomic
def submit_answer(
    *, assignment: Assignment, answer: Answer, version: int | None, follows: Sequence[str] | None
) -> None:
    """Store the label in place of the draft."""
    submit_label(assignment=assignment, version=version, **answer)
    # Checked second, under the lock that submit_label took. A refusal undoes the label.
    if draft := draft_of(assignment):
        _require_seen(draft, follows)
        draft.delete()


def draft_of(assignment: Assignment) -> Draft | None:
    return getattr(assignment, "draft", None)


def latest_answer(assignment: Assignment, draft: Draft | None) -> Answer:
    """What the expert last wrote: their draft, or else their label."""
    if draft:
        return draft.answer
    if label := assignment.label:
        return {"label": label.label, "reason": label.reason, "difficulty": label.difficulty, "quotes": label.quotes}
    return {}


def _require_seen(draft: Draft | None, follows: Sequence[str] | None) -> None:
    if draft and follows is not None and draft.stamp not in follows:
        raise Stale(
            "Not saved: you have since written a newer draft in another tab. "
            "Check it, then save again to make this your answer."
        )
