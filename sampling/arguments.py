"""An archive and a design as command-line arguments."""

import argparse
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from sampling.allocation import ALLOCATIONS
from sampling.archive import Archive, Columns, read_archive, read_second_arm
from sampling.draw import Design, Verdicts
from sampling.spelling import loose
from sampling.tables import add_table_options, opened, read_table, table_options
from studies.errors import Refused


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.strip().isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of {least} or more")
        return int(text)

    return whole_number


def column_names(text: str) -> tuple[str, ...]:
    return tuple({loose(name): name.strip() for name in text.split(",") if name.strip()}.values())


def add_design_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--strata", type=column_names, metavar="A,B", help="the columns whose values make the cells")
    add("--allocation", choices=ALLOCATIONS, default=Design.allocation, help="how cases are shared among the cells")
    add("--per-cell", type=at_least(1), metavar="N", help=f"cases from each cell, if equal ({Design.per_cell})")
    add("--size", type=at_least(1), metavar="N", help=f"cases in all, under the other allocations ({Design.size})")
    add("--arm", type=Path, metavar="FILE", help="the second arm's id and verdict, for a disagreement sample")
    add("--seed", type=at_least(0), default=Design.seed, metavar="N", help="the seed of the draw (%(default)s)")
    add("--exclude-first-days", type=at_least(0), default=0, metavar="N", help="leave out the archive's first days")
    add("--id-column", default="id", metavar="NAME", help="the column of ids (%(default)s)")
    add("--verdict-column", default="verdict", metavar="NAME", help="the column of verdicts (%(default)s)")
    add("--date-column", default="decided_at", metavar="NAME", help="the column of dates (%(default)s)")
    add_table_options(parser, dates=True)


def read_design(
    args: argparse.Namespace, *, if_present: Mapping[str, str] | None = None
) -> tuple[Archive, Design, Verdicts | None]:
    """Read the columns of `args.archive` that the design needs, and those of `if_present` (by field) that it has."""
    options, by_disagreement = table_options(args), args.allocation == "disagreement"
    if args.allocation == "equal" and args.size:
        raise Refused("An equal sample takes --per-cell. For --size, add --allocation proportional or disagreement.")
    if args.allocation != "equal" and args.per_cell and not args.size:
        print(f"--per-cell is for an equal sample. This one takes --size, which is {Design.size}.", file=sys.stderr)
    if args.strata is None and not by_disagreement:
        raise Refused('Name the columns that make the cells, such as --strata policy_area,verdict, or "" for one cell.')
    if by_disagreement and not args.arm:
        raise Refused("A disagreement sample needs the second arm's verdicts. Add --arm FILE.")
    strata, names = args.strata or (), {"id": args.id_column}
    with opened(args.archive) as file:
        if if_present or (by_disagreement and strata):
            wanted = [args.id_column, *strata, *(if_present or {}).values()]
            with read_table(file, name=args.archive.name, optional=wanted, options=options) as table:
                names |= {field: column for field, column in (if_present or {}).items() if table.has(column)}
                # A disagreement sample's strata make no cells, so one that the archive lacks does no harm.
                strata = tuple(column for column in strata if table.has(column) or not by_disagreement)
        names |= {"verdict": args.verdict_column} if args.arm else {}
        names |= {"date": args.date_column} if args.exclude_first_days else {}
        archive = read_archive(file, name=args.archive.name, columns=Columns(**names), strata=strata, options=options)
    design = Design(
        strata=strata,
        allocation=args.allocation,
        per_cell=args.per_cell or Design.per_cell,
        size=args.size or Design.size,
        seed=args.seed,
        exclude_first_days=args.exclude_first_days,
    )
    return archive, design, read_second_arm(args.arm, encoding=options.encoding) if args.arm else None
