"""The name, the archive and the documents."""

import re
from collections import Counter
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.utils.text import slugify

from blindgold.creation.sources import Zip
from blindgold.setup.access import creator
from blindgold.setup.models import Draft, Kind
from blindgold.setup.pages import ManyFilesField, go_on, go_to, posted, problems_shown_on, show, step
from blindgold.setup.reading import documents_of
from blindgold.setup.route import DEPENDENTS
from blindgold.setup.services import add_uploads, changing, remove_trials, remove_uploads, reopen, save_step
from blindgold.setup.survey import look_at
from documents.extraction import SUFFIXES, Source
from sampling.spelling import listed
from studies.errors import Refused
from studies.services import NAME, check_name

# The second arm is matched to one archive's ids, so it goes with that archive.
REMOVABLE = {"archive": (Kind.ARCHIVE, Kind.ARM), "documents": (Kind.ZIP, Kind.DOCUMENT)}
MOST_FILES = (settings.DATA_UPLOAD_MAX_NUMBER_FILES or 1000) - 1


class FilesForm(forms.Form):
    name = forms.CharField(
        label="Name of the study",
        max_length=60,
        help_text="Everyone you invite sees it, so let it give nothing away. Spaces become hyphens.",
    )
    archive = forms.FileField(
        required=False,
        help_text="The table of past decisions, one to a row: CSV, TSV, XLSX or JSONL. Leave it out if you have only "
        "documents.",
        widget=forms.FileInput({"data-most-bytes": settings.MAX_UPLOAD_BYTES}),
    )
    documents = ManyFilesField(
        required=False,
        allow_empty_file=True,
        help_text=f"One ZIP file, or up to {MOST_FILES:,} files at a time: PDF, Word (DOCX), HTML, Markdown or text. "
        "Leave them out if the archive holds their text.",
    )
    documents.widget.attrs |= {"data-most-files": MOST_FILES, "data-most-bytes": settings.MAX_UPLOAD_BYTES}

    def clean_name(self) -> str:
        name = re.sub(r"\s+", "-", self.cleaned_data["name"])
        name = name if NAME.fullmatch(name) else slugify(name) or name
        try:
            check_name(name)
        except Refused as refusal:
            raise forms.ValidationError(refusal.problems) from refusal
        return name


def new(request: HttpRequest) -> HttpResponse:
    """Nothing is stored until a file arrives."""
    draft, form = Draft(owner=creator(request), name="untitled"), FilesForm(*posted(request))
    if request.FILES:
        draft.save()
        return submit(request, draft, form)
    if form.is_bound:
        form.add_error(None, "Choose an archive, some documents, or both.")
    return show(request, draft, "files", form, is_new=True)


@step("files")
def page(request: HttpRequest, draft: Draft) -> HttpResponse:
    if kinds := REMOVABLE.get(request.POST.get("remove", "")):
        start_over(draft, kinds)
        return go_to(request, draft, "files")
    form = FilesForm(*posted(request), initial={"name": draft.name})
    return submit(request, draft, form) if form.is_bound else show(request, draft, "files", form, **uploaded(draft))


def submit(request: HttpRequest, draft: Draft, form: FilesForm) -> HttpResponse:
    """Whatever is sound is kept, so that a mistake in one field never costs a second upload."""
    form.full_clean()
    if name := form.cleaned_data.get("name"):
        with changing(draft):
            draft.name = name
    if archive := form.cleaned_data.get("archive"):
        start_over(draft, REMOVABLE["archive"])
        add_uploads(draft, Kind.ARCHIVE, [archive])
    with problems_shown_on(form):
        add_documents(draft, form.cleaned_data.get("documents", []))
        if not form.errors:
            check_documents(draft)
            if not draft.survey.get("columns") and (table := draft.upload(Kind.ARCHIVE)):
                look_at(draft, table, {})
            save_step(draft, "files", {})
            return go_on(request, draft, after="files")
    return show(request, draft, "files", form, **uploaded(draft))


def start_over(draft: Draft, kinds: tuple[Kind, ...]) -> None:
    reopen(draft, "files", *DEPENDENTS["files"])
    remove_uploads(draft, Kind.SUMMARY, *kinds)
    remove_trials(draft)
    if Kind.ARCHIVE in kinds:
        with changing(draft):
            draft.survey = {}


def add_documents(draft: Draft, files: list[UploadedFile]) -> None:
    names = [file.name or "" for file in files]
    if any(name.lower().endswith(".zip") for name in names):
        if len(files) > 1:
            raise Refused("Choose either one ZIP file or the documents themselves.")
        Zip(files[0], name=names[0])
        start_over(draft, REMOVABLE["documents"])
        add_uploads(draft, Kind.ZIP, files)
    elif files:
        if twice := [name for name, uses in Counter(names).items() if uses > 1]:
            raise Refused(f"Several files are called {listed(twice)}. Upload a ZIP file that keeps their folders.")
        start_over(draft, (Kind.ZIP,))
        add_uploads(draft, Kind.DOCUMENT, [file for file in files if readable(file.name or "")])
        if others := [name for name in names if not readable(name)]:
            raise Refused(
                f"Left out {listed(others)}: a document must be one of {', '.join(SUFFIXES)}. The rest are kept."
            )


def readable(name: str) -> bool:
    return Source(name, b"").kind is not None


def check_documents(draft: Draft) -> None:
    """With no archive every file is a case, so every file must be a document."""
    if draft.upload(Kind.ARCHIVE):
        return
    with documents_of(draft) as documents:
        names = documents.names() if documents else []
    if not names:
        raise Refused("Choose an archive, some documents, or both.")
    if others := [name for name in names if not readable(name)]:
        raise Refused(
            f"The ZIP file holds {listed(others)}, which cannot be read as documents. If one is the archive, upload it "
            "as the archive too. Otherwise make the ZIP file again without them."
        )


def uploaded(draft: Draft) -> dict[str, Any]:
    loose = draft.uploads.filter(kind=Kind.DOCUMENT).aggregate(count=Count("pk"), size=Sum("size"))
    return {"archive": draft.upload(Kind.ARCHIVE), "package": draft.upload(Kind.ZIP), "loose": loose}
