"""Ranges of numbers, as cuts make them and rules test them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from numbers import Integral
from typing import Any

from logicred.tables.cells import number

_NAME = re.compile(r"any|< (\S+)|≥ (\S+)|\[(\S+), (\S+)\)")


@dataclass(frozen=True)
class Interval:
    """The numbers x with `low` ≤ x < `high`, where None is no bound.

    With neither bound, it holds any cell that is not missing.
    """

    low: Any = None
    high: Any = None

    def __str__(self) -> str:
        low, high = plain(self.low), plain(self.high)
        if self.low is None:
            return "any" if self.high is None else f"< {high}"
        return f"≥ {low}" if self.high is None else f"[{low}, {high})"


def interval_named(text: object) -> Interval | None:
    """The interval whose `str` is this text, or None.

    >>> interval_named("[1, 2.5)"), interval_named("small")
    (Interval(low=1, high=2.5), None)
    """
    if not (match := isinstance(text, str) and _NAME.fullmatch(text)):
        return None
    below, least, low, high = (each and number(each) for each in match.groups())
    found = Interval(low if least is None else least, high if below is None else below)
    return found if str(found) == text else None


def condition_text(name: str, interval: Interval) -> str:
    if interval.low is None or interval.high is None:
        return f"{name} is not missing" if interval == Interval() else f"{name} {interval}"
    return f"{plain(interval.low)} ≤ {name} < {plain(interval.high)}"


def as_cut(point: Any) -> float:
    """A cut point as a float, except for an integer so large that a float could round it."""
    return int(point) if isinstance(point, Integral) and abs(int(point)) > 2**53 else float(point)


def between(points: Sequence[float]) -> list[Interval]:
    return [Interval(*ends) for ends in pairwise([None, *sorted(map(as_cut, points)), None])]


def exactly(value: Any) -> Fraction | float:
    """A number as its decimal text has it."""
    return value if abs(value) == math.inf else Fraction(str(value))


def float_at_least(bound: Fraction) -> float:
    """The least float whose decimal text is at least the bound."""
    nearest = float(bound)
    return nearest if exactly(nearest) >= bound else math.nextafter(nearest, math.inf)


def shortest_decimal(below: Any, above: Any) -> Any:
    """The number x with the fewest digits such that below < x ≤ above.

    >>> shortest_decimal(2.03, 2.08), shortest_decimal(1.96, 2.5), shortest_decimal(-3, 40)
    (2.06, 2, 0)
    """
    low, high = exactly(below), exactly(above)
    if low < 0 <= high:
        return 0
    if math.inf in (-low, high):
        low, high = (low, 10 * low + 1) if low >= 0 else (10 * high - 1, high)
    power = len(str(int(max(-low, high))))
    while True:
        step = Fraction(10) ** power
        first, last = low // step + 1, high // step
        if first <= last:
            return number(f"{min(last, max(first, round((low + high) / 2 / step)))}e{power}")
        power -= 1


def plain(point: Any) -> str:
    return str(point).removesuffix(".0")
