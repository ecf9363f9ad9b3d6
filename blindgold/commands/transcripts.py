import argparse
import sys
from pathlib import Path

from evaluation.runs.transcripts import export_transcripts, run_named
from studies.services import study_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study")
    parser.add_argument("arm")
    parser.add_argument("--output", type=Path, metavar="FILE", help="instead of standard output")


def run(args: argparse.Namespace) -> None:
    data = export_transcripts(run_named(study_named(args.study), args.arm), by=None)
    if args.output:
        args.output.write_bytes(data)
    else:
        sys.stdout.buffer.write(data)
