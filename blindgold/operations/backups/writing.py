import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from blindgold import __version__
from blindgold.operations.backups.contents import FILES, FORMAT, MANIFEST, table_entry
from blindgold.operations.backups.tables import our_models, snapshot, write_rows
from blindgold.operations.upgrade import LIBRARY_APPS
from documents.models import Document
from sampling.models import Plan
from studies.errors import Refused
from studies.models import Study


@dataclass(frozen=True)
class Written:
    studies: int
    missing_files: list[str]


def write_backup(path: Path) -> Written:
    """The file appears only once it is whole, and only its owner can read it."""
    with tempfile.TemporaryDirectory(prefix=".unfinished-backup-", dir=path.parent) as folder:
        draft = Path(folder) / path.name
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup:
                written = fill(backup)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return written


def fill(backup: ZipFile) -> Written:
    with snapshot():
        migrations = sorted(MigrationRecorder(connection).applied_migrations())
        for model in our_models(apps):
            with backup.open(table_entry(model), "w", force_zip64=True) as entry:
                write_rows(model, entry)
        folders = {study.folder for study in Study.objects.all()}
        needed = {*Document.objects.values_list("file", flat=True), *Plan.objects.values_list("archive", flat=True)}
    # A file is stored before its row and never changes, so only a deletion can have taken one since the snapshot.
    for name in stored_files(folders):
        try:
            backup.write(settings.MEDIA_ROOT / name, FILES + name)
        except FileNotFoundError:
            continue
        needed.discard(name)
    if folders - {study.folder for study in Study.objects.all()}:
        raise Refused("A study was deleted while the backup was being written. Run it again.")
    manifest = {
        "format": FORMAT,
        "blindgold": __version__,
        "made_at": timezone.now().isoformat(),
        "migrations": [[app, name] for app, name in migrations if app not in LIBRARY_APPS],
        "entries": backup.namelist(),
    }
    backup.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return Written(len(folders), sorted(needed))


def stored_files(study_folders: set[str]) -> Iterator[str]:
    """All but page images, which are drawn again on demand, and studies that were not yet saved."""

    def fail(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise error

    for folder, subfolders, names in os.walk(settings.MEDIA_ROOT, onerror=fail, followlinks=True):
        here = Path(folder).relative_to(settings.MEDIA_ROOT)
        if here.as_posix() == "studies":
            subfolders[:] = [name for name in subfolders if f"studies/{name}" in study_folders]
        elif here.as_posix() in study_folders:
            subfolders[:] = [name for name in subfolders if name != "cache"]
        yield from ((here / name).as_posix() for name in sorted(names))
