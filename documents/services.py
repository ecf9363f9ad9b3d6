from hashlib import sha256

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from documents.extraction import Source
from documents.models import Document, Page, Policy
from documents.page_images import keep_image
from documents.values import PAGE_WIDTHS, Extraction, storable
from studies.models import Study


@transaction.atomic(savepoint=False)
def store_document(*, study: Study | None, source: Source, extraction: Extraction, folder: str = "") -> Document:
    """The study's own copy of a file. The same bytes are stored once, whatever they were called.

    A document of no study goes under `folder`.
    """
    digest = sha256(source.data).hexdigest()
    if study and (stored := study.documents.filter(sha256=digest).first()):
        return stored
    path = f"{study.folder if study else folder}/documents/{digest}"
    default_storage.delete(path)  # An attempt that was rolled back may have left one.
    document = Document.objects.create(
        study=study,
        sha256=digest,
        kind=extraction.kind,
        file=default_storage.save(path, ContentFile(source.data)),
        size=len(source.data),
        text=extraction.text,
        text_sha256=sha256(extraction.text.encode()).hexdigest(),
        length=len(extraction.text),
        markup=extraction.markup,
        outline=extraction.outline,
        notices=extraction.notices,
    )
    if extraction.pages:
        pages = enumerate(extraction.pages, start=1)
        Page.objects.bulk_create(Page(document=document, number=number, **vars(page)) for number, page in pages)
        for number, image in enumerate(extraction.first_images, start=1):
            keep_image(document, number, PAGE_WIDTHS[0], image)
    return document


def store_policy(*, study: Study, name: str, text: str) -> Policy:
    from documents.formats.markdown import policy_html  # The parsers stay off the server's start-up.

    text = storable(text)
    digest = sha256(text.encode()).hexdigest()
    return Policy.objects.create(study=study, name=name, text=text, html=policy_html(text), sha256=digest)
