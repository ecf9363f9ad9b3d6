import pytest

from tests.support.server import installation


@pytest.fixture
def site():
    with installation() as site:
        yield site
