"""Queries whose SQL is composed once, for the path that an expert waits on after every label.

Composing a query takes the ORM five times as long as running it, which was half the time of that path.
Everywhere else, use plain querysets.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.models.query import get_related_populators

Row = TypeVar("Row", bound=models.Model)


class Slot(models.Expression):
    """Stands in a filter for the value that each call gives under this name."""

    def __init__(self, name: str, field: type[models.Field] = models.BigIntegerField) -> None:
        super().__init__(output_field=field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)

    def filled(self, values: dict[str, Any]) -> Any:
        return self.output_field.get_db_prep_value(values[self.name], connection)


class First(Generic[Row]):
    """`First(lambda: queryset)(**slots)` gives the queryset's first row with its `select_related` rows, or None."""

    def __init__(self, queryset: Callable[[], models.QuerySet[Row]]) -> None:
        self.queryset = queryset

    @cached_property
    def composed(self) -> tuple[Any, str, tuple[Any, ...]]:
        compiler = self.queryset()[:1].query.get_compiler(DEFAULT_DB_ALIAS)
        return compiler, *compiler.as_sql()

    def __call__(self, **values: Any) -> Row | None:
        compiler, sql, params = self.composed
        with connection.cursor() as cursor:
            cursor.execute(sql, [each.filled(values) if isinstance(each, Slot) else each for each in params])
            rows = cursor.fetchall()
        return next((self.build(row) for row in compiler.apply_converters(rows, self.converters)), None)

    @cached_property
    def converters(self) -> Any:
        compiler = self.composed[0]
        return compiler.get_converters([column for column, *_ in compiler.select])

    @cached_property
    def related(self) -> list[Any]:
        compiler = self.composed[0]
        return get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def build(self, row: list[Any]) -> Row:
        model = self.composed[0].klass_info["model"]
        names = [field.attname for field in model._meta.concrete_fields]
        instance = model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
        for populator in self.related:
            populator.populate(row, instance)
        return instance
