"""New rows in the terms of an existing table."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from logicred.errors import InputError
from logicred.runtime import deadline, markup
from logicred.tables.column import Column
from logicred.tables.dataframes import columns_of, decision_of
from logicred.tables.table import DecisionTable
from logicred.tables.vocabulary import Vocabulary, as_numbers

SPARE_CODES = 64


@dataclass(frozen=True)
class Codebook:
    """The vocabulary of each column. Those only grow, so a failed update needs no undoing.

    `first_classes` is the number of classes that the first table knew.
    """

    vocabularies: list[Vocabulary]
    first_classes: int

    @classmethod
    def of(cls, table: DecisionTable) -> Self:
        vocabularies = []
        for column in table.all_columns:
            deadline.check()
            vocabularies.append(Vocabulary.of(column))
        return cls(vocabularies, len(table.decision_column.values) if table.decision_column else 0)

    def trimmed(self, table: DecisionTable) -> tuple[Self, DecisionTable]:
        """The codebook and the table without unused values, once those outnumber the rows.

        The first table's classes stay, since a kind may name them.
        """
        most = max((len(each.values) for each in self.vocabularies), default=0)
        if most <= 2 * len(table) + self.first_classes + SPARE_CODES:
            return self, table
        decision = table.decision_column
        table = replace(
            table,
            columns=tuple(column.compacted() for column in table.columns),
            decision_column=decision and decision.compacted(keep=self.first_classes),
        )
        vocabularies = [
            Vocabulary(column.values, old.conventions, old.written)
            for column, old in zip(table.all_columns, self.vocabularies, strict=True)
        ]
        return replace(self, vocabularies=vocabularies), table

    def appended(self, table: DecisionTable, added: DecisionTable) -> DecisionTable:
        """The table with more rows, which have its columns in its order."""
        # All is read before anything is learned, so that refused rows leave no trace.
        read = list(map(_read, self.vocabularies, table.all_columns, added.all_columns))
        if table.decision_column and table.missing != "drop" and read[-1].is_missing.any():
            raise InputError("A new row has a missing decision. Fill it in, or leave the row out.")
        columns = list(map(_appended, self.vocabularies, table.all_columns, read))
        grown = with_columns(table, columns)
        return grown.take(grown.complete_rows()) if table.missing == "drop" else grown


def _read(vocabulary: Vocabulary, column: Column, added: Column) -> Column:
    """The added cells as values of the column."""
    deadline.check()
    if added.values is column.values:
        return added
    if len(added.values) > len(added.codes):
        added = added.compacted()
    if (discretizer := column.discretizer) is None:
        added = vocabulary.read(added, joining=True)
    elif added.discretizer != discretizer:
        raw = as_numbers(added, column.marks)
        added = raw.recoded(None if value is None else discretizer(value) for value in raw.values)
    if not column.declared.order:
        return added
    for value in added.known_values:
        if value not in column.declared.order:
            raise InputError(
                f"A new row has {value!r} for {column.name!r}, whose order lacks it. List it in "
                "the first table's `orders`."
            )
    return added


def _appended(vocabulary: Vocabulary, column: Column, added: Column) -> Column:
    codes = added.codes
    if added.values is not column.values:
        codes = np.array(list(map(vocabulary.learn, added.values)), np.int32)[codes]
    grew = len(column.values) < len(vocabulary.values)
    return Column(
        column.name,
        np.concatenate([column.codes, codes]),
        tuple(vocabulary.values) if grew else column.values,
        declared=column.declared,
        discretizer=column.discretizer,
        conventions=column.conventions,
    )


def as_rows_of(table: DecisionTable, X: Any, y: Any) -> DecisionTable:
    """One row, many rows, a frame or a table, with the columns of `table` in its order."""
    if isinstance(X, DecisionTable):
        columns = list(X.all_columns)
        if X.decision_column and table.decision:
            columns[-1] = replace(columns[-1], name=table.decision)
    elif hasattr(X, "columns"):
        columns = columns_of(X, None)
    elif hasattr(X, "keys") and any(isinstance(key, str) for key in X.keys()):  # noqa: SIM118
        # One row, by name. A pandas series would widen its float32 cells in `items`.
        cells = zip(X.keys(), X.array if hasattr(X, "array") else X.values(), strict=True)
        columns = [Column.of(str(name), [value]) for name, value in cells]
        y = y if y is None or _is_list(y) else [y]
    elif isinstance(X, str | dict) or not hasattr(X, "__len__"):
        raise InputError(f"New rows must be a row or a list of rows, not {X!r}.")
    elif not len(X):
        return table.take([])
    else:
        if not _is_list(next(iter(X))):
            X, y = [list(getattr(X, "array", X))], y if y is None or _is_list(y) else [y]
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
    return with_columns(table, [columns[given.index(name)] for name in wanted])


def with_columns(table: DecisionTable, columns: list[Column]) -> DecisionTable:
    """The table with these in place of `all_columns`, and its rows numbered from 0."""
    rows = np.arange(len(columns[0].codes) if columns else len(table))
    attributes, decision = (columns[:-1], columns[-1]) if table.decision_column else (columns, None)
    return replace(table, columns=tuple(attributes), decision_column=decision, source_rows=rows)


def _is_list(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes)
