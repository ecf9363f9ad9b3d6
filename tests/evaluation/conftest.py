import pytest

from tests.evaluation.actions import arm_file, sign, upload, write_comparison
from tests.support.cast import NO, YES


@pytest.fixture
def decided(cast):
    """The arm `new` is right on every case. The gold set has one positive case, and one is ambiguous."""
    positive = cast.overlap[0]
    upload(cast, "new", arm_file(cast, lambda case: NO if case.key == positive else YES, confidence=0.9, tokens=500))
    write_comparison(cast)
    sign(cast.lead, cast.analyst)
    return cast.advance_to("frozen")
