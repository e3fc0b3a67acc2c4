"""Rows compared by their spans, a batch of partners at a time, in loops that vectorize.

`accepts` and `stands` are the arrays of `Spans`. An attribute tells x from y exactly if the ranks
that x accepts and those that y stands for do not overlap.
"""

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Integers

BATCH = 512


@kernel
def find_extremes(
    accepts: Integers,
    stands: Integers,
    labels: Integers,
    below: Integers,
    row: int,
    end: int,
    least: Integers,
    greatest: Integers,
) -> None:
    """Lower least[x] and raise greatest[y] to the other's label, wherever x accepts y.

    Rows are sorted by label, and x in [row, end) meets the first below[x], whose labels are lower.
    """
    apart = np.empty(BATCH, np.uint16)
    for x in range(row, end):
        for first in range(0, below[x], BATCH):
            length, some_accepted = min(BATCH, below[x] - first), True
            apart[:] = 0
            # Marks are only ever added, so the batch is done once every partner has one.
            for attribute in range(accepts.shape[1]):
                mark_apart(accepts, stands, attribute, x, first, length, apart, 1)
                if attribute % 4 == 3 and not _holds_zero(apart, length):
                    some_accepted = False
                    break
            for at in range(length if some_accepted else 0):
                if not apart[at]:
                    least[x] = min(least[x], labels[first + at])
                    greatest[first + at] = max(greatest[first + at], labels[x])


@inline
def mark_apart(
    accepts: Integers,
    stands: Integers,
    attribute: int,
    x: int,
    first: int,
    length: int,
    apart: Integers,
    mark: int,
) -> None:
    """Add the mark for each partner from `first` on that this attribute tells x from."""
    low, high, bit = accepts[0, attribute, x], accepts[1, attribute, x], np.uint16(mark)
    lows, highs = stands[0, attribute, first:], stands[1, attribute, first:]
    for at in range(uintp(length)):
        apart[at] |= bit if (highs[at] < low) | (lows[at] > high) else np.uint16(0)


@inline
def _holds_zero(marks: Integers, length: int) -> bool:
    every = np.uint16(1)
    for at in range(uintp(length)):
        every = np.uint16(every & marks[at])
    return not every
