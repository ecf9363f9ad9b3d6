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
    # A study can be closed with no case opened, when all its labels are inherited.
    started_at = study.first_opened_at or study.closed_at
    return Standing.BEFORE_SCORES if started_at and signed_at >= started_at else Standing.BEFORE_LABELLING
