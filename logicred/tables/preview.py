"""The first rows and columns of a table, to look at."""

from typing import TYPE_CHECKING

from logicred.runtime.layout import Tabular
from logicred.runtime.markup import SHOWN

if TYPE_CHECKING:
    from logicred.tables.table import DecisionTable


def preview_of(table: "DecisionTable") -> Tabular:
    objects = range(min(len(table), SHOWN))
    head = table.take(objects).all_columns
    columns: list[list[object]] = [[each.name, *each.cells()] for each in head]
    if len(columns) > SHOWN:
        columns[SHOWN - 2 : -1] = [["..."] * len(columns[0])]
    header, *rows = zip(["", *objects], *columns, strict=True)
    return Tabular(header, [*rows, *[["..."] * len(header)] * (len(table) > SHOWN)])
