"""Who may load which case."""

from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from documents.models import Document
from labelling.models import Assignment
from sampling.models import Case
from studies.access import membership
from studies.models import Member, Phase, Role
from studies.permissions import require_phase


def own_assignment(request: HttpRequest, name: str, key: UUID, *, withdrawn_too: bool = False) -> Assignment:
    """A colleague's case gives the same 404 as no case at all."""
    expert = membership(request, name, Role.EXPERT)
    pile = Assignment.objects.filter(expert=expert).select_related("case")
    assignment = get_object_or_404(pile if withdrawn_too else pile.held(), case__key=key)
    assignment.expert = expert
    return assignment


def readable_case(member: Member, key: UUID) -> Case:
    """Experts read their own cases, leads any case once labelling has closed, and analysts any after the freeze."""
    cases = member.study.cases.all()
    if member.role == Role.EXPERT:
        cases = cases.filter(pk__in=Assignment.objects.filter(expert=member).held().values("case"))
    elif member.role == Role.LEAD:
        require_phase(member.study, Phase.ADJUDICATION, Phase.FROZEN, to="open a case")
    else:
        require_phase(member.study, Phase.FROZEN, to="open a case")
    return get_object_or_404(cases, key=key)


def readable_document(request: HttpRequest, name: str, key: UUID) -> Document:
    return readable_case(membership(request, name), key).document
