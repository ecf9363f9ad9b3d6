"""What the experts and the arms read: documents and policies."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator

from django.core.files.storage import default_storage

from blindgold.verification.evidence import Evidence, mismatches
from documents.models import Document
from studies.hashing import digest_bytes


def file_fault(path: str, sha256: str) -> str | None:
    try:
        with default_storage.open(path) as file:
            return None if hashlib.file_digest(file, "sha256").hexdigest() == sha256 else "does not match its hash"
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read: {error.strerror}"


def check_documents(evidence: Evidence) -> Iterator[str]:
    """The hashes themselves are held to the plan by `check_cases`."""
    keys = defaultdict(list)
    for key, document_id in evidence.study.cases.values_list("key", "document"):
        keys[document_id].append(key)
    documents = Document.objects.filter(pk__in=evidence.study.cases.values("document")).order_by("sha256")
    for document in documents.only("file", "sha256", "text", "text_sha256", "length").iterator(20):
        faults = []
        if fault := file_fault(str(document.file), document.sha256):
            faults.append(f"file {fault}")
        if (digest_bytes(document.text.encode()), len(document.text)) != (document.text_sha256, document.length):
            faults.append("text does not match its hash or its length")
        yield from (f"{evidence.case(key)}: the document’s {fault}." for key in keys[document.pk] for fault in faults)


def check_policies(evidence: Evidence) -> Iterator[str]:
    study = evidence.study
    recorded = [
        *study.plan.body["policies"].items(),
        *((event.data["policy"], event.data["new"]) for event in evidence.events("policy replaced")),
    ]
    policies = list(study.policies.order_by("pk"))
    for name, fault in mismatches(recorded, [(policy.name, policy.sha256) for policy in policies]):
        yield f"A version of the policy “{name}” {fault}."
    latest = {policy.name: policy for policy in policies}
    for policy in policies:
        if digest_bytes(policy.text.encode()) != policy.sha256:
            yield f"The text of the policy “{policy}” does not match its hash."
        if (policy.replaced_at is None) != (policy == latest[policy.name]):
            yield f"The version in force of the policy “{policy}” is not the last one."
    for key in study.cases.exclude(policy__in=latest.values()).values_list("key", flat=True):
        yield f"{evidence.case(key)} is not under the last version of its policy."
