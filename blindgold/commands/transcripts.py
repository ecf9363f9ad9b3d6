import argparse
import sys
from pathlib import Path

from evaluation.runs.transcripts import run_named, transcript_lines
from studies.services import study_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study")
    parser.add_argument("arm")
    parser.add_argument("--output", type=Path, metavar="FILE", help="instead of standard output")


def run(args: argparse.Namespace) -> None:
    lines = transcript_lines(run_named(study_named(args.study), args.arm))
    if args.output:
        with args.output.open("w", encoding="utf-8", newline="") as file:
            file.writelines(lines)
    else:
        sys.stdout.writelines(lines)
