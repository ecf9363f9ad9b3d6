"""How classes and numbers read. These are filters in every template, and plain functions for the command line."""

from django import template

register = template.Library()


@register.filter
def class_name(label: str) -> str:
    """`non_compliant` reads as "Non compliant"."""
    words = label.replace("_", " ")
    return words[:1].upper() + words[1:]


@register.filter
def percent(share: float | None, places: int = 0) -> str:
    return "undefined" if share is None else f"{share:.{places}%}"


@register.filter
def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
