import pytest

from tests.setup.wizard import Wizard


@pytest.fixture
def lead(db):
    return Wizard()
