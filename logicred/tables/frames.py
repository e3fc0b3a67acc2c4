"""Columns from what Python holds: lists, arrays and data frames."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from logicred.errors import InputError
from logicred.tables.column import Column
from logicred.tables.names import require_distinct


def columns_of(X: Any, names: Sequence[str] | None) -> list[Column]:
    """The columns of a list of rows, an array or a frame."""
    if not isinstance(X, np.ndarray | list | tuple) and (series := series_of(X)) is not None:
        columns = [column_of_series(each) for each in series]
    else:
        columns = [Column.of(f"a{at + 1}", cells) for at, cells in enumerate(_transposed(X))]
    if names is None:
        return columns
    if len(names) != len(columns):
        raise InputError(f"The rows have {len(columns)} values, for {len(names)} attributes.")
    named = zip(names, columns, strict=True)
    return [Column(str(name), column.codes, column.values) for name, column in named]


def _transposed(rows: Any) -> Iterable[Any]:
    if hasattr(rows, "toarray"):  # a sparse matrix
        rows = rows.toarray()
    elif isinstance(rows, np.ma.MaskedArray):
        rows = rows.tolist()  # masked cells become None
    elif not isinstance(rows, np.ndarray):
        rows = list(rows)
    if not len(rows):
        raise InputError("The table has no rows. It needs at least one.")
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return np.asarray(rows).T
    for index, row in enumerate(rows):
        if isinstance(row, str | dict | set) or not hasattr(row, "__len__"):
            raise InputError(f"Each row must be a list of values, but row {index} is {row!r}.")
        if len(row) != len(rows[0]):
            raise InputError(
                f"Row {index} has {len(row)} values and row 0 has {len(rows[0])}. "
                "Mark a missing value with None."
            )
    return zip(*rows, strict=True)


def decision_of(name: str, y: Any) -> Column:
    """The column of a list, an array or a series of classes."""
    shape = getattr(y, "shape", (0,))
    if not isinstance(y, Iterable) or shape[1:] not in ((), (1,)):
        raise InputError("The decisions must be a list with one class for each row.")
    if len(shape) == 2 or isinstance(y, np.ma.MaskedArray):
        y = np.ma.asarray(y).ravel().tolist()
    return Column.of(name, y.to_pylist() if hasattr(y, "to_pylist") else y)


def series_of(frame: Any) -> list[Any] | None:
    import narwhals

    try:
        wrapped = narwhals.from_native(frame, eager_only=True, pass_through=True)
    except narwhals.exceptions.DuplicateError:
        require_distinct([str(name) for name in getattr(frame, "column_names", frame.columns)])
        raise
    return list(wrapped.iter_columns()) if isinstance(wrapped, narwhals.DataFrame) else None


def column_of_series(series: Any) -> Column:
    # An integer column with a null would reach NumPy as floats, which merge long integers.
    plain = (series.dtype.is_integer() or series.dtype.is_float()) and not series.null_count()
    return Column.of(str(series.name), series.to_numpy() if plain else series.to_list())
