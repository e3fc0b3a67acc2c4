"""Levels of bins one deviation wide, and any level on new rows."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from logicred.discretization.cuts import numbers_of
from logicred.errors import InputError
from logicred.runtime import deadline
from logicred.tables.cells import number
from logicred.tables.column import Column
from logicred.tables.intervals import Interval, between


def on_new_rows(new: Column, finest: Column, level: Column) -> Column:
    rule: Any = level.discretizer
    if rule is not None:
        pairs = zip(new.values, numbers_of(new), strict=True)
        cells = [
            value
            if math.isnan(raw) or (math.isinf(raw) and isinstance(rule, _Bins))
            else rule.of(value if rule.earlier is None else rule.earlier(value))
            for value, raw in pairs
        ]
        return replace(new.recoded(cells), declared=level.declared, discretizer=rule)
    if level is finest:
        return new
    coarser, values = dict(zip(finest.cells(), level.cells(), strict=True)), level.present_values()
    if len(values) > 1 and (
        unseen := [each for each in new.present_values() if each not in coarser]
    ):
        raise InputError(
            f"The levels of {new.name!r} do not say where {unseen[0]!r} belongs. Make them with "
            "from_cuts or from_numeric."
        )
    return new.recoded(coarser.get(value, values[0]) for value in new.values)


def by_recipe(column: Column, ddof: int) -> list[Column]:
    deadline.check()
    if not column.is_numeric:
        return [column]
    numbers = numbers_of(column)
    known = np.isfinite(numbers)
    present = numbers[column.codes[known[column.codes]]]
    if len(np.unique(present)) < 2:
        return [column]
    bins = np.floor((numbers - present.min()) / present.std(ddof=ddof))
    occupied = np.unique(bins[known])
    span, spread = (float(present.min()), float(present.max())), float(present.std(ddof=ddof))
    scale = [column]
    for lowest in occupied[: max(1, len(occupied) - 1)].tolist():
        rule = _Bins(column.name, span, spread, int(lowest), int(occupied[-1]))
        cells = zip(np.maximum(bins, lowest), known, column.values, strict=True)
        level = column.recoded(int(each) if is_known else value for each, is_known, value in cells)
        scale.append(replace(level, discretizer=rule))
    return scale


@dataclass(frozen=True)
class _Bins:
    """The bin of a new number. Bins are numbers too, so one that could be either is refused."""

    name: str
    span: tuple[float, float]
    spread: float
    lowest: int
    highest: int
    earlier = None

    def of(self, raw: float) -> int:
        """A number beyond those that were fitted joins the nearest bin."""
        return min(
            self.highest, max(self.lowest, math.floor((float(raw) - self.span[0]) / self.spread))
        )

    @property
    def bounds(self) -> dict[Hashable, Interval]:
        bins = range(self.lowest, self.highest + 1)
        points = [float(f"{self.span[0] + each * self.spread:.12g}") for each in bins[1:]]
        return dict(zip(bins, between(points), strict=True))

    def __call__(self, cell: Hashable) -> Hashable:
        value = number(cell) if isinstance(cell, str) else cell
        if not isinstance(value, Real | Decimal) or not math.isfinite(raw := float(value)):
            raise InputError(f"{self.name!r} was binned from numbers, so it cannot take {cell!r}.")
        binned = self.of(raw)
        if raw % 1 or not self.lowest <= raw <= self.highest or raw == binned:
            return binned
        if not self.span[0] - self.spread <= raw <= self.span[1] + self.spread:
            return int(raw)
        raise InputError(
            f"{cell!r} could be a measurement of {self.name!r} or the number of a bin. Make the "
            "scales with MultiScaleTable.from_cuts, whose intervals have names."
        )
