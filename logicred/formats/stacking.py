"""Two files as one table, so that their cells are equal exactly as if they were one file."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from logicred.dynamic.growth import as_rows_of
from logicred.formats.assembly import AllBut, Choices, split_names, table_of
from logicred.formats.files import FilePath
from logicred.formats.grid import Declaration, Grid, Layout
from logicred.formats.reading import read_table
from logicred.formats.writing import spelled
from logicred.tables.cells import number
from logicred.tables.column import Column
from logicred.tables.names import LAST
from logicred.tables.table import DecisionTable


def read_like(base: DecisionTable, path: FilePath, reading: Mapping[str, Any]) -> DecisionTable:
    """More rows for a table that was read with these options. Its columns now go by their names."""
    roles = {column.name: column.declared for column in base.all_columns}
    parts: list[str | int] = []  # of a joint decision
    if base.decision_column and base.decision_column.as_written is None:
        parts = split_names(base.decision_column.name, ())
        del roles[base.decision_column.name]
    nominal = [name for name, role in roles.items() if role.type == "nominal"]
    nominal += [str(name) for name in split_names(reading["nominal"], ()) if name in parts]
    orders = {name: role.order for name, role in roles.items() if role.order}
    by_name = {
        "decision": base.decision,
        "ignore": reading["ignore"] and AllBut({*roles, *parts}),
        "nominal": reading["nominal"] and nominal,
        "orders": reading["orders"] and orders,
        "decreasing": (),
    }
    return read_table(path, **{**reading, **by_name})


def stacked(base: DecisionTable, more: DecisionTable, spellings: str) -> DecisionTable:
    """The objects of `base` and then of `more`. Each keeps the source row of its own file."""
    pairs = list(zip(base.all_columns, as_rows_of(base, more, None).all_columns, strict=True))
    columns = [
        _stacked(*(spelled(each, by_value=_is_declared_text(upper)) for each in (upper, lower)))
        for upper, lower in pairs
    ]
    declarations = {at: _declaration(*pair) for at, pair in enumerate(pairs)}
    grid = Grid(
        columns,
        declarations,
        header=True,
        missing_marks=(),
        decimal_comma=True,
        weighted=base.weighted or more.weighted,
    )
    both = table_of(
        grid, Layout(), Choices(LAST if base.decision_column else None, spellings=spellings)
    )
    rows = np.concatenate([base.source_rows, more.source_rows])
    return replace(
        both,
        missing=base.missing,
        source_rows=rows,
        notes=tuple(dict.fromkeys(base.notes + more.notes)),
    )


def _stacked(upper: Column, lower: Column) -> Column:
    codes = np.concatenate([upper.codes, lower.codes + len(upper.values)])
    together = Column(upper.name, codes, (*upper.values, *lower.values)).compacted()
    return together.recoded(together.values)


def _is_declared_text(column: Column) -> bool:
    return column.declared.type in ("nominal", "ordered")


def _declaration(upper: Column, lower: Column) -> Declaration:
    if _is_declared_text(upper):
        return Declaration(
            replace(upper.declared, order=tuple(map(str, upper.declared.order))), "listed"
        )
    # A reader may have kept texts such as 007 from being numbers.
    texts = (each for column in (upper, lower) for each in column.values if isinstance(each, str))
    return Declaration(
        upper.declared, "text" if any(number(each) is not None for each in texts) else "look"
    )
