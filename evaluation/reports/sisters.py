"""The other studies on an archive, which a report lists so that nobody can shop for a seed.

The reader need not belong to them, so they learn a study's name and, once it is frozen, its seed and outcomes. Of
its arms and rules they learn only whether a rule is the one that they are reading about.
"""

from typing import Any

from evaluation.models import Comparison, DeletedStudy
from evaluation.reports.results import Results
from studies.hashing import digest
from studies.models import Study


def other_studies(comparison: Comparison) -> list[dict[str, Any]]:
    study = comparison.study
    archive, rule = study.plan.archive_sha256, rule_hash(comparison)
    sisters = Study.objects.filter(plan__archive_sha256=archive).exclude(pk=study.pk).order_by("pk")
    return [
        {
            "name": trace.name,
            "seed": trace.seed,
            "deleted": trace.pk is not None,
            "outcomes": [{"outcome": outcome, "same_rule": theirs == rule} for theirs, outcome in trace.outcomes],
        }
        for trace in [*map(trace_of, sisters), *DeletedStudy.objects.filter(archive_sha256=archive)]
    ]


def leave_trace(study: Study) -> None:
    """Call it in the transaction that deletes a study. One whose labels nobody could read yet leaves nothing."""
    if study.closed_at:
        trace_of(study).save()


def trace_of(study: Study) -> DeletedStudy:
    """What would be left of the study if it were deleted now."""
    trace = DeletedStudy(archive_sha256=study.plan.archive_sha256, name=study.name)
    if study.is_frozen:
        results = Results(study)
        trace.seed = study.plan.body["settings"]["sample"]["seed"]
        trace.outcomes = [
            [rule_hash(comparison), results.decision(comparison, results.gold_set_of(comparison)).outcome.value]
            for comparison in study.comparisons.all()
            if comparison.has_report
        ]
    return trace


def rule_hash(comparison: Comparison) -> str:
    """The text names both arms and every threshold."""
    return digest(comparison.text.casefold())
