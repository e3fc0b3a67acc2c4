"""Which cells of new rows meet a rule's conditions.

The rules and the rows may have come by different ways: a file has "true" and 2 where a frame has
True and "2", and either may hold raw numbers or the names of intervals.
"""

from bisect import bisect_left
from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from logicred.discretization.cuts import rounded
from logicred.sets.bitsets import Flags, Integers
from logicred.tables.cells import is_number, value_of
from logicred.tables.column import Column
from logicred.tables.intervals import Interval, exactly, interval_named


def in_terms_of(column: Column, known: Collection[Hashable]) -> Column:
    """The column with each value as the `known` one that it is, or else looks like."""
    by_look = {_look(each): each for each in sorted(known, key=repr)}
    forms: dict[int, list[Hashable]] = {}
    if column.as_written and len(column.as_written.values) > len(column.values):
        pairs = zip(column.codes.tolist(), column.as_written.codes.tolist(), strict=True)
        for code, other in dict.fromkeys(pairs):
            forms.setdefault(code, []).append(column.as_written.values[other])

    def translated(code: int, value: Hashable) -> Hashable:
        if value is None or value in known:
            return value
        for form in (value, *forms.get(code, ())):
            match = by_look.get(look := _look(form), value)
            # Two texts for one number, such as 007 and 7, were kept apart on purpose.
            if look in by_look and not (is_number(look) and type(match) is type(value) is str):
                return match
        return value

    return column.recoded(map(translated, range(len(column.values)), column.values))


class Matcher:
    """One column of the rows, and the `wanted` values and intervals of the rules on it."""

    def __init__(
        self, column: Column, wanted: Collection[Hashable], digits: int | None, wild: bool
    ) -> None:
        compared = any(isinstance(each, Interval) for each in wanted) or digits is not None
        if compared and not column.as_written:
            column = replace(
                column.recoded(map(_look, column.values)), discretizer=column.discretizer
            )
        if digits is not None and not column.discretizer:
            values = (rounded(each, digits) if is_number(each) else each for each in column.values)
            column = column.recoded(values)
        self._column, self._own = column, in_terms_of(column, wanted)
        self._codes = {value: code for code, value in enumerate(self._own.values)}
        self._wild = self._own.is_missing & wild

    def meeting(self, value: Hashable) -> Flags:
        interval = value if isinstance(value, Interval) else interval_named(value)
        if interval is None or value in self._codes:
            return (self._own.codes == self._codes.get(value, -1)) | self._wild
        return self._inside(interval, is_name=value is not interval) | self._wild

    def _inside(self, interval: Interval, is_name: bool) -> Flags:
        column = self._column
        if self._bounds is not None and not is_name:
            inside = [_within(self._bounds.get(each), interval) for each in column.values]
            return np.array(inside, np.bool_)[column.codes]
        if is_name and (interval == Interval() or not column.is_numeric):  # a category, then
            return np.zeros(len(column.codes), np.bool_)
        numbers, ranks = self._ranked
        low = 0 if interval.low is None else bisect_left(numbers, exactly(interval.low))
        high = (
            len(numbers) if interval.high is None else bisect_left(numbers, exactly(interval.high))
        )
        return (ranks >= low) & (ranks < high)

    @cached_property
    def _bounds(self) -> Mapping[Hashable, Interval | None] | None:
        """The interval of each value, if the column was cut."""
        named = {each: interval_named(each) for each in self._column.known_values}
        return self._column.bounds or (named if all(named.values()) else None)

    @cached_property
    def _ranked(self) -> tuple[list[Any], Integers]:
        column = self._column
        if not all(map(is_number, column.known_values)):
            raise column.not_numbers("The rules compare it with numbers.")
        numbers = sorted(column.known_values, key=exactly)
        ranks = {value: rank for rank, value in enumerate(numbers)}
        by_code = np.array([ranks.get(each, -1) for each in column.values])
        return list(map(exactly, numbers)), by_code[column.codes]


def _look(value: Hashable) -> Hashable:
    """What a cell would be if it stood in a file."""
    look = value_of(str(value)) if isinstance(value, str | bool) else value
    return look.lower() if isinstance(look, str) and look.lower() in ("true", "false") else look


def _within(inner: Interval | None, outer: Interval) -> bool:
    if inner is None:
        return False
    above = outer.low is None or (inner.low is not None and inner.low >= outer.low)
    return above and (outer.high is None or (inner.high is not None and inner.high <= outer.high))
