import logging

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from blindgold.creation.storage import remove_folder
from studies.access import membership
from studies.errors import Refused
from studies.forms import refusals_shown_on
from studies.models import Role, Study, User
from studies.permissions import require_role
from studies.services import lock

logger = logging.getLogger(__name__)


class DeleteForm(forms.Form):
    name = forms.CharField(label="Type the study’s name", max_length=100)


@transaction.atomic
def delete_study(*, study: Study, name: str, by: User) -> None:
    from evaluation.reports.sisters import leave_trace  # It brings numpy, which start-up can spare.

    study = lock(study)
    require_role(by, study, Role.LEAD)
    if name != study.name:
        raise Refused(f"That is not the study’s name. To delete it, type {study.name}.")
    leave_trace(study)
    folder = study.folder
    study.delete()
    # Rows first: a failure may leave files without a study, but never a study without its files.
    transaction.on_commit(lambda: remove_folder(folder))
    # The audit trail goes with the study, so only the log can say who did this.
    transaction.on_commit(lambda: logger.info("%s deleted the study %s", by.email, name))


def delete(request: HttpRequest, name: str) -> HttpResponse:
    lead = membership(request, name, Role.LEAD)
    form = DeleteForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            delete_study(study=lead.study, by=lead.user, **form.cleaned_data)
            messages.success(request, f"Deleted {name}, with its documents.")
            return redirect("home")
    return render(request, "overview/delete.html", {"form": form}, status=400 if form.errors else 200)
