"""The conditions that a covering rule may gain, and the choice of the best.

The values of all attributes are numbered in one sequence of *slots*: an attribute's sorted values,
then its missing cell, then the next attribute's. So every condition is a range of slots.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from logicred.runtime import deadline
from logicred.sets.bitsets import Flags, Floats, Integers
from logicred.tables.cells import sort_key
from logicred.tables.intervals import Interval, shortest_decimal
from logicred.tables.table import DecisionTable

Tally: TypeAlias = Callable[[Integers], Integers]
"""For each of some slots, how many cells of certain rows lie in earlier slots."""

_CACHED_CONDITIONS = 1024
_MANY_CANDIDATES = 1024
_STRIDE = 16
_TIE = 1e-9


class Condition(NamedTuple):
    """The attribute's cell lies in a slot from `low` on and below `high`."""

    attribute: int
    low: int
    high: int


class _Candidates(NamedTuple):
    """Some slots, with how many positives are `kept` and how many negatives remain as `rivals`.

    Column 0 of the counts is for "at most this number" or "equal to this value", and column 1 for
    "at least this number".
    """

    slots: Integers
    attributes: Integers
    is_number: Flags
    kept: Floats
    rivals: Floats


class Conditions:
    """A condition bounds a number, or tests any other value or a missing cell for equality."""

    def __init__(self, table: DecisionTable) -> None:
        self._values = list[Hashable]()
        self._by_attribute = np.empty((len(table.columns), len(table)), np.int32)
        starts = [0]
        for at, column in enumerate(table.columns):
            deadline.check()
            if column.looks_numeric and not column.is_numeric:
                raise column.not_numbers("If its values are only names, declare it `nominal`.")
            known = column.known_values
            values = sorted(known) if column.is_numeric else sorted(known, key=sort_key)
            slot_of = {value: slot for slot, value in enumerate([*values, None], starts[-1])}
            slots = np.array([slot_of.get(value, 0) for value in column.values])
            self._by_attribute[at] = slots[column.codes]
            self._values += [*values, None]
            starts.append(len(self._values))
        self._by_row = self._by_attribute.T.copy()
        self._first = np.array(starts[:-1], np.int32)
        self._missing = np.array(starts[1:], np.int32) - 1
        self._is_numeric = np.array([column.is_numeric for column in table.columns], np.bool_)
        self.meeting = lru_cache(_CACHED_CONDITIONS)(self._meeting)

    def _meeting(self, condition: Condition) -> Flags:
        slots = self._by_attribute[condition.attribute]
        return (slots >= condition.low) & (slots < condition.high)

    def matched(self, conditions: Iterable[Condition]) -> Flags:
        """Which rows meet all these conditions."""
        matched = np.ones(len(self._by_row), np.bool_)
        for condition in conditions:
            matched &= self.meeting(condition)
        return matched

    def tally(self, rows: Integers, *, often: bool = False) -> Tally:
        """Count the cells by slot. A few are sorted instead, which is quicker."""
        cells = self._by_row.take(rows, axis=0).ravel()
        if often or len(cells) > len(self._values):
            totals = np.zeros(len(self._values) + 1, np.int64)
            np.bincount(cells, minlength=len(self._values)).cumsum(out=totals[1:])
            return totals.take
        cells.sort()
        return cells.searchsorted

    def _occupied(self, rows: Integers) -> tuple[Integers, Integers]:
        """The slots that these rows have, and how many cells lie before each, and in all."""
        cells = self._by_row.take(rows, axis=0).ravel()
        if len(cells) > len(self._values):
            counts = np.bincount(cells)
            slots = counts.nonzero()[0]
            return slots.astype(np.int32), np.concatenate([[0], counts[slots].cumsum()])
        cells.sort()
        edges = np.concatenate([[True], cells[1:] != cells[:-1], [True]]).nonzero()[0]
        return cells[edges[:-1]], edges

    def best(self, positives: Integers, negatives: Integers, tally: Tally) -> Condition:
        """The condition with the greatest information gain. `tally` is that of the negatives.

        Ties go to the one with most positives, and then to the first. Only the slots of positives
        are tried, since moving a bound inwards to such a slot can only shed negatives.
        """
        occupied, edges = self._occupied(positives)
        own_numbers = edges[occupied.searchsorted(self._missing)]
        rival_numbers = tally(self._missing)

        def candidates(indices: Integers) -> _Candidates:
            starts, ends = edges[indices], edges[indices + 1]
            # A row has one cell for each attribute, so attribute a starts after a × rows cells.
            slots, attributes = occupied[indices], starts // len(positives)
            is_number = self._is_numeric[attributes] & (slots != self._missing[attributes])
            before = tally(slots)
            kept, rivals = np.empty((2, len(slots), 2))
            kept[:, 0] = ends - np.where(is_number, attributes * len(positives), starts)
            rivals[:, 0] = tally(slots + 1)
            rivals[:, 0] -= np.where(is_number, attributes * len(negatives), before)
            kept[:, 1] = np.where(is_number, own_numbers[attributes] - starts, 1)
            rivals[:, 1] = np.where(is_number, rival_numbers[attributes] - before, len(negatives))
            return _Candidates(slots, attributes, is_number, kept, rivals)

        def gain(kept: Floats, rivals: Floats) -> Floats:
            """FOIL's gain. A condition that sheds no negative is never chosen."""
            prior = len(positives) / (len(positives) + len(negatives))
            gains = kept * np.log(kept / ((kept + rivals) * prior))
            return np.where(rivals < len(negatives), gains, -np.inf)

        indices = np.arange(len(edges) - 1)
        if len(indices) > _MANY_CANDIDATES:
            hopeless = _hopeless_stretches(candidates(indices[::_STRIDE]), gain)
            indices = np.flatnonzero(~hopeless.repeat(_STRIDE)[: len(indices)])
        tried = candidates(indices)
        gains = gain(tried.kept, tried.rivals)
        tied = np.flatnonzero(gains >= gains.max() - _TIE)
        at, is_lower_bound = divmod(int(tied[tried.kept.ravel()[tied].argmax()]), 2)
        attribute, slot = int(tried.attributes[at]), int(tried.slots[at])
        first, missing = int(self._first[attribute]), int(self._missing[attribute])
        if is_lower_bound:  # it goes down as far as it can without taking in a negative
            others = self._by_attribute[attribute].take(negatives)
            low = int(others[others < slot].max(initial=first - 1)) + 1
            return Condition(attribute, low, missing)
        return Condition(attribute, first if tried.is_number[at] else slot, slot + 1)

    def premise(self, conditions: list[Condition]) -> dict[int, Hashable]:
        """The value or interval of each attribute. Two bounds on one become one interval."""
        found: dict[int, Hashable] = {}
        for at in sorted({each.attribute for each in conditions}):
            low = max(each.low for each in conditions if each.attribute == at)
            high = min(each.high for each in conditions if each.attribute == at)
            if self._is_numeric[at] and low != self._missing[at]:
                found[at] = Interval(self._bound(at, low), self._bound(at, high))
            else:
                found[at] = self._values[low]
        return found

    def _bound(self, attribute: int, slot: int) -> Hashable:
        """A number that parts this slot from the one before, unless all numbers lie on one side."""
        if slot in (self._first[attribute], self._missing[attribute]):
            return None
        bound: Hashable = shortest_decimal(self._values[slot - 1], self._values[slot])
        return bound


def _hopeless_stretches(sample: _Candidates, gain: Callable[[Floats, Floats], Floats]) -> Flags:
    """For each sampled slot, whether all up to the next gain less than the sample's best.

    Along one attribute's numbers both counts are monotone. So no bound in between keeps more
    positives than both ends do, or fewer negatives.
    """
    kept, rivals = sample.kept, sample.rivals
    at_most = gain(np.maximum(kept[:-1], kept[1:]), np.minimum(rivals[:-1], rivals[1:]))
    at_most = np.maximum(at_most[:, 0], at_most[:, 1]).clip(0)
    monotone = sample.is_number[1:] & (sample.attributes[1:] == sample.attributes[:-1])
    return np.append(monotone & (at_most < gain(kept, rivals).max() - 2 * _TIE), False)
