"""How much a signature is worth, which depends on what could be known when it was given."""

from datetime import datetime

from django.db.models import TextChoices

from evaluation.models import Comparison


class Standing(TextChoices):
    BEFORE_LABELLING = "before_labelling", "Signed before any expert opened a case"
    BEFORE_SCORES = "before_scores", "Signed before these scores could be seen"
    EXPLORATORY = "exploratory", "Exploratory"


def standing_of(comparison: Comparison, scores_visible_at: datetime | None) -> Standing:
    study, signed_at = comparison.study, comparison.signed_at
    if signed_at is None or (scores_visible_at and signed_at >= scores_visible_at):
        return Standing.EXPLORATORY
    started_at = study.first_opened_at or study.closed_at
    # The experts of an earlier study had opened the cases whose labels this one inherits.
    if (started_at and signed_at >= started_at) or study.cases.filter(inherited__isnull=False).exists():
        return Standing.BEFORE_SCORES
    return Standing.BEFORE_LABELLING
