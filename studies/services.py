"""Starting a study, finding it, locking it and moving it on."""

import re
import uuid
from collections.abc import Sequence

from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from studies.audit import record
from studies.errors import Refused
from studies.models import Phase, Study, User
from studies.prepared import First, Slot

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")

locked_study = First(lambda: Study.objects.select_for_update(no_key=True).filter(pk=Slot("pk")))


def check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise Refused(f"The name “{name}” goes into web addresses. Use up to 60 letters, digits, - and _.")
    if Study.objects.filter(name__iexact=name).exists():
        raise name_taken(name)


def name_taken(name: str) -> Refused:
    return Refused(f"The name “{name}” is already taken. Choose another name.")


def start_study(
    *, name: str, labels: Sequence[str], positive: str, by: User | None, uid: uuid.UUID, simulated: bool = False
) -> Study:
    """Call it in the transaction that fills the study. The caller picks `uid`, so that it can tidy the folder."""
    check_name(name)
    try:
        with transaction.atomic():
            study = Study.objects.create(
                name=name, labels=list(labels), positive=positive, uid=uid, simulated=simulated
            )
    except IntegrityError:
        raise name_taken(name) from None
    record(study, "study created", by=by, labels=list(labels), positive=positive)
    return study


def study_named(name: str) -> Study:
    study = Study.objects.filter(name__iexact=name).first()
    if study is None:
        known = ", ".join(Study.objects.order_by("name").values_list("name", flat=True))
        way_out = f"The studies here are: {known}." if known else "There are none here; check BLINDGOLD_HOME."
        raise Refused(f"There is no study named “{name}”. {way_out}")
    return study


def lock(study: Study) -> Study:
    """The study as it is now, held until the transaction ends. Every change to a study starts here."""
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("A study can be locked only in a transaction.")
    if current := locked_study(pk=study.pk):
        return current
    raise Refused(f"The study {study.name} has been deleted.")


def advance(study: Study, phase: Phase) -> None:
    stamp = {Phase.ADJUDICATION: "closed_at", Phase.FROZEN: "frozen_at"}[phase]
    study.phase = phase
    setattr(study, stamp, timezone.now())
    study.save(update_fields=["phase", stamp])
