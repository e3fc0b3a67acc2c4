"""Two files as one table, so that their cells are equal exactly as if they were one file."""

from dataclasses import replace

import numpy as np

from logicred.column import Column
from logicred.dynamic.growth import as_rows_of
from logicred.formats.values import interpreted, texts_of
from logicred.table import DecisionTable


def stacked(base: DecisionTable, more: DecisionTable, spellings: str) -> DecisionTable:
    """The objects of `base` and then of `more`. Each keeps the source row of its own file."""
    pairs = zip(base.all_columns, as_rows_of(base, more, None).all_columns, strict=True)
    columns = [_stacked(upper, lower, spellings) for upper, lower in pairs]
    decision = columns.pop() if base.decision_column else None
    rows = np.concatenate([base.source_rows, more.source_rows])
    return DecisionTable(tuple(columns), decision, base.missing, rows)


def _stacked(upper: Column, lower: Column, spellings: str) -> Column:
    first, second = upper.compacted(), lower.compacted()
    codes = np.concatenate([first.codes, second.codes + len(first.values)])
    together = replace(first, codes=codes, values=(*first.values, *second.values))
    together = together.recoded(None if value is None else str(value) for value in together.values)
    return interpreted(together, texts_of(together, ()), spellings, decimal_comma=False)
