import pytest

from tests.support.server import installation


@pytest.fixture(scope="session")
def original():
    """A populated installation, which no test changes, with its backup in `backup.zip`."""
    with installation(sqlite=True) as site:
        site.populate()
        site.run("backup", "backup.zip")
        yield site


@pytest.fixture(scope="session")
def backup(original):
    return original.folder / "backup.zip"


@pytest.fixture
def site(backup):
    """A copy of `original`, on the database under test."""
    with installation() as site:
        site.run("restore", backup)
        yield site
