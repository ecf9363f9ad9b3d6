"""What a command needs before it can use the database."""

import contextlib
import os
from collections.abc import Iterator

import django
from django.apps import apps
from django.core.management import call_command
from django.db import connection


def load_django() -> None:
    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = "blindgold.settings"
        django.setup()


@contextlib.contextmanager
def opened() -> Iterator[None]:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)
    yield
