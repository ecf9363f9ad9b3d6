"""The lead's pages during labelling."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from labelling.closing import close_labelling, losses_of
from labelling.forms import ReassignForm
from labelling.models import Assignment, State
from labelling.progress import progress_of
from labelling.reassigning import reassign, times_reassigned
from studies.access import membership
from studies.forms import refusals_shown_on
from studies.models import Phase, Role
from studies.permissions import require_phase


def reassign_cases(request: HttpRequest, name: str) -> HttpResponse:
    lead = membership(request, name, Role.LEAD)
    study = lead.study
    require_phase(study, Phase.LABELLING, to="reassign cases")
    form = ReassignForm(study, request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            choices = {field: form.cleaned_data[field] for field in ("to", "most", "seen")}
            messages.success(request, str(reassign(study=study, which=form.chosen(), by=lead.user, **choices)))
            return redirect("reassign", name)
    passes = Assignment.objects.of(study).filter(state=State.PASSED).order_by("expert", "position")
    context = {
        "form": form,
        "seen": times_reassigned(study),
        "progress": progress_of(study),
        "passes": passes.values("expert", "expert__user__email", "position", "pass_reason"),
    }
    return render(request, "labelling/reassign.html", context)


def close(request: HttpRequest, name: str) -> HttpResponse:
    lead = membership(request, name, Role.LEAD)
    if request.method == "POST" and lead.study.phase == Phase.ADJUDICATION:
        return redirect("agreement", name)  # A double click.
    require_phase(lead.study, Phase.LABELLING, to="close labelling")
    if request.method == "POST":
        close_labelling(study=lead.study, by=lead.user, force="force" in request.POST)
        messages.success(request, "Labelling is closed.")
        return redirect("agreement", name)
    return render(request, "labelling/close.html", {"losses": losses_of(lead.study)})
