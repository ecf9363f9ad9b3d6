"""The audit trail, as far as blindness allows."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from studies.access import membership
from studies.audit import head
from studies.models import Event, Role
from studies.paging import page_of

# Until the freeze only these details show. A case's key beside a name would undo the hidden names of adjudication.
OPEN_DETAILS = {"email", "role", "policy", "to", "what", "format", "missing_labels"}
# A comment's time and author would say which answer is whose.
UNNAMED = {"comment made"}


def entry(event: Event, *, frozen: bool) -> dict[str, object]:
    return {
        "number": event.number,
        "at": event.at,
        "kind": event.kind,
        "actor": event.actor if frozen or event.kind not in UNNAMED else "an expert",
        "details": sorted((name, value) for name, value in event.data.items() if frozen or name in OPEN_DETAILS),
    }


@require_safe
def audit(request: HttpRequest, name: str) -> HttpResponse:
    study = membership(request, name, Role.ANALYST).study
    page = page_of(request, study.events.reverse())
    entries = [entry(event, frozen=study.is_frozen) for event in page]
    return render(request, "overview/audit.html", {"page": page, "entries": entries, "head": head(study)})
