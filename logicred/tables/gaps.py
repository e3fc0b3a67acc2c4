"""How far apart two cells are: their difference over the attribute's scale, as an exact fraction.

Equal cells have gap 0. Unequal ones have an infinite gap if the column is not numeric or its scale
is 0. A missing cell is infinitely far from any value or, where it matches anything, at gap 0.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logicred.errors import InputError
from logicred.runtime import deadline
from logicred.tables.column import Column
from logicred.tables.table import DecisionTable

Floats: TypeAlias = NDArray[np.float64]
Gap: TypeAlias = Fraction | float

FAR = 1e30
"""Stands for an infinite gap among floats."""

_LARGEST = 1e18
_DECIMALS = 10**12


@dataclass(frozen=True, eq=False)
class Axis:
    """A column with its scale, which is None unless it is numeric."""

    column: Column
    scale: Fraction | None
    wild: bool
    _gaps: dict[int, Gap] = field(default_factory=dict)

    @cached_property
    def wholes(self) -> tuple[list[int], int]:
        return wholes_of(self.column)

    @cached_property
    def places(self) -> Floats:
        """For each object a float, such that their differences are the gaps. NaN matches all."""
        deadline.check()
        values: Any = self.column.values
        absent = math.nan if self.wild else -FAR
        if self.scale:
            numbers = np.array(
                [0 if each is None else float(each) / float(self.scale) for each in values]
            )
        else:
            numbers = FAR * np.arange(len(values))
        places = numbers[self.column.codes]
        if self.scale and not abs(places).max() < _LARGEST:
            raise InputError(
                f"The scale of {self.column.name!r} is too small for its numbers. Give a larger "
                "`scale`."
            )
        return np.where(self.column.is_missing, absent, places)

    @property
    def magnitude(self) -> float:
        """The largest number over the scale, on which the error of `places` depends."""
        return float(abs(self.places[~self.column.is_missing]).max(initial=0)) if self.scale else 0

    @property
    def step(self) -> Fraction:
        """A fraction of which every finite gap is a multiple."""
        return 1 / (self.scale * self.wholes[1]) if self.scale else Fraction(1)

    def gap(self, x: int, y: int) -> Gap:
        column = self.column
        if (mine := column.codes[x]) == (theirs := column.codes[y]):
            return Fraction(0)
        if column.is_missing[x] or column.is_missing[y]:
            return Fraction(0) if self.wild else math.inf
        if not self.scale:
            return math.inf
        difference = abs(self.wholes[0][mine] - self.wholes[0][theirs])
        if difference not in self._gaps:
            self._gaps[difference] = difference * self.step
        return self._gaps[difference]


def axes_of(table: DecisionTable, scales: Mapping[str, Fraction]) -> list[Axis]:
    wild = table.missing == "any"
    return [
        Axis(each, scales.get(each.name) if each.is_numeric else None, wild)
        for each in table.columns
    ]


def fitted_scales(
    table: DecisionTable, by_default: str | Fraction, given: Mapping[str, Fraction]
) -> dict[str, Fraction]:
    """The scale of each numeric attribute: as given, or else by default."""
    scales = {}
    for column in table.columns:
        deadline.check()
        require_plain(column)
        if column.is_numeric:
            scale = given.get(column.name, by_default)
            scales[column.name] = (
                {"range": _range, "deviation": _deviation}[scale](column)
                if isinstance(scale, str)
                else scale
            )
    return scales


def require_plain(column: Column) -> None:
    """Refuse a column that would silently count as nominal, or whose numbers are not finite."""
    if column.is_numeric:
        if not max(map(abs, column.known_values)) < 1e300:
            raise InputError(
                f"{column.name!r} holds infinity, or a number past 1e300, which has no distance. "
                "Make such cells missing, or leave the column out with `ignore`."
            )
    elif column.declared.type in (None, "numeric"):
        types = set(map(type, column.known_values))
        if str in types and (types & {int, float} or column.looks_numeric):
            raise column.not_numbers("Otherwise declare it `nominal`, or give it `orders`.")


def wholes_of(column: Column) -> tuple[list[int], int]:
    """For each code a whole number, and the denominator over which those are the values."""
    used = set(column.known_values)
    exact: list[Any] = [
        0 if each not in used else each if type(each) is int else Fraction(str(each))
        for each in column.values
    ]
    denominator = math.lcm(*{each.denominator for each in exact})
    return [each.numerator * (denominator // each.denominator) for each in exact], denominator


def _range(column: Column) -> Fraction:
    floats = np.array(column.known_values, np.float64)
    ends = np.flatnonzero((floats == floats.min()) | (floats == floats.max()))
    exact = [Fraction(str(column.known_values[at])) for at in ends.tolist()]
    return max(exact) - min(exact)


def _deviation(column: Column) -> Fraction:
    """The sample standard deviation, with its ratio to the range rounded down to 12 decimals."""
    if not (width := _range(column)):
        return width
    wholes, denominator = wholes_of(column)
    counts = np.bincount(column.codes[~column.is_missing], minlength=len(wholes)).tolist()
    size, total, squares = (
        sum(count * each**power for count, each in zip(counts, wholes, strict=True))
        for power in range(3)
    )
    variance = Fraction(size * squares - total**2, size * (size - 1) * denominator**2)
    return width * Fraction(math.isqrt(math.floor(variance / width**2 * _DECIMALS**2)), _DECIMALS)
