from collections.abc import Iterator
from contextlib import contextmanager

from studies.errors import Refused


@contextmanager
def gathered(problems: list[str]) -> Iterator[None]:
    """Note a refusal and carry on after the block, so that a person hears of every problem at once."""
    try:
        yield
    except Refused as refusal:
        problems.extend(refusal.args)
