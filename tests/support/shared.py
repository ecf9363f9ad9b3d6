import os
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"


def shared(relative):
    """A path in the outside test data. Call it inside a test or a fixture."""
    path = SHARED / relative
    if not path.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"../shared/{relative} is absent")
    return path
