"""Time spent on a case. An expert's clock runs on one case at a time: the one last shown."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from labelling.models import Assignment
from studies.audit import record
from studies.models import Study, User
from studies.services import lock

# A longer silence is a break, and counts as this much.
LONGEST_STRETCH = timedelta(minutes=30)


def seconds_so_far(assignment: Assignment, now: datetime) -> float:
    running = now - assignment.clock_started_at if assignment.clock_started_at else timedelta()
    return assignment.seconds + min(running, LONGEST_STRETCH).total_seconds()


def start_clock(assignment: Assignment, *, others_stopped: bool = False) -> None:
    """Call it whenever a case is shown to its expert during labelling."""
    now = timezone.now()
    if assignment.clock_started_at and now - assignment.clock_started_at < LONGEST_STRETCH:
        return
    study = assignment.expert.study
    if study.first_opened_at is None:
        note_first_opening(study, by=assignment.expert.user)
    if not others_stopped:
        running = Assignment.objects.filter(expert=assignment.expert_id, clock_started_at__isnull=False)
        for left in running.exclude(pk=assignment.pk).order_by():
            set_clock(left, now, running=False)
    set_clock(assignment, now, running=True)


def set_clock(assignment: Assignment, now: datetime, *, running: bool) -> None:
    unchanged = Assignment.objects.filter(pk=assignment.pk, version=assignment.version)
    unchanged.update(seconds=seconds_so_far(assignment, now), clock_started_at=now if running else None)


@transaction.atomic
def note_first_opening(study: Study, *, by: User) -> None:
    """The time is taken under the lock, so that it falls clearly before or after each signature."""
    lock(study)
    if Study.objects.filter(pk=study.pk, first_opened_at=None).update(first_opened_at=timezone.now()):
        record(study, "first case opened", by=by)
