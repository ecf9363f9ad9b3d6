from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from studies.access import membership
from studies.forms import refusals_shown_on
from studies.models import Phase, Role
from studies.permissions import require_phase


class RedrawForm(forms.Form):
    name = forms.CharField(label="Name of the new study", max_length=60, help_text="Letters, digits, - and _.")
    seed = forms.IntegerField(min_value=0, help_text="The number that decides which cases are drawn.")


class RedrawWithDocumentsForm(RedrawForm):
    documents = forms.FileField(
        label="All the documents, as a ZIP file",
        help_text="This study keeps only the documents that it drew, and the folder of the others has moved.",
        widget=forms.FileInput({"accept": ".zip"}),
    )


def draw_again(request: HttpRequest, name: str) -> HttpResponse:
    # Reading tables and documents stays off the server's start-up.
    from blindgold.creation.files import NamedFiles
    from blindgold.creation.redraw import lacks_documents, redraw, sister_name, unused_seed

    member = membership(request, name, Role.LEAD)
    study = member.study
    require_phase(study, Phase.FROZEN, to="draw again")
    seed = unused_seed(study)
    form = (RedrawWithDocumentsForm if lacks_documents(study) else RedrawForm)(
        request.POST or None, request.FILES or None, initial={"name": sister_name(study, seed), "seed": seed}
    )
    if form.is_valid():
        upload = form.cleaned_data.pop("documents", None)
        origin = partial(NamedFiles({upload.name: upload.open}).documents, upload.name) if upload else None
        with refusals_shown_on(form):
            created = redraw(study=study, by=member.user, origin=origin, **form.cleaned_data)
            links = [link for link in created.invitations if link.email != member.user.email]
            context = {"sister": created.study.name, "links": links, "notices": created.notices}
            return render(request, "creation/redrawn.html", context)
    return render(request, "creation/redraw.html", {"form": form})
