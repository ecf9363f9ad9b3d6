"""The inline styles that carry a contract's meaning, turned into the reader's own classes."""

import re

MAX_INDENT = 6
POINTS_PER_INDENT = 24
POINTS = {"pt": 1, "px": 0.75, "in": 72, "cm": 28.3, "mm": 2.83, "em": 11, "%": 5}
LIST_STYLES = {
    "none": "none",
    "decimal": "1",
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
}


def is_hidden(attributes: dict[str, str]) -> bool:
    style = _declarations(attributes)
    return "hidden" in attributes or style.get("display") == "none" or style.get("visibility") == "hidden"


def list_style(attributes: dict[str, str]) -> str:
    """How a list is numbered, spelt as in the `type` attribute, or "none"."""
    style = _declarations(attributes)
    return LIST_STYLES.get(style.get("list-style-type") or style.get("list-style", ""), attributes.get("type", ""))


def classes(tag: str, attributes: dict[str, str]) -> list[str]:
    style = _declarations(attributes)
    alignment = "center" if tag == "center" else style.get("text-align") or attributes.get("align", "").lower()
    decoration = style.get("text-decoration", "") + style.get("text-decoration-line", "")
    indent = min(round(_points(style.get("margin-left", "")) / POINTS_PER_INDENT), MAX_INDENT)
    applies = {
        "centre": alignment == "center" and tag != "table",
        "right": alignment == "right" and tag != "table",
        "bold": re.search(r"bold|\b[6-9]00\b", style.get("font-weight", "") + style.get("font", "")),
        "italic": "italic" in style.get("font-style", "") + style.get("font", ""),
        "underlined": "underline" in decoration,
        "struck": "line-through" in decoration,
        "capitals": style.get("text-transform") == "uppercase",
        "first-line": _points(style.get("text-indent", "")) > 0,
        f"indent-{indent}": indent > 0 and tag not in ("td", "th", "table"),
        "ruled": tag == "table" and attributes.get("border", "0") != "0",
        "rule-below": "solid" in style.get("border-bottom", ""),
        "preformatted": tag == "pre",
    }
    return [f"doc-{name}" for name, wanted in applies.items() if wanted]


def _declarations(attributes: dict[str, str]) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in attributes.get("style", "").lower().split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}


def _points(length: str) -> float:
    match = re.fullmatch(r"([0-9]{0,5}\.?[0-9]{1,9})(pt|px|in|cm|mm|em|%)", length)
    return float(match[1]) * POINTS[match[2]] if match else 0
