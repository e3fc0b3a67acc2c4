"""Cuts and roundings, which turn numbers into categories. Once fitted, they apply to any rows."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from logicred.errors import InputError
from logicred.runtime import deadline, layout, markup
from logicred.runtime.docstrings import with_shared_parameters
from logicred.runtime.layout import Tabular
from logicred.sets.bitsets import Floats
from logicred.tables.cells import MISSING_MARKS, number, value_of
from logicred.tables.column import Column
from logicred.tables.dataframes import column_of_series, series_of, with_cells
from logicred.tables.intervals import Interval, as_cut, between, exactly, plain
from logicred.tables.names import Names, positions_of
from logicred.tables.roles import Role
from logicred.tables.table import DecisionTable, require_table
from logicred.tables.vocabulary import as_numbers

Rows = TypeVar("Rows")


@dataclass(frozen=True)
class Cuts:
    """Cut points by attribute. A value on a cut belongs to the interval above it.

    Attributes
    ----------
    points : Mapping[str, Sequence[float]]
        The cut points of each attribute, by name.

    Examples
    --------
    >>> cuts = Cuts({"a1": (2.5,)})
    >>> cuts.apply(DecisionTable.from_arrays([[1], [2.5], [None]])).rows
    [('< 2.5',), ('≥ 2.5',), (None,)]
    """

    points: Mapping[str, Sequence[float]]
    _marks: frozenset[str] = field(default=frozenset(MISSING_MARKS), compare=False, repr=False)

    def apply(self, table: Rows) -> Rows:
        """A table or a frame with intervals in place of its numbers. It may hold other rows."""
        return _mapped(table, list(self.points), self._binned, self._marks)

    def _binned(self, column: Column) -> Column:
        return binned(column, self.points[column.name])

    def __str__(self) -> str:
        return "\n".join(
            f"{markup.printable(name)}: {cuts}" for name, cuts in tabular_of(self).rows
        )

    def _repr_html_(self) -> str:
        return layout.as_html(tabular_of(self))


def tabular_of(cuts: Cuts) -> Tabular:
    rows = [
        [name, ", ".join(plain(as_cut(each)) for each in points) or "no cut"]
        for name, points in cuts.points.items()
    ]
    return Tabular(["attribute", "cuts"], rows)


@dataclass(frozen=True)
class Rounding:
    """Rounding to a number of decimals, with halves away from zero.

    Attributes
    ----------
    attributes : tuple[str, ...]
        The names of the columns that are rounded. Others stay as they are.
    digits : int
        How many decimals stay. At -1, numbers are rounded to tens.
    """

    attributes: tuple[str, ...]
    digits: int = 0
    _marks: frozenset[str] = field(default=frozenset(MISSING_MARKS), compare=False, repr=False)

    def apply(self, table: Rows) -> Rows:
        """A table or a frame with its numbers rounded. It may hold other rows."""
        return _mapped(table, self.attributes, self._rounded, self._marks)

    def _rounded(self, column: Column) -> Column:
        rule = _Rounded(column.name, column.discretizer, self.digits)
        finite, values = np.isfinite(numbers_of(column)), list(column.values)
        for code in np.flatnonzero(finite).tolist():
            deadline.check()
            values[code] = rule.of(values[code])
        return replace(column.recoded(values), declared=column.declared, discretizer=rule)

    def __str__(self) -> str:
        return f"{markup.braces(self.attributes)}: rounded to {self.digits} decimals"


@dataclass(frozen=True)
class _Discretizer(ABC):
    """What a column's raw cells became, perhaps after an `earlier` discretization."""

    name: str
    earlier: Callable[[Hashable], Hashable] | None

    def __call__(self, cell: Hashable) -> Hashable:
        value: Any = value_of(cell) if isinstance(cell, str) else cell
        if value is None:
            return None
        if isinstance(value, str) or not hasattr(value, "__float__"):
            raise InputError(
                f"The attribute {self.name!r} was discretized, so a new cell must be a number or "
                f"one of its own values, not {cell!r}. Give the raw number."
            )
        return self.of(self.earlier(value) if self.earlier else value)

    @property
    def rounding(self) -> int | None:
        """The digits to which a raw number is rounded first, if it is."""
        return getattr(self, "digits", getattr(self.earlier, "digits", None))

    @abstractmethod
    def of(self, value: Any) -> Hashable: ...


@dataclass(frozen=True)
class _Intervals(_Discretizer):
    cuts: list[float]
    intervals: list[str]

    def __call__(self, cell: Hashable) -> Hashable:
        return cell if cell in self.intervals else super().__call__(cell)

    def of(self, value: Any) -> Hashable:
        return self.intervals[_place(self.cuts, value)]

    @property
    def bounds(self) -> dict[Hashable, Interval]:
        return dict(zip(self.intervals, between(self.cuts), strict=True))


@dataclass(frozen=True)
class _Rounded(_Discretizer):
    digits: int

    def __call__(self, cell: Hashable) -> Hashable:
        as_it_is = type(cell) is int and self.digits >= 0 and not self.earlier
        return cell if as_it_is else super().__call__(cell)

    def of(self, value: Any) -> Hashable:
        if abs(value) == math.inf:
            return value
        scaled = Fraction(str(value)) * Fraction(10) ** self.digits
        steps = math.floor(abs(scaled) + Fraction(1, 2))
        return number(f"{-steps if scaled < 0 else steps}e{-self.digits}")


