"""What the pages of all steps share."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from blindgold.setup.access import own_draft
from blindgold.setup.models import Draft
from blindgold.setup.route import next_step, steps_of
from studies.errors import Refused
from studies.forms import refusals_shown_on

COMMAND_LINE_FLAG = re.compile(r" \(--[a-z-]+[^()]*\)")

View = Callable[..., HttpResponseBase]


def step(name: str) -> Callable[[View], View]:
    """Give a view its draft, once the steps before this one are done."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, uid: UUID, **arguments: Any) -> HttpResponseBase:
            draft = own_draft(request, uid)
            if not any(found.name == name and found.reachable for found in steps_of(draft)):
                return go_to(request, draft, next_step(draft))
            return view(request, draft, **arguments)

        return guarded

    return decorate


def posted(request: HttpRequest) -> tuple[Any, Any]:
    """A form's data and files. The data is a copy, so that a form may hand back what it read from a file."""
    return (request.POST.copy(), request.FILES) if request.method == "POST" else (None, None)


def show(request: HttpRequest, draft: Draft, name: str, form: forms.BaseForm | None, **context: Any) -> HttpResponse:
    steps = steps_of(draft)
    names = [found.name for found in steps]
    context |= {"draft": draft, "form": form, "steps": steps, "step": steps[names.index(name)]}
    context["previous"] = names[names.index(name) - 1] if name != names[0] else None
    return render(request, f"setup/{name}.html", context, status=400 if form and form.errors else 200)


def go_on(request: HttpRequest, draft: Draft, *, after: str) -> HttpResponse:
    return go_to(request, draft, next_step(draft, after))


def go_to(request: HttpRequest, draft: Draft, name: str) -> HttpResponse:
    return leave_for(request, reverse(f"setup-{name}", args=[draft.pk]))


def leave_for(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)  # type: ignore[attr-defined]


def without_flags(problem: str) -> str:
    """The readers name a command's flag beside each setting, which means nothing in a browser."""
    return COMMAND_LINE_FLAG.sub("", problem).replace("Set date_order", "Set the date order")


@contextmanager
def problems_shown_on(form: forms.BaseForm) -> Iterator[None]:
    with refusals_shown_on(form):
        try:
            yield
        except Refused as refusal:
            raise Refused(*map(without_flags, refusal.args)) from refusal


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        one = super().clean
        return [one(file, initial) for file in data or []]
