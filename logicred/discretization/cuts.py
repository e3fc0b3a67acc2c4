"""Turn numeric attributes into categories. The rule is fitted once and applies to any rows."""

import math
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logicred.errors import InputError, require_count, unknown
from logicred.runtime import markup
from logicred.tables.cells import number
from logicred.tables.column import Column
from logicred.tables.table import DecisionTable, Names, position_of, require_table

Floats: TypeAlias = NDArray[np.float64]

MAX_BINS = 1000

_NUMERAL = re.compile(r"-?[0-9]+(,[0-9]{3})*(\.[0-9]+)?")


@dataclass(frozen=True)
class Cuts:
    """Cut points by attribute. A value on a cut belongs to the interval above it.

    >>> cuts = Cuts({"a1": (2.5,)})
    >>> cuts.apply(DecisionTable.from_arrays([[1], [2.5], [None]])).rows
    [('< 2.5',), ('≥ 2.5',), (None,)]
    """

    points: Mapping[str, Sequence[float]]

    def apply(self, table: DecisionTable) -> DecisionTable:
        return _mapped(table, list(self.points), lambda each: binned(each, self.points[each.name]))

    def __str__(self) -> str:
        lines = (
            f"{markup.printable(name)}: {', '.join(map(_plain, points)) or 'no cut'}"
            for name, points in self.points.items()
        )
        return "\n".join(lines)


@dataclass(frozen=True)
class Rounding:
    """Round these attributes to so many decimals, halves away from zero."""

    attributes: tuple[str, ...]
    digits: int = 0

    def apply(self, table: DecisionTable) -> DecisionTable:
        return _mapped(table, self.attributes, self._rounded)

    def _rounded(self, column: Column) -> Column:
        def rounded(value: Hashable) -> Hashable:
            scaled = Fraction(str(value)) * Fraction(10) ** self.digits
            steps = math.floor(abs(scaled) + Fraction(1, 2))
            return number(f"{-steps if scaled < 0 else steps}e{-self.digits}")

        pairs = zip(column.values, np.isfinite(numbers_of(column)), strict=True)
        return column.recoded(rounded(value) if finite else value for value, finite in pairs)

    def __str__(self) -> str:
        return f"{markup.braces(self.attributes)}: rounded to {self.digits} decimals"


def fit_cuts(
    table: DecisionTable, method: str = "width", bins: int = 3, attributes: Names | None = None
) -> Cuts:
    """Cut each numeric attribute into at most `bins` intervals, without looking at the decision.

    The methods are equal "width", equal "frequency", and "fuzzy" c-means, where a value goes to
    the cluster in which its membership is highest.

    >>> fit_cuts(DecisionTable.from_arrays([[0], [1], [9]]), "width", 3).points
    {'a1': (3.0, 6.0)}
    """
    if method not in _METHODS:
        raise unknown("discretization", method, _METHODS)
    require_count("bins", bins, least=2)
    if bins > MAX_BINS:
        raise InputError(f"`bins` is limited to {MAX_BINS:,}. Round the values instead.")
    points = {}
    for column in numeric_columns(table, attributes):
        values = cuttable_numbers(column, least_share=0.5)
        values = np.sort(values[np.isfinite(values)])
        varies = len(values) and values[0] < values[-1]
        points[column.name] = tuple(sorted(set(_METHODS[method](values, bins)))) if varies else ()
    return Cuts(points)


def fit_rounding(
    table: DecisionTable, digits: int = 0, attributes: Names | None = None
) -> Rounding:
    """The rounding of the numeric attributes."""
    if not (isinstance(digits, int) and abs(digits) <= 50):
        raise InputError(f"The digits to round to must be a whole number up to 50, not {digits!r}.")
    return Rounding(tuple(column.name for column in numeric_columns(table, attributes)), digits)


def numeric_columns(table: DecisionTable, attributes: Names | None) -> list[Column]:
    """The named attributes, or else all that hold numbers.

    Numbers with a stray text among them count too, so that this is reported and not passed over.
    """
    require_table(table)
    if attributes is None:
        return [column for column in table.columns if column.is_numeric or _looks_numeric(column)]
    return list(table.select(attributes).columns)


def _looks_numeric(column: Column) -> bool:
    values = [str(value) for value in column.present_values() if value is not None]
    numbers = sum(bool(_NUMERAL.fullmatch(value)) for value in values)
    return numbers >= max(1 if column.as_written else 10, 0.9 * len(values))


