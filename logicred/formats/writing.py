"""Tables out, as CSV or ARFF, with each cell as it was written."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TextIO

import numpy as np

from logicred.errors import InputError
from logicred.formats import arff, files
from logicred.formats.delimited import guarded
from logicred.formats.files import FilePath
from logicred.tables.cells import tidy
from logicred.tables.column import Column
from logicred.tables.names import Names
from logicred.tables.table import DecisionTable


def write_table(table: DecisionTable, path: FilePath, attributes: Names | None = None) -> None:
    """Save the table, or only these attributes and the decision. A missing cell is ``?``.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    path : str or path
        The file, ending in .csv or .arff.
    attributes : str, int or iterable of them, optional
        The attributes to write. By default all.
    """
    require_writable(path)
    columns = [as_text(column) for column in table.select(attributes).all_columns]
    if not columns:
        raise InputError("There is no attribute and no decision, so there is nothing to write.")
    with files.writing(path) as stream:
        if files.suffix_of(path) == "arff":
            arff.write(columns, stream)
        else:
            marked = (
                each.recoded("?" if cell is None else cell for cell in each.values)
                for each in columns
            )
            write_csv([[column.name for column in columns]], stream)
            write_csv(zip(*map(Column.cells, marked), strict=True), stream)


def require_writable(path: FilePath) -> None:
    if files.suffix_of(path) not in ("csv", "arff"):
        raise InputError(
            f"A table is written as .csv or .arff, so {str(path)!r} needs one of them."
        )


def write_csv(rows: Iterable[Sequence[object]], stream: TextIO) -> None:
    """Write rows whose text a spreadsheet will not take for formulas."""
    plain = csv.writer(stream, lineterminator="\n")
    quoted = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [guarded(cell) if isinstance(cell, str) else cell for cell in row]
        # The module quotes only its own delimiter and line end, and other programs split on more.
        risky = any(isinstance(cell, str) and not set(cell).isdisjoint(";\t|\r") for cell in cells)
        (quoted if risky else plain).writerow(cells)


def as_text(column: Column) -> Column:
    """The column's cells as they were written, with None for those that are missing."""
    source = column.as_written or column
    texts = [tidy(str(cell)) if column.as_written else str(cell) for cell in source.values]
    codes = np.where(column.is_missing, len(texts), source.codes).astype(np.int32)
    return replace(source, codes=codes).recoded([*texts, None])
