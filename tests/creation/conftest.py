import zipfile

import pytest

from tests.support.cast import write_study
from tests.support.commands import blindgold


class StudyFolder:
    """The standing study's files, with one case drawn for every decision unless a test lowers `per_cell`."""

    def __init__(self, path):
        self.path, self.file = path, write_study(path, per_cell=99)

    def edit(self, old, new, name="study.toml"):
        text = (self.path / name).read_text()
        assert old in text
        (self.path / name).write_text(text.replace(old, new))

    def zip_documents(self, prefix="contracts/"):
        with zipfile.ZipFile(self.path / "all.zip", "w", zipfile.ZIP_DEFLATED) as package:
            for path in self.path.glob("filed-*"):
                package.write(path, prefix + path.name)
                path.unlink()
        self.edit("[archive]", '[archive]\ndocuments = "all.zip"')

    def create(self, *arguments):
        return blindgold("create", self.file, *arguments)


@pytest.fixture
def folder(db, tmp_path, settings):
    settings.MEDIA_ROOT = tmp_path / "storage"
    return StudyFolder(tmp_path / "study")
