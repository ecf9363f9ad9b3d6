from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from evaluation import services
from evaluation.differences import difference_warning
from evaluation.forms import ComparisonForm, WithdrawalForm
from evaluation.models import Comparison
from studies.access import membership
from studies.forms import refusals_shown_on
from studies.models import Member, Role


def comparison_of(request: HttpRequest, name: str, number: int) -> tuple[Member, Comparison]:
    member = membership(request, name, Role.ANALYST)
    return member, get_object_or_404(member.study.comparisons, number=number)


@require_safe
def comparisons(request: HttpRequest, name: str) -> HttpResponse:
    from evaluation.reports.history import comparisons_of, results_if_frozen

    study = membership(request, name, Role.ANALYST).study
    listed = comparisons_of(study, results_if_frozen(study))
    return render(request, "evaluation/comparisons.html", {"study": study, "comparisons": listed})


@require_safe
def comparison(request: HttpRequest, name: str, number: int) -> HttpResponse:
    return comparison_page(request, *comparison_of(request, name, number), WithdrawalForm())


def comparison_page(request: HttpRequest, member: Member, comparison: Comparison, form: WithdrawalForm) -> HttpResponse:
    from evaluation.reports.history import describe, results_if_frozen

    candidate, baseline = comparison.arms()
    context = {
        "study": member.study,
        "comparison": comparison,
        "terms": describe(comparison, results_if_frozen(member.study)),
        "must_sign": not comparison.withdrawn_at and not comparison.signing_times().get(member.user.email, True),
        "awaited": [n for n, arm in ((comparison.candidate, candidate), (comparison.baseline, baseline)) if not arm],
        "warning": candidate and baseline and difference_warning(candidate, baseline),
        "form": form,
    }
    return render(request, "evaluation/comparison.html", context)


def add_comparison(request: HttpRequest, name: str) -> HttpResponse:
    member = membership(request, name, Role.ANALYST)
    form = ComparisonForm(request.POST or None, study=member.study, initial={"signers": [member.user]})
    if form.is_valid():
        with refusals_shown_on(form):
            added = services.add_comparison(study=member.study, by=member.user, **form.arguments())
            return redirect("comparison", name, added.number)
    return form_page(request, member, form)


def revise_comparison(request: HttpRequest, name: str, number: int) -> HttpResponse:
    member, comparison = comparison_of(request, name, number)
    services.require_changeable(comparison)
    form = ComparisonForm(request.POST or None, study=member.study, initial=ComparisonForm.initial_from(comparison))
    if form.is_valid():
        with refusals_shown_on(form):
            services.revise_comparison(comparison=comparison, by=member.user, **form.arguments())
            return redirect("comparison", name, number)
    return form_page(request, member, form, comparison)


def form_page(
    request: HttpRequest, member: Member, form: ComparisonForm, comparison: Comparison | None = None
) -> HttpResponse:
    context = {"study": member.study, "form": form, "comparison": comparison}
    return render(request, "evaluation/write_comparison.html", context)


@require_POST
def sign_comparison(request: HttpRequest, name: str, number: int) -> HttpResponse:
    member, comparison = comparison_of(request, name, number)
    services.sign_comparison(comparison=comparison, by=member.user, seen=request.POST.get("seen", ""))
    messages.success(request, "You have signed. The rule can no longer be changed.")
    return redirect("comparison", name, number)


@require_POST
def withdraw_comparison(request: HttpRequest, name: str, number: int) -> HttpResponse:
    member, comparison = comparison_of(request, name, number)
    form = WithdrawalForm(request.POST)
    if not form.is_valid():
        return comparison_page(request, member, comparison, form)
    services.withdraw_comparison(comparison=comparison, by=member.user, **form.cleaned_data)
    messages.success(request, "The comparison is withdrawn. Reports will still list it.")
    return redirect("comparison", name, number)
