"""Reading a ratings file: one row for each rater's label on an item."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from adjudication.coefficients import Item
from sampling.spelling import loose, quoted
from sampling.tables import TableOptions, read_table
from studies.errors import Refused

MAX_CLASSES = 100
MAX_RATERS = 200


def read_ratings(path: Path, *, labels: Sequence[str], options: TableOptions) -> tuple[list[Item], list[str]]:
    """The items and the classes. Without declared `labels`, the classes are those in the file."""
    if len(set(map(loose, labels))) < len(labels):
        raise Refused("--labels names a class twice. Give each class once.")
    items: dict[str, dict[str, str]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    with read_table(path, required=["item", "rater", "label"], options=options) as table:
        for row in table:
            item, rater, typed = row["item"], row["rater"], row["label"]
            if not typed:
                continue  # A missing rating.
            label = table.choice(row, "label", labels) if labels else spellings.setdefault(loose(typed), typed)
            if not item or not rater:
                table.complain(row, f"the {'rater' if item else 'item'} is empty.")
            elif rater in items[item]:
                table.complain(row, f"{quoted(rater)} has already rated {quoted(item)}. Keep one rating.")
            elif label:
                items[item][rater] = label
    classes = list(labels) or sorted(spellings.values(), key=loose)
    check_size(path.name, raters=len({rater for item in items.values() for rater in item}), classes=len(classes))
    return list(items.values()), classes


def check_size(name: str, *, raters: int, classes: int) -> None:
    if raters > MAX_RATERS or classes > MAX_CLASSES:
        raise Refused(
            f"{name} has {raters:,} raters and {classes:,} classes, and the limits are {MAX_RATERS} and "
            f"{MAX_CLASSES}. Check that its columns are named correctly."
        )
    if raters < 2:
        raise Refused(f"Agreement needs ratings from at least two raters, and {name} has {raters}.")
