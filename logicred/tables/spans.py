"""Relations under which each cell accepts a *span*: a run of its column's values, in order.

A cell *accepts* the values that it is not told apart from, such as those within a radius.
Values are replaced by their ranks, and the ends of each span are found exactly, once. After that,
comparing two rows takes only small integers.
"""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeAlias

import numpy as np

from logicred.runtime import deadline, workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Integers, Packed
from logicred.tables.column import Column
from logicred.tables.gaps import Axis, Numbers, chunks
from logicred.tables.relations import Objects, Relation
from logicred.tables.table import DecisionTable

Span: TypeAlias = tuple[Integers, Integers, Integers]
"""For each object of a column: its rank, and the lowest and highest rank that it accepts."""

_CELLS_PER_PIECE = 1 << 28


@dataclass(frozen=True, eq=False)
class Spans:
    """By attribute and row: the ranks that a cell `accepts`, and those that it `stands` for.

    Each has the low ends first and the high ends second. A cell that matches anything has all
    ranks.
    """

    accepts: Integers
    stands: Integers

    def take(self, rows: Integers | slice) -> "Spans":
        rows = np.arange(self.accepts.shape[2])[rows]
        return Spans(self.accepts.take(rows, axis=2), self.stands.take(rows, axis=2))

    def differences(self, other: "Spans") -> Packed:
        """For each row here and each row of `other`, the attributes that tell them apart."""
        shape = self.accepts.shape[2], other.stands.shape[2]
        flags = [
            ((last < low[:, None]) | (first > high[:, None])).ravel()
            for low, high, first, last in zip(*self.accepts, *other.stands, strict=True)
        ]
        packed = bitsets.from_columns(flags, math.prod(shape))
        return packed.reshape(*shape, packed.shape[1])


class Spanning(Relation):
    """An attribute tells x from y if the span of x's cell does not hold y's."""

    def __init__(self, table: DecisionTable, spans: Sequence[Span], *, symmetric: bool) -> None:
        super().__init__(table)
        self.symmetric = symmetric
        top = max((len(column.values) for column in table.columns), default=0)
        ends = np.empty((4, len(spans), len(table)), np.int16 if top < 1 << 15 else np.int32)
        for at, (column, (rank, low, high)) in enumerate(zip(table.columns, spans, strict=True)):
            deadline.check()
            ends[:, at] = low, high, rank, rank
            every_rank = [[0], [top], [0], [top]]
            ends[:, at, column.is_missing] = every_rank if table.missing == "any" else top
        self._spans = Spans(ends[:2], ends[2:])
        self._place = {column.name: at for at, column in enumerate(table.columns)}

    def tells_apart(self, column: Column, x: Objects, y: Objects) -> Flags:
        at = self._place[column.name]
        (low, high), (first, last) = self._spans.accepts[:, at], self._spans.stands[:, at]
        return (last[y] < low[x]) | (first[y] > high[x])

    def planes(self, objects: Integers) -> Spans:
        return self._spans.take(objects)

    def extremes(self, labels: Integers) -> tuple[Integers, Integers]:
        """For each object, the least label that it accepts, and the greatest that accepts it."""
        order = np.argsort(labels, kind="stable")
        spans, ranks = self._spans.take(order), labels[order].astype(np.int32)
        below = np.searchsorted(ranks, ranks)  # only those with a lower label can matter
        least, greatest = ranks.copy(), ranks.copy()

        def prepare(rows: tuple[int, int]) -> Callable[[], tuple[Integers, Integers]]:
            return partial(_extremes_piece, spans, ranks, below, *rows)

        queue = deque(workers.ranges(below * len(self.columns), _CELLS_PER_PIECE))
        for lower, higher in workers.spread(queue, prepare, ("extremes", 1)):
            least, greatest = np.minimum(least, lower), np.maximum(greatest, higher)
        return least[order.argsort()], greatest[order.argsort()]


def within(axis: Axis, radii: Fraction | Sequence[Fraction], *, strictly: bool = False) -> Span:
    """Each cell accepts those at a gap of at most its object's radius, or `strictly` less."""
    deadline.check()
    codes = axis.column.codes
    if not axis.scale:
        return codes, codes, codes
    ordered, ranks, step = axis.numbers.ordered, axis.numbers.ranks[codes], axis.step
    lowest, highest = np.empty_like(ranks), np.empty_like(ranks)
    widest = ordered[-1] - ordered[0]
    if max(-ordered[0], ordered[-1]) < 1 << 61:  # then adding a reach cannot overflow
        ordered = ordered.astype(np.int64)

    def reach(radius: Fraction) -> int:
        """The greatest difference of numerators that the radius accepts."""
        above, below = radius.numerator * step.denominator, radius.denominator * step.numerator
        return int(min(widest, max(0, above - 1 if strictly else above) // below))

    for some in chunks(len(codes)):
        own = [radii] if isinstance(radii, Fraction) else radii[some]
        cells, reaches = ordered[ranks[some]], np.array(list(map(reach, own)), ordered.dtype)
        lowest[some] = ordered.searchsorted(cells - reaches)
        highest[some] = ordered.searchsorted(cells + reaches, "right") - 1
    return ranks, lowest, highest


def at_least_as_good(column: Column) -> Span:
    """Each cell accepts those that are at least as good or, without a direction, equal."""
    rank = merits(column)
    if rank is None:
        return column.codes, column.codes, column.codes
    return rank, rank, np.full_like(rank, len(column.values) - 1)


def merits(column: Column) -> Integers | None:
    """Each object's rank from the worst value up, or None if the column has no direction."""
    deadline.check()
    role = column.role
    if role.direction is None or role.type == "nominal":
        return None
    if column.is_numeric:
        ranks = Numbers(column).ranks
    else:
        place = {value: at for at, value in enumerate(role.order)}
        ranks = np.unique([place.get(each, 0) for each in column.values], return_inverse=True)[1]
    if role.direction == "decreasing":
        ranks = ranks.max(initial=0) - ranks
    return ranks.astype(np.int32)[column.codes]


def _extremes_piece(
    spans: Spans, labels: Integers, below: Integers, first: int, end: int
) -> tuple[Integers, Integers]:
    from logicred.tables.spans_kernel import find_extremes

    least, greatest = labels.copy(), labels.copy()
    find_extremes(spans.accepts, spans.stands, labels, below, first, end, least, greatest)
    return least, greatest
