"""Distances between rows in floating point, a block of partners at a time."""

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Integers
from logicred.tables.gaps import Floats

SUM, SQUARES, MAXIMUM, PRODUCT = range(4)
_BLOCK = 512


@kernel
def find_nearest(
    places: Floats, rule: int, start: Integers, row: int, end: int, nearest: Floats
) -> None:
    """Lower the `nearest` of both, for each row up to `end` and each from its `start` on."""
    distances, size = np.empty(_BLOCK), len(start)
    mine = np.empty(_BLOCK)
    for x in range(row, end):
        mine[:] = nearest[x]
        for first in range(start[x], size, _BLOCK):
            length = min(_BLOCK, size - first)
            _measure(places, rule, x, first, length, distances)
            theirs = nearest[first:]
            for at in range(uintp(length)):
                theirs[at] = distances[at] if distances[at] < theirs[at] else theirs[at]
                mine[at] = distances[at] if distances[at] < mine[at] else mine[at]
        nearest[x] = mine[: max(1, min(_BLOCK, size - start[x]))].min()


@kernel
def find_close(
    places: Floats, rule: int, labels: Integers, rows: Integers, cutoffs: Floats, pairs: Integers
) -> tuple[int, int]:
    """Pair each row with those of other labels within its cutoff, while there is room.

    Returns the number of pairs, and of rows done.
    """
    distances, size, count = np.empty(_BLOCK), len(labels), 0
    for done, x in enumerate(rows):
        if count + size > len(pairs):
            return count, done
        for first in range(0, size, _BLOCK):
            length = min(_BLOCK, size - first)
            _measure(places, rule, x, first, length, distances)
            for at in range(length):
                if distances[at] <= cutoffs[done] and labels[first + at] != labels[x]:
                    pairs[count, 0], pairs[count, 1] = x, first + at
                    count += 1
    return count, len(rows)


@inline
def _measure(places: Floats, rule: int, x: int, first: int, length: int, distances: Floats) -> None:
    distances[:length] = 0
    for attribute in range(len(places)):
        mine, theirs = places[attribute, x], places[attribute, first:]
        if rule == SQUARES:
            for at in range(uintp(length)):
                square = (theirs[at] - mine) * (theirs[at] - mine)
                distances[at] += square if square > 0 else 0  # NaN matches anything
            continue
        for at in range(uintp(length)):
            gap, before = abs(theirs[at] - mine), distances[at]
            gap = gap if gap > 0 else 0.0
            if rule == SUM:
                distances[at] = before + gap
            elif rule == MAXIMUM:
                distances[at] = gap if gap > before else before
            else:
                distances[at] = before + (1 - before) * (gap if gap < 1 else 1.0)
