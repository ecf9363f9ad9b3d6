import json
from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import format_html

from evaluation import figures
from evaluation.standing import Standing

register = template.Library()

register.filter(figures.share)
register.filter(figures.share_range)
register.filter(figures.points)
register.filter(figures.points_range)
register.filter(figures.amount)
register.filter(figures.amount_range)
register.filter(figures.roughly)
register.filter(figures.decimals)
register.filter(figures.p_value)
register.filter(figures.moment)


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