@with_shared_parameters
def fit_rounding(
    table: DecisionTable, digits: int = 0, attributes: Names | None = None
) -> Rounding:
    """The rounding of the numeric attributes.

    Parameters
    ----------
    digits : int, default 0
        How many decimals stay. At -1, numbers are rounded to tens.
    attributes : str, int or iterable of them, optional
        The attributes to round. By default all that hold numbers.

    Returns
    -------
    Rounding
        The rounding, to `apply` to any rows.

    Examples
    --------
    >>> table = lr.DecisionTable.from_arrays([[2.675]])
    >>> fit_rounding(table, 2).apply(table).rows
    [(2.68,)]
    """
    if not (isinstance(digits, int) and abs(digits) <= 50):
        raise InputError(f"The digits to round to must be a whole number up to 50, not {digits!r}.")
    names = tuple(column.name for column in numeric_columns(table, attributes))
    return Rounding(names, digits, marks_of(table))


def marks_of(table: DecisionTable) -> frozenset[str]:
    """The table's marks for missing cells, which later rows may have too."""
    return frozenset(MISSING_MARKS).union(*(column.marks for column in table.columns))


def numeric_columns(table: DecisionTable, attributes: Names | None) -> list[Column]:
    """The named attributes, or else all that hold numbers.

    Numbers with a stray text among them count too, so that this is reported and not passed over.
    """
    require_table(table)
    if attributes is None:
        return list(filter(_looks_numeric, table.columns))
    return list(table.select(attributes).columns)


def _looks_numeric(column: Column) -> bool:
    deadline.check()
    return column.looks_numeric


def numbers_of(column: Column) -> Floats:
    """The number that each code stands for, NaN where it is missing."""
    present = np.bincount(column.codes, minlength=len(column.values)) > 0
    values: list[Any] = [
        each if used else None for each, used in zip(column.values, present, strict=True)
    ]
    for value in values:
        if isinstance(value, str) or not (value is None or hasattr(value, "__float__")):
            raise column.not_numbers("To leave the column uncut, declare it `nominal`.")
    return np.array([math.nan if value is None else float(value) for value in values])


def cuttable_numbers(column: Column, least_share: float = 1) -> Floats:
    """Each object's number. Cuts are floats, so enough of the values must differ as floats too.

    Long decimals may be two prints of one float, but distinct integers are always meant to differ.
    """
    numbers = numbers_of(column)
    known = numbers[~np.isnan(numbers)]
    large = known[np.isfinite(known) & (abs(known) >= 2**53)]
    # Between neighbouring floats the cut is the upper one, which must not exceed its own value.
    with np.errstate(over="ignore"):
        upper = large[np.isin(np.nextafter(large, -np.inf), known)]
    crowded = np.flatnonzero(np.isin(numbers, upper)).tolist()
    if (
        len(np.unique(known)) < least_share * len(known)
        or len(np.unique(large)) < len(large)
        or any(exactly(column.values[code]) < exactly(numbers[code]) for code in crowded)
    ):
        raise InputError(
            f"Some values of {column.name!r} differ only beyond 15 digits, where no cut can lie "
            "between them. Subtract a common offset first."
        )
    return numbers[column.codes]


def binned(column: Column, points: Sequence[float]) -> Column:
    """The column with each number replaced by the name of its interval."""
    cuts = sorted(map(as_cut, points))
    intervals = list(map(str, between(cuts)))
    values, names = numbers_of(column), [*intervals, None]
    floats = np.array(cuts, float)
    places = np.where(np.isnan(values), len(intervals), np.searchsorted(floats, values, "right"))
    for code in np.flatnonzero(np.isin(values, floats)).tolist():
        places[code] = _place(cuts, column.values[code])
    rule = _Intervals(column.name, column.discretizer, cuts, intervals)
    role = Role("ordered", tuple(intervals), column.declared.direction)
    cut = column.recoded(names[place] for place in places.tolist())
    return replace(cut, declared=role, discretizer=rule)


def _place(cuts: Sequence[float], value: Any) -> int:
    """How many cuts are at most the value. From 2^53 on, floats would round integers."""
    if abs(float(value)) < 2**53:
        return bisect_right(cuts, float(value))
    return bisect_right(cuts, exactly(value), key=exactly)


def midpoint(low: float, high: float) -> float:
    """A short decimal above `low` and at most `high`, halfway if floats allow."""
    if math.isinf(low) or math.isinf(high):
        return float(high)
    middle = float((Fraction(str(low)) + Fraction(str(high))) / 2)
    return middle if middle > low else float(high)


def _mapped(
    table: Any, names: Sequence[str], change: Callable[[Column], Column], marks: frozenset[str]
) -> Any:
    def changed(column: Column) -> Column:
        deadline.check()
        return replace(change(as_numbers(column, marks)), conventions=column.conventions)

    series = None if isinstance(table, DecisionTable) else series_of(table)
    if series is not None:
        own = [series[at] for at in positions_of(names, [str(each.name) for each in series])]
        cells = {each.name: changed(column_of_series(each)).cells() for each in own}
        return with_cells(table, cells)
    require_table(table)
    columns = list(table.columns)
    for at in positions_of(names, table.attributes):
        columns[at] = changed(columns[at])
    return replace(table, columns=tuple(columns))


def rounded(value: Any, digits: int) -> Hashable:
    return _Rounded("", None, digits).of(value)
