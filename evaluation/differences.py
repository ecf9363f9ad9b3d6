"""What sets two arms apart. A comparison that changes several things cannot say which of them mattered."""

from evaluation.figures import in_a_row
from evaluation.models import Arm


def traits(arm: Arm) -> dict[str, object]:
    """None is not stated. An arm that states its protocol and lists no skills or guardrails has none."""
    return {
        "protocol": arm.protocol.casefold() or None,
        "models": {name.casefold() for name in arm.model_names} or None,
        "skills": set(arm.skills) if arm.protocol or arm.skills else None,
        "guardrails": set(arm.guardrails) if arm.protocol or arm.guardrails else None,
        "policy text": arm.policy_hash or None,
        "document text": arm.document_hash or None,
    }


def differences_between(first: Arm, second: Arm) -> list[str]:
    ours, theirs = traits(first), traits(second)
    return [name for name in ours if None not in (ours[name], theirs[name]) and ours[name] != theirs[name]]


def difference_warning(first: Arm, second: Arm) -> str | None:
    if len(found := differences_between(first, second)) < 2:
        return None
    return (
        f"{first} and {second} differ in more than one thing: {in_a_row(found)}. "
        "The comparison cannot say which of these made the difference."
    )
