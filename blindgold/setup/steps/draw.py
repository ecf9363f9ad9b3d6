"""A last look, the draw, and the invitations."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse

from blindgold.creation.services import create_study, earlier_roles
from blindgold.setup.models import Draft, Kind
from blindgold.setup.pages import leave_for, posted, problems_shown_on, show, step, without_flags
from blindgold.setup.planning import plan
from blindgold.setup.reading import summary_of
from blindgold.setup.services import discard, reporting
from blindgold.setup.study_settings import spec_of
from evaluation.rules import make_rule
from studies.access import membership, user_of
from studies.errors import Refused
from studies.models import Member, Role


def page(request: HttpRequest, uid: UUID) -> HttpResponseBase:
    """The form may come twice, from a double click or a reload, when its draft has already become the study."""
    name = request.POST.get("study", "").replace("\0", "")
    leads = Member.objects.admitted().filter(user=user_of(request), role=Role.LEAD)
    if name and leads.filter(study__name=name).exists() and not Draft.objects.filter(pk=uid).exists():
        messages.info(
            request, "The study has been drawn. Its links are shown only once, but you can make new ones here."
        )
        return leave_for(request, reverse("people", args=[name]))
    return review(request, uid)


@step("draw")
def review(request: HttpRequest, draft: Draft) -> HttpResponse:
    form = forms.Form(*posted(request))
    if form.is_valid():
        with problems_shown_on(form):
            return draw(request, draft)
    try:
        spec = spec_of(draft)
        forecast, advice = plan(draft, summary_of(draft), draft.answers["design"])
    except Refused as refusal:
        return show(request, draft, "draw", form, problems=map(without_flags, refusal.problems))
    roles = earlier_roles(spec.people.experts, archive_sha256=draft.survey["sha256"])
    rules = [
        make_rule(each.rule, each.metric, each.thresholds).text(each.candidate, each.baseline, spec.positive)
        for each in spec.comparisons
    ]
    context = {"spec": spec, "forecast": forecast, "rules": rules, "archive": draft.upload(Kind.ARCHIVE)}
    return show(request, draft, "draw", form, warnings=[*advice.warnings, *draft.survey["notices"], *roles], **context)


def draw(request: HttpRequest, draft: Draft) -> HttpResponse:
    with reporting(draft) as progress:
        created = create_study(spec=spec_of(draft), by=draft.owner, progress=progress)
    discard(draft)
    membership(request, created.study.name)
    context = {
        "name": created.study.name,
        "cases": created.study.cases.count(),
        "links": [link for link in created.invitations if link.email != draft.owner.email],
        "notices": created.notices,
        "has_comparison": bool(draft.answers.get("comparison")),
    }
    return render(request, "setup/drawn.html", context)
