"""How far apart two cells are: their difference over the attribute's scale, as an exact fraction.

Equal cells have gap 0. Unequal ones have an infinite gap if the column is not numeric or its scale
is 0. A missing cell is infinitely far from any value or, where it matches anything, at gap 0.

A neighbourhood multiplies its scales by its radius, and no fuzzy membership exceeds 1. So all gaps
above 1 decide alike, and `FAR` may stand for any larger one.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logicred.errors import InputError
from logicred.runtime import deadline
from logicred.sets.bitsets import Floats, Integers
from logicred.tables.column import Column
from logicred.tables.table import DecisionTable

BigIntegers: TypeAlias = NDArray[np.object_]

FAR = 8

_NOMINAL_GAP = 1e30
_LARGEST_PLACE = 10**5
_DECIMALS = 10**12
_CELLS_PER_CHECK = 1 << 15


@dataclass(frozen=True, eq=False)
class Numbers:
    """The values of a numeric column. Arrays are by code, and hold a known value for unused codes.

    Floats are cheap, and are tried first. The exact value of a float is that of its decimal text.
    """

    column: Column

    @cached_property
    def floats(self) -> Floats:
        """The nearest floats, or else the largest. Rounding never reverses an order."""
        deadline.check()
        largest = np.finfo(np.float64).max.item()
        if set(map(type, self._values)) == {float}:
            return self._values.astype(np.float64)
        return np.array([min(max(each, -largest), largest) for each in self._values], np.float64)

    @cached_property
    def ranks(self) -> Integers:
        """How many distinct values lie below each."""
        distinct, ranks = np.unique(self.floats, return_inverse=True)
        if len(distinct) == len(self.column.known_values):
            return ranks
        return np.unique(self.numerators, return_inverse=True)[1]

    @property
    def numerators(self) -> BigIntegers:
        """The exact values times the `denominator`."""
        return self._fractions[0]

    @property
    def denominator(self) -> int:
        return self._fractions[1]

    @cached_property
    def ordered(self) -> BigIntegers:
        """The numerator of each rank."""
        ordered = np.empty(self.ranks.max() + 1, object)
        ordered[self.ranks] = self.numerators
        return ordered

    @cached_property
    def range(self) -> Fraction:
        ends = (self.floats == self.floats.min()) | (self.floats == self.floats.max())
        exact = [Fraction(*_ratio(each)) for each in set(self._values[ends])]
        return max(exact) - min(exact)

    @property
    def deviation(self) -> Fraction:
        """The sample standard deviation, its ratio to the range rounded down to 12 decimals."""
        if not self.range:
            return self.range
        if (places := self.over(self.range)) is not None:
            # No deviation moves by more than twice the largest error of a number, and NumPy's
            # pairwise sums add a few roundings.
            ratio = places[self.column.codes[~self.column.is_missing]].std(ddof=1)
            error = 2e-15 * (abs(places).max() + 3)
            least, most = (math.floor((ratio + each) * _DECIMALS) for each in (-error, error))
            if least == most:
                return self.range * Fraction(least, _DECIMALS)
        squared = self.variance(ddof=1) / self.range**2
        return self.range * Fraction(math.isqrt(math.floor(squared * _DECIMALS**2)), _DECIMALS)

    def variance(self, ddof: int) -> Fraction:
        cells = self.numerators[self.column.codes[~self.column.is_missing]]
        squares = sum(cells[some] @ cells[some] for some in chunks(len(cells)))
        size = len(cells)
        deviations = Fraction(size * squares - cells.sum() ** 2, size * self.denominator**2)
        return deviations / (size - Fraction(ddof))

    def over(self, scale: Fraction) -> Floats | None:
        """The values over the scale, with three roundings. None if differences lose digits."""
        if 1e-290 < scale < 1e290 and abs(self.floats).max() <= _LARGEST_PLACE * float(scale):
            return self.floats / float(scale)
        return None

    @cached_property
    def _values(self) -> NDArray[np.object_]:
        column = self.column
        values = np.array(column.values, object)
        unused = np.bincount(column.codes[~column.is_missing], minlength=len(values)) == 0
        values[unused] = column.known_values[0]
        return values

    @cached_property
    def _fractions(self) -> tuple[BigIntegers, int]:
        ratios = np.empty((len(self._values), 2), object)
        for some in chunks(len(ratios)):
            ratios[some] = list(map(_ratio, self._values[some]))
        numerators, denominators = ratios.T
        common = math.lcm(*set(denominators))
        for some in chunks(len(ratios)):
            numerators[some] *= common // denominators[some]
        return numerators.copy(), common


@dataclass(frozen=True, eq=False)
class Axis:
    """A column with its scale, which is None unless it is numeric."""

    column: Column
    scale: Fraction | None
    missing_matches: bool

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.column)

    @cached_property
    def step(self) -> Fraction:
        """The gap between successive numerators, of which every finite gap is a multiple."""
        return 1 / (self.scale * self.numbers.denominator) if self.scale else Fraction(1)

    @cached_property
    def places(self) -> Floats:
        """For each object a float, such that their differences are the gaps. NaN matches all."""
        deadline.check()
        if not self.scale:
            by_code = _NOMINAL_GAP * np.arange(len(self.column.values))
        elif (quotients := self.numbers.over(self.scale)) is not None:
            by_code = quotients
        else:
            by_code = self._closed_up()[self.numbers.ranks]
        missing = math.nan if self.missing_matches else -_NOMINAL_GAP
        return np.where(self.column.is_missing, missing, by_code[self.column.codes])

    @property
    def magnitude(self) -> float:
        """The largest place of a number, on which the error of a float gap depends."""
        return float(abs(self.places[~self.column.is_missing]).max(initial=0)) if self.scale else 0

    @cached_property
    def ranks(self) -> Integers:
        """Objects have gap 0 if they have the same rank, or if one has the rank -1."""
        codes = self.column.codes
        missing = -1 if self.missing_matches else len(self.column.values)
        known = self.numbers.ranks[codes] if self.scale else codes
        return np.where(self.column.is_missing, missing, known).astype(np.int32)

    def exact_gaps(self, x: Integers, y: Integers) -> BigIntegers:
        """The gaps of pairs that differ here, times the denominator of the `step`."""
        gaps = np.full(len(x), FAR * self.step.denominator, object)
        if self.scale:
            codes, missing = self.column.codes, self.column.is_missing
            known = ~(missing[x] | missing[y])
            mine, theirs = (self.numbers.numerators[codes[each[known]]] for each in (x, y))
            gaps[known] = abs(mine - theirs) * self.step.numerator
        return gaps

    def _closed_up(self) -> Floats:
        """The place of each rank, from 0, with no more than `FAR` between neighbours."""
        ordered, step = self.numbers.ordered, self.step
        places, reached = np.zeros(len(ordered)), 0
        for some in chunks(len(ordered) - 1):
            gaps = (ordered[1:][some] - ordered[:-1][some]) * step.numerator
            sums = reached + np.minimum(gaps, np.array(FAR * step.denominator, object)).cumsum()
            places[1:][some], reached = sums / step.denominator, sums[-1]
        return places


def axes_of(table: DecisionTable, scales: Mapping[str, Fraction]) -> list[Axis]:
    axes = []
    for column in table.columns:
        deadline.check()
        scale = scales.get(column.name) if column.is_numeric else None
        axes.append(Axis(column, scale, table.missing == "any"))
    return axes


def fitted_scales(
    table: DecisionTable, by_default: str | Fraction, given: Mapping[str, Fraction]
) -> dict[str, Fraction]:
    """The scale of each numeric attribute: as given, or else by default."""
    scales = {}
    for column in table.columns:
        require_plain(column)
        if column.is_numeric:
            scale = given.get(column.name, by_default)
            if isinstance(scale, str):
                scale = Numbers(column).range if scale == "range" else Numbers(column).deviation
            scales[column.name] = scale
    return scales


def require_plain(column: Column) -> None:
    """Refuse a column that would silently count as nominal, or whose numbers are not finite."""
    deadline.check()
    if column.is_numeric:
        if math.inf in column.known_values or -math.inf in column.known_values:
            raise InputError(
                f"{column.name!r} holds infinity, which has no distance. Make such cells missing, "
                "or leave the column out with `ignore`."
            )
    elif column.declared.type in (None, "numeric"):
        types = set(map(type, column.known_values))
        if str in types and (types & {int, float, Decimal} or column.looks_numeric):
            raise column.not_numbers("Otherwise declare it `nominal`, or give it `orders`.")


def chunks(length: int, size: int = _CELLS_PER_CHECK) -> Iterator[slice]:
    """Slices that cover a long array, with the deadline checked before each."""
    for first in range(0, length, size):
        deadline.check()
        yield slice(first, first + size)


def _ratio(value: Any) -> Sequence[int]:
    return (Decimal(repr(value)) if isinstance(value, float) else value).as_integer_ratio()
