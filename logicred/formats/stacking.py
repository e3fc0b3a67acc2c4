"""Two files as one table, so that their cells are equal exactly as if they were one file."""

from dataclasses import replace

import numpy as np

from logicred.dynamic.growth import as_rows_of
from logicred.formats.assembly import table_of
from logicred.formats.grid import Grid, Layout
from logicred.formats.writing import as_text
from logicred.tables.cells import number
from logicred.tables.column import Column
from logicred.tables.names import LAST
from logicred.tables.table import DecisionTable


def stacked(base: DecisionTable, more: DecisionTable, spellings: str) -> DecisionTable:
    """The objects of `base` and then of `more`. Each keeps the source row of its own file."""
    pairs = list(zip(base.all_columns, as_rows_of(base, more, None).all_columns, strict=True))
    grid = Grid(
        [_stacked(*map(as_text, pair)) for pair in pairs],
        declared=True,
        textual=frozenset(each.name for pair in pairs for each in pair if _has_numerals(each)),
        decimal_comma=True,
    )
    nominal = [column.name for column in base.columns if column.nominal]
    decision = LAST if base.decision_column else None
    both = table_of(grid, Layout(), (), decision, (), "value", spellings, "stop", nominal)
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


def _has_numerals(column: Column) -> bool:
    """Whether its reader kept texts such as 007 from being numbers."""
    return any(isinstance(each, str) and number(each) is not None for each in column.values)
