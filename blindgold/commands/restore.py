import argparse
from pathlib import Path

from blindgold.operations.backups.restoring import restore_backup
from studies.models import Study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file that blindgold backup wrote")


def run(args: argparse.Namespace) -> None:
    restore_backup(args.file)
    names = sorted(Study.objects.values_list("name", flat=True))
    print(f"Restored {', '.join(names) or 'the accounts'}. People sign in again with the passwords they had.")
