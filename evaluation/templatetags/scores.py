import json
from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html

from evaluation import figures
from evaluation.standing import Standing

register = template.Library()

FILTERS = ("share", "share_range", "points", "points_range", "amount", "amount_range", "roughly", "p_value", "moment")
for name in FILTERS:
    register.filter(getattr(figures, name))


@register.filter
def standing(name: str) -> str:
    return Standing(name).label


@register.simple_tag
def figure(found: Any) -> str:
    """A weighted share with its interval, from a `Figure` or its dictionary."""
    values = found if isinstance(found, Mapping) else vars(found)
    if not values["interval"]:
        return figures.UNDEFINED
    estimate, interval = figures.share(values["estimate"]), figures.share_range(values)
    return format_html('{} <span class="interval">({})</span>', estimate, interval)


@register.filter
def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False)
