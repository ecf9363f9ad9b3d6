from blindgold.creation.sources import Documents
from documents.values import Unreadable
from sampling.archive import Decision


def document_size(decision: Decision, documents: Documents | None) -> int:
    """The size of its file, or of its text in the archive. A missing document has none."""
    try:
        return documents.size(decision.document) if documents else decision.text_length
    except Unreadable:
        return 0
