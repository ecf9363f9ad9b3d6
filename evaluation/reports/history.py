"""Everything else that was tried, so that a report cannot be the lucky one of several without showing it."""

from typing import Any

from django.db.models import QuerySet

from evaluation.models import Comparison
from evaluation.reports.results import Results
from evaluation.standing import standing_of
from studies.audit import record
from studies.models import Study, User
from studies.services import lock

SISTER_DELETED = "sister study deleted"


def results_if_frozen(study: Study) -> Results | None:
    return Results(study) if study.is_frozen else None


def comparisons_of(study: Study, results: Results | None) -> list[dict[str, Any]]:
    """Withdrawn ones too."""
    return [describe(each, results) for each in study.comparisons.prefetch_related("signers", "signatures")]


def describe(comparison: Comparison, results: Results | None) -> dict[str, Any]:
    outcome = version = visible_at = None
    if results and comparison.has_report:
        gold_set = results.gold_set_of(comparison)
        outcome, version = results.outcome(comparison, gold_set).value, gold_set.version
        visible_at = results.scores_visible_at(comparison)
    return {
        "number": comparison.number,
        "candidate": comparison.candidate,
        "baseline": comparison.baseline,
        "rule": comparison.preset,
        "metric": comparison.metric,
        "thresholds": dict(sorted(comparison.thresholds.items())),
        "text": comparison.text,
        "written_at": comparison.created_at,
        "signatures": [{"signer": who, "signed_at": when} for who, when in comparison.signing_times().items()],
        "signed_at": comparison.signed_at,
        "standing": standing_of(comparison, visible_at).value,
        "withdrawn_at": comparison.withdrawn_at,
        "withdrawal_reason": comparison.withdrawal_reason,
        "outcome": outcome,
        "gold_version": version,
    }


def versions_of(comparison: Comparison, results: Results) -> list[dict[str, Any]]:
    return [
        {
            "version": gold_set.version,
            "reason": gold_set.reason,
            "made_at": gold_set.made_at,
            "sha256": gold_set.sha256,
            "outcome": results.outcome(comparison, gold_set).value,
        }
        for gold_set in results.gold_sets.values()
    ]


def sisters_of(study: Study) -> QuerySet[Study]:
    return Study.objects.filter(plan__archive_sha256=study.plan.archive_sha256).exclude(pk=study.pk).order_by("pk")


def other_studies(study: Study) -> list[dict[str, Any]]:
    deleted = study.events.filter(kind=SISTER_DELETED).values_list("data", flat=True)
    return [*map(outline, sisters_of(study)), *deleted]


def outline(study: Study) -> dict[str, Any]:
    """The reader need not belong to this study, so only its name, seed and outcomes are given."""
    shown = ("number", "candidate", "baseline", "rule", "outcome")
    comparisons = [
        {key: comparison[key] for key in shown} | {"withdrawn": bool(comparison["withdrawn_at"])}
        for comparison in comparisons_of(study, results_if_frozen(study))
    ]
    return {"name": study.name, "seed": sample_of(study)["seed"], "phase": study.phase, "comparisons": comparisons}


def leave_trace(study: Study, *, by: User | None) -> None:
    """Call it in the transaction that deletes a study, so that its outcome stays in its sisters' reports."""
    trace = outline(study) | {"phase": "deleted"}
    for sister in sisters_of(study):
        record(lock(sister), SISTER_DELETED, by=by, **trace)


def sample_of(study: Study) -> dict[str, Any]:
    settings = study.plan.body["settings"]["sample"]
    return {"seed": settings["seed"], "allocation": settings["allocation"], "excluded": study.plan.body["excluded"]}
