"""CSV and its relatives with semicolons, tabs or bars."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice

from sampling.formats.grid import ROWS_SEARCHED, Grid, Record, find_header, matches, span
from sampling.formats.text import MAX_LINE_CHARACTERS, TextFile
from sampling.writing import unguarded
from studies.errors import Refused

DELIMITERS = ",;\t|"
SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)

csv.field_size_limit(MAX_LINE_CHARACTERS)


def read_delimited(text: TextFile, wanted: Collection[str]) -> Grid | None:
    declared = SEP_LINE.fullmatch(next(text.lines(), "").removeprefix("\ufeff"))
    delimiters = [mark for mark in DELIMITERS if declared and mark == declared[1]] or DELIMITERS

    def records(delimiter: str) -> Iterator[Record]:
        # A spreadsheet hides the sep= line, so it takes no row number.
        return parse(islice(text.lines(), 1 if declared else 0, None), delimiter, name=text.name)

    tops = {delimiter: readable_top(records(delimiter)) for delimiter in delimiters}
    delimiter = max(tops, key=lambda delimiter: fit(tops[delimiter], wanted))
    header = find_header(tops[delimiter], wanted)
    if header is None:
        next((cells for _, cells in records(delimiter) if span(cells)), None)  # Raises what cut the top short.
        return None
    return Grid(header[1], lambda: islice(records(delimiter), header[0], None))


def parse(lines: Iterator[str], delimiter: str, *, name: str) -> Iterator[Record]:
    first = next(lines, "").removeprefix("\ufeff")
    reader = csv.reader(chain([first], lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            yield number, list(map(unguarded, cells)) if "'" in "".join(cells) else cells
    except csv.Error as error:
        raise Refused(
            f"{name}, row {number + 1}: a quotation mark is not closed or is out of place, or a cell has over "
            f"{MAX_LINE_CHARACTERS:,} characters. Mend the row, or save the file again from a spreadsheet."
        ) from error


def readable_top(records: Iterator[Record]) -> list[Record]:
    """The first filled rows, their cells cut short. A wrong delimiter often makes quoting look broken."""
    top: list[Record] = []
    with suppress(Refused):
        for number, cells in islice((record for record in records if span(record[1])), ROWS_SEARCHED):
            top.append((number, [cell[:500] for cell in cells]))
    return top


def fit(top: list[Record], wanted: Collection[str]) -> tuple[int, int, int]:
    """How well a delimiter explains the top of a file: by the columns it reveals, then by rows of equal width."""
    header = find_header(top, wanted)
    if header is None:
        return 0, 0, 0
    width = len(header[1])
    return matches(header[1], wanted), sum(len(cells) == width > 1 for _, cells in top), width
