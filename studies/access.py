"""How a view finds its study. One call both loads and checks, and a stranger gets 404."""

from dataclasses import dataclass
from typing import cast

from django.db.models import CharField
from django.http import Http404, HttpRequest

from studies.models import Member, Role, User
from studies.permissions import Forbidden
from studies.prepared import First, Slot

admitted_member = First(
    lambda: (
        Member.objects.admitted().filter(study__name=Slot("name", CharField), user=Slot("user")).select_related("study")
    )
)


@dataclass(frozen=True)
class Viewer:
    """All that a page's frame knows. It has no way to the study's rows, so it is safe in an expert's template."""

    study: str
    phase: str
    role: str
    simulated: bool


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


def membership(request: HttpRequest, name: str, role: Role | None = None) -> Member:
    """The signed-in person's place in this study. Ask for ANALYST to admit leads too."""
    member = admitted_member(name=name, user=user_of(request).pk)
    if member is None:
        raise Http404
    frame(request, member)
    if role and not member.holds(role):
        raise Forbidden(f"This page is for the study's {role}s.")
    return member


def frame(request: HttpRequest, member: Member) -> None:
    member.user = user_of(request)
    study = member.study
    request.viewer = Viewer(study.name, study.phase, member.role, study.simulated)  # type: ignore[attr-defined]
