"""XLSX workbooks."""

import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date, time
from functools import partial
from itertools import islice
from typing import IO, NamedTuple

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sampling.formats.grid import ROWS_SEARCHED, Grid, Record, find_header, matches, span
from sampling.spelling import listed, match_name, quoted
from studies.errors import Refused

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 50_000_000
CELL_WITH_CONTENT = re.compile(rb""" r=["']([A-Za-z]+)(\d+)["'][^>/]*>""")


class Merge(NamedTuple):
    first_row: int
    last_row: int
    place: int


def read_workbook(file: IO[bytes], wanted: Collection[str], *, name: str, sheet: str | None) -> Grid | None:
    with damage_refused(name):
        book = open_book(file, name)
        grids = {title: read_sheet(book.get_sheet_by_name(title), wanted, name) for title in titles(book, sheet, name)}
    tables = {title: grid for title, grid in grids.items() if grid}
    scores = {title: (matches(grid.header, wanted), span(grid.header) > 1) for title, grid in tables.items()}
    best = [title for title in tables if scores[title] == max(scores.values())]
    if len(best) > 1:
        raise Refused(
            f"{name} has a table on several sheets: {listed(best)}. Set the sheet (--sheet) to one of them, or save "
            "that one as a file of its own."
        )
    return tables[best[0]] if best else None


def sheet_titles(file: IO[bytes], *, name: str) -> list[str]:
    with damage_refused(name):
        return titles(open_book(file, name), None, name)


def open_book(file: IO[bytes], name: str) -> CalamineWorkbook:
    check_size(file, name)
    file.seek(0)
    return CalamineWorkbook.from_filelike(file)


@contextmanager
def damage_refused(name: str) -> Iterator[None]:
    try:
        yield
    except (Refused, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # A panic in the reader's Rust code is no Exception.
        raise Refused(f"{name} is damaged or is not a workbook. Save it again as XLSX or CSV.") from error


def check_size(file: IO[bytes], name: str) -> None:
    """The reader allocates a sheet's whole rectangle, so one stray cell far from the table could end the process."""
    with zipfile.ZipFile(file) as package:
        if "xl/workbook.xml" not in package.namelist():
            raise Refused(f"{name} is not an XLSX workbook. Save the table as XLSX or CSV.")
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
            raise Refused(f"{name} unpacks to over {MAX_UNPACKED_BYTES // 10**6:,} MB, the limit. Save it as CSV.")
        for part in package.infolist():
            if "sheet" in part.filename.lower():
                with package.open(part) as xml:
                    if rectangle(xml) > MAX_SHEET_CELLS:
                        raise Refused(
                            f"{name} has a sheet that spans over {MAX_SHEET_CELLS:,} cells, the limit. "
                            "Delete anything far below or beside the table, or save it as CSV."
                        )


def rectangle(xml: IO[bytes]) -> int:
    width, height, tail = 0, 0, b""
    for block in iter(partial(xml.read, 1 << 20), b""):
        if found := CELL_WITH_CONTENT.findall(tail + block):
            columns, rows = zip(*found, strict=True)
            width = max(width, *map(column_number, set(columns)))
            height = max(height, *map(int, set(rows)))
        tail = block[-200:]
    return width * height


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[:8][::-1]))


def titles(book: CalamineWorkbook, chosen: str | None, name: str) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if chosen is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if title := match_name(chosen, [sheet.name for sheet in sheets]):
        return [title]
    raise Refused(f"{name} has no sheet {quoted(chosen)}. Its sheets are {listed(sheet.name for sheet in sheets)}.")


def read_sheet(sheet: CalamineSheet, wanted: Collection[str], name: str) -> Grid | None:
    def records() -> Iterator[Record]:
        with damage_refused(name):
            for number, cells in enumerate(sheet.iter_rows(), 1):
                yield number, [as_text(cell) for cell in cells]

    if sheet.start is None:
        return None
    header = find_header(list(islice((record for record in records() if span(record[1])), ROWS_SEARCHED)), wanted)
    if header is None:
        return None
    merges = [
        Merge(top + 1, bottom + 1, left - sheet.start[1])
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or []
        if header[0] <= top < bottom and 0 <= left - sheet.start[1] < len(header[1])
    ]
    return Grid(header[1], lambda: filled_down(islice(records(), header[0], None), merges), lambda: sheet.height)


def filled_down(records: Iterator[Record], merges: list[Merge]) -> Iterator[Record]:
    """A cell merged over several rows is stored in the first alone, but reads as the value of each."""
    ends = {(merge.first_row, merge.place): merge.last_row for merge in merges}
    places = {merge.place for merge in merges}
    above: dict[int, tuple[int, str]] = {}
    for number, cells in records:
        for place in places:
            if (number, place) in ends:
                above[place] = ends[number, place], cells[place]
            elif place in above and number <= above[place][0]:
                cells[place] = above[place][1]
        yield number, cells


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return value.isoformat() if isinstance(value, date | time) else str(value)