def numbers_of(column: Column) -> Floats:
    """The number that each code stands for, NaN where it is missing."""
    present = np.bincount(column.codes, minlength=len(column.values)) > 0
    values: list[Any] = [
        each if used else None for each, used in zip(column.values, present, strict=True)
    ]
    for value in values:
        if isinstance(value, str) or not (value is None or hasattr(value, "__float__")):
            raise InputError(
                f"The attribute {column.name!r} must hold numbers here, but it has {value!r}. "
                "Write it as a plain number or, if it marks a missing value, say so with `na`."
            )
    return np.array([math.nan if value is None else float(value) for value in values])


def cuttable_numbers(column: Column, least_share: float = 1) -> Floats:
    """Each object's number. Cuts are floats, so enough of the values must differ as floats too."""
    numbers = numbers_of(column)
    known = numbers[~np.isnan(numbers)]
    if len(np.unique(known)) < least_share * len(known):
        raise InputError(
            f"The values of {column.name!r} differ only beyond 15 digits, where no cut can lie "
            "between them. Subtract a common offset first."
        )
    return numbers[column.codes]


def binned(column: Column, points: Sequence[float]) -> Column:
    """The column with each number replaced by the name of its interval."""
    cuts = sorted(map(float, points))
    texts = list(map(_plain, cuts))
    inner = [f"[{low}, {high})" for low, high in pairwise(texts)]
    names: list[Hashable] = [f"< {texts[0]}", *inner, f"≥ {texts[-1]}"] if cuts else ["any"]
    values = numbers_of(column)
    places = np.where(np.isnan(values), len(names), np.searchsorted(cuts, values, "right"))
    names.append(None)
    return column.recoded(names[place] for place in places.tolist())


def midpoint(low: float, high: float) -> float:
    """A short decimal above `low` and at most `high`, halfway if floats allow."""
    if not math.isfinite(low + high):
        return float(high)
    middle = float((Fraction(str(low)) + Fraction(str(high))) / 2)
    return middle if middle > low else float(high)


def _equal_width(values: Floats, bins: int) -> list[float]:
    low, high = Fraction(str(values[0])), Fraction(str(values[-1]))
    return [float(low + (high - low) * step / bins) for step in range(1, bins)]


def _equal_frequency(values: Floats, bins: int) -> list[float]:
    """Equal values stay together, so each cut goes to the nearest place where the value changes."""
    changes = np.flatnonzero(np.diff(values)) + 1
    places = (changes[abs(changes - len(values) * step / bins).argmin()] for step in range(1, bins))
    return [midpoint(values[place - 1], values[place]) for place in places]


def _fuzzy_c_means(values: Floats, bins: int) -> list[float]:
    """Bezdek's iteration with exponent 2, from evenly spread centres, so that it is repeatable."""
    distinct, weights = np.unique(values, return_counts=True)
    if len(distinct) <= bins:
        return [midpoint(low, high) for low, high in pairwise(distinct)]
    span = distinct[-1] - distinct[0]
    scaled = (distinct - distinct[0]) / span
    centres = np.quantile(scaled, (np.arange(bins) + 0.5) / bins)
    for _ in range(500):
        closeness = 1 / np.maximum((scaled[:, None] - centres) ** 2, 1e-30)
        pull = weights[:, None] * (closeness / closeness.sum(axis=1, keepdims=True)) ** 2
        previous, centres = centres, np.sort(scaled @ pull / pull.sum(axis=0))
        if abs(centres - previous).max() < 1e-10:
            break
    digits = 6 - math.floor(math.log10(span))
    return [
        round(float(cut), digits) for cut in distinct[0] + span * (centres[1:] + centres[:-1]) / 2
    ]


_METHODS: dict[str, Callable[[Floats, int], list[float]]] = {
    "width": _equal_width,
    "frequency": _equal_frequency,
    "fuzzy": _fuzzy_c_means,
}


def _mapped(
    table: DecisionTable, names: Sequence[str], change: Callable[[Column], Column]
) -> DecisionTable:
    require_table(table)
    columns = list(table.columns)
    for name in names:
        at = position_of(name, table.attributes)
        columns[at] = change(columns[at])
    return replace(table, columns=tuple(columns))


def _plain(point: float) -> str:
    return repr(float(point)).removesuffix(".0")
