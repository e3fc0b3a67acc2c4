"""New rows in the terms of an existing table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from logicred.errors import InputError
from logicred.runtime import markup
from logicred.tables.column import Column
from logicred.tables.frames import columns_of, decision_of
from logicred.tables.table import DecisionTable

SPARE_CODES = 64


class Codebook:
    """The code of each value of a table, and of new rows. It only grows, so it needs no undoing.

    New cells are read as the `originals`, the first table's columns, would read them.
    """

    def __init__(self, table: DecisionTable, originals: Sequence[Column]) -> None:
        self._originals = originals
        self._codes = [
            {value: code for code, value in enumerate(each.values)} for each in table.all_columns
        ]

    def trimmed(self, table: DecisionTable) -> tuple["Codebook", DecisionTable]:
        """Both without the values that have left the table, once those outnumber its rows.

        The first table's classes stay, since a kind may name them.
        """
        classes = self._originals[-1].values if table.decision_column else ()
        if max(map(len, self._codes), default=0) <= 2 * len(table) + len(classes) + SPARE_CODES:
            return self, table
        decision = table.decision_column
        table = replace(
            table,
            columns=tuple(column.compacted() for column in table.columns),
            decision_column=decision and decision.compacted(keep=len(classes)),
        )
        return Codebook(table, self._originals), table

    def extended(self, table: DecisionTable, added: DecisionTable) -> DecisionTable:
        """The table with more rows, which have its columns in its order."""
        columns = [
            self._extended(at, mine, theirs)
            for at, (mine, theirs) in enumerate(
                zip(table.all_columns, added.all_columns, strict=True)
            )
        ]
        decision = columns.pop() if table.decision_column else None
        rows = np.arange(len(table) + len(added))
        grown = replace(table, columns=tuple(columns), decision_column=decision, source_rows=rows)
        if table.missing == "drop":
            return grown.take(grown.complete_rows())
        if decision and decision.is_missing.any():
            raise InputError("A new row has a missing decision. Fill it in, or leave the row out.")
        return grown

    def _extended(self, at: int, column: Column, added: Column) -> Column:
        codes, values = self._codes[at], column.values
        fresh = added.codes
        if added.values is not values:
            added = added.compacted() if len(added.values) > len(added.codes) else added
            interpret = self._originals[at].interpret
            # A raw number can look like the number of a bin, so the discretizer sees it first.
            is_raw = column.discretizer not in (None, added.discretizer)
            mapping = [
                codes[value]
                if value in codes and not is_raw
                else codes.setdefault(interpret(value), len(codes))
                for value in added.values
            ]
            fresh = np.array(mapping, np.int32)[added.codes]
        values = values if len(values) == len(codes) else tuple(codes)
        joined = np.concatenate([column.codes, fresh])
        return Column(column.name, joined, values, None, column.declared, column.discretizer)


def as_rows_of(table: DecisionTable, X: Any, y: Any) -> DecisionTable:
    """One row, many rows, a frame or a table, with the columns of `table` in its order."""
    if isinstance(X, DecisionTable):
        columns = list(X.all_columns)
        if X.decision_column and table.decision:
            columns[-1] = replace(columns[-1], name=table.decision)
    elif hasattr(X, "columns"):
        columns = columns_of(X, None)
    elif hasattr(X, "keys") and any(isinstance(key, str) for key in X.keys()):  # noqa: SIM118
        columns = [Column.of(str(name), [value]) for name, value in X.items()]  # one row, by name
        y = y if y is None or _is_list(y) else [y]
    elif isinstance(X, str | dict) or not hasattr(X, "__len__"):
        raise InputError(f"New rows must be a row or a list of rows, not {X!r}.")
    elif not len(X):
        return table.take([])
    else:
        if not _is_list(next(iter(X))):
            X, y = [X], y if y is None or _is_list(y) else [y]
        columns = columns_of(X, table.attributes)
    if y is not None:
        if table.decision is None or not _is_list(y):
            raise InputError("`y` must hold one class for each new row, if there is a decision.")
        columns.append(decision_of(table.decision, y))
    wanted = [column.name for column in table.all_columns]
    given = [column.name for column in columns]
    if sorted(given) != sorted(wanted):
        lacking, spare = Counter(wanted) - Counter(given), Counter(given) - Counter(wanted)
        fault = f"lack {markup.braces(lacking)}" if lacking else f"have {markup.braces(spare)} too"
        raise InputError(f"The new rows {fault}. They need exactly the table's columns.")
    if len({len(column.codes) for column in columns}) > 1:
        raise InputError("The new rows and their decisions differ in number.")
    columns = [columns[given.index(name)] for name in wanted]
    rows = np.arange(len(columns[0].codes))
    decision = columns.pop() if table.decision_column else None
    return DecisionTable(tuple(columns), decision, table.missing, rows)


def _is_list(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)
