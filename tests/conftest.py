import pytest
from hypothesis import settings

from tests.support.cast import Cast, write_study

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def make_cast(db, tmp_path):
    """Takes the options of `write_study`, and `join=False` to leave the invitations unused."""

    def make(*, join=True, **options):
        return Cast(write_study(tmp_path / options.get("name", "trial"), **options), join=join)

    return make


@pytest.fixture
def cast(make_cast):
    return make_cast()
