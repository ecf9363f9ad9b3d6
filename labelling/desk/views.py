"""The expert's desk."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from labelling.access import own_assignment
from labelling.clock import start_clock
from labelling.desk.forms import LabelForm, PassForm
from labelling.desk.sheet import blind_sheet
from labelling.models import Assignment, State
from labelling.services import pass_case, submit_label
from studies.access import membership
from studies.forms import refusals_shown_on
from studies.models import Member, Phase, Role


@require_safe
def next_case(request: HttpRequest, name: str) -> HttpResponse:
    return go_to_next(membership(request, name, Role.EXPERT))


@require_safe
def case_at(request: HttpRequest, name: str, position: int) -> HttpResponse:
    pile = Assignment.objects.filter(expert=membership(request, name, Role.EXPERT)).held()
    return redirect("desk", name, get_object_or_404(pile.values_list("case__key", flat=True), position=position))


def go_to_next(expert: Member, after: int = 0) -> HttpResponse:
    keys = Assignment.objects.filter(expert=expert).open().values_list("case__key", flat=True)
    key = expert.study.phase == Phase.LABELLING and (keys.filter(position__gt=after).first() or keys.first())
    return redirect("desk", expert.study.name, key) if key else redirect("study", expert.study.name)


def desk(request: HttpRequest, name: str, key: UUID) -> HttpResponse:
    if request.method == "POST":
        return submit(request, own_assignment(request, name, key, withdrawn_too=True))
    assignment = own_assignment(request, name, key)
    if assignment.expert.study.phase != Phase.LABELLING:
        return redirect("review", name, key)
    start_clock(assignment)
    return show(request, assignment)


def submit(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    form = LabelForm(assignment.expert.study.labels, request.POST.copy())
    if not form.is_valid():
        return show(request, assignment, form=form, status=400)
    with refusals_shown_on(form):
        submit_label(assignment=assignment, **form.cleaned_data)
        messages.success(request, f"Saved case {assignment.position}.")
        return go_to_next(assignment.expert, after=assignment.position)
    # The expert has now been told, so saving again is deliberate.
    form.data["version"] = assignment.version  # type: ignore[index]
    return show(request, assignment, form=form, status=409)


@require_POST
def pass_on(request: HttpRequest, name: str, key: UUID) -> HttpResponse:
    assignment = own_assignment(request, name, key)
    form = PassForm(request.POST)
    if not form.is_valid():
        return show(request, assignment, pass_form=form, status=400)
    pass_case(assignment=assignment, reason=form.cleaned_data["why"], version=form.cleaned_data["version"])
    messages.success(request, f"Passed on case {assignment.position}. The lead will see why.")
    return go_to_next(assignment.expert, after=assignment.position)


def show(
    request: HttpRequest,
    assignment: Assignment,
    *,
    form: LabelForm | None = None,
    pass_form: PassForm | None = None,
    status: int = 200,
) -> HttpResponse:
    if assignment.state == State.WITHDRAWN:
        # No longer theirs to read, but what they typed is handed back.
        return render(request, "labelling/desk_withdrawn.html", {"reason": request.POST.get("reason")}, status=409)
    initial: dict[str, object] = {"version": assignment.version}
    if label := assignment.label:
        initial |= {"label": label.label, "reason": label.reason, "difficulty": label.difficulty}
    context = {
        "sheet": blind_sheet(assignment),
        "form": form or LabelForm(assignment.expert.study.labels, initial=initial),
        "pass_form": pass_form or PassForm(initial=initial),
    }
    return render(request, "labelling/desk.html", context, status=status)
