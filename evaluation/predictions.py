"""Reading an arm's answers from a table: `id, verdict`, and optionally `confidence, latency_ms, cost, tokens`."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

from evaluation.answers import Answer
from sampling.numbers import decimal_mark_of, readings
from sampling.spelling import listed, loose, quoted
from sampling.tables import NO_NUMBER, NO_OPTIONS, Row, Table, TableOptions, read_table

# The most that each number can be. None is below 0.
LIMITS = {"confidence": 1, "latency_ms": 10**12, "cost": 10**12, "tokens": 10**12}
NO_ROW = Answer(failure="The file has no verdict for this case.")


def read_predictions(
    source: Path | IO[bytes],
    *,
    cases: Mapping[str, str],
    verdict_of: Callable[[Table, Row], str | None],
    warn: Callable[[str], None],
    name: str | None = None,
    options: TableOptions = NO_OPTIONS,
) -> dict[str, Answer]:
    """The answers by case. `cases` leads from each id that the file may use to the case that it names.

    Rows outside the sample are checked like the others and no complaint quotes an id, so that a refusal does
    not tell which archive rows were drawn. A row with no verdict is no answer.
    """
    answers: dict[str, Answer] = {}
    first_rows: dict[str, int] = {}
    with read_table(source, name=name, required=["id", "verdict"], optional=list(LIMITS), options=options) as table:
        for row in table:
            answer = read_answer(table, row, verdict_of(table, row) or "")
            case = cases.get(row["id"], row["id"])
            if not case:
                table.complain(row, "the id is empty.")
            elif first_rows.setdefault(case, row.number) != row.number:
                table.complain(row, f"its id repeats that of {table.grid.unit} {first_rows[case]}. Keep one of them.")
            elif row["id"] in cases and answer.verdict:
                answers[case] = answer
        if not answers and not table.problems:
            table.problems.append(
                f"{table.name} has no verdict for any sampled case. Its ids must be the archive's or the cases' keys."
            )
    for sentence in unread_columns(table):
        warn(sentence)
    return answers


def unread_columns(table: Table) -> Iterator[str]:
    """A column such as `latency` or `total_tokens` was probably meant to be read, but its unit would be a guess."""
    for column in LIMITS:
        stem = column.removesuffix("_ms").removesuffix("s")
        if not table.has(column) and (alike := [heading for heading in table.header if stem in loose(heading)]):
            yield f"In {table.name}, {listed(alike)} was not read: only a column called {quoted(column)} is."


def read_answer(table: Table, row: Row, verdict: str) -> Answer:
    confidence, latency, cost = (measured(table, row, column) for column in ("confidence", "latency_ms", "cost"))
    return Answer(verdict, confidence, latency, cost, token_count(table, row))


def measured(table: Table, row: Row, column: str) -> float | None:
    settle_mark(table, row, column)
    value = table.number(row, column)
    if value is not None and not 0 <= value <= LIMITS[column]:
        table.complain(row, f"the {column} {quoted(row[column])} is not between 0 and {LIMITS[column]:,}.")
        return None
    return value


def token_count(table: Table, row: Row) -> int | None:
    if row["tokens"].lower() in NO_NUMBER:
        return None
    count = whole_number(table, row, "tokens")
    if count is None or not 0 <= count <= LIMITS["tokens"]:
        table.complain(row, f"the tokens {quoted(row['tokens'])} are not a whole number from 0 to a trillion.")
        return None
    return count


def whole_number(table: Table, row: Row, column: str) -> int | None:
    """In a count, the mark in 1,234 separates thousands. So does that in 150.000, unless the file shows otherwise."""
    counts = {mark: int(value) for mark, value in readings(row[column]).items() if value.is_integer()}
    if len(set(counts.values())) > 1:
        settle_mark(table, row, column)
        if mark := table.options.decimal_mark or table.decimal_marks[column]:
            return counts[mark]
    return max(counts.values(), default=None)


def settle_mark(table: Table, row: Row, column: str) -> None:
    """A column of values such as 3.928 cannot show its own decimal mark, but the other measures may."""
    if column not in table.decimal_marks and len(set(readings(row[column]).values())) > 1:
        others = (text for other in LIMITS if table.has(other) for text in table.texts(other))
        table.decimal_marks[column] = decimal_mark_of(table.texts(column)) or decimal_mark_of(others)
