"""Distances between rows in floating point, a batch of partners at a time.

`places` is by attribute and row. A NaN is a missing cell that matches anything: it fails every
comparison, and so gives the gap 0. No distance is NaN or negative. All kernels go through
`_measure`, so they give a pair the very same float.
"""

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Floats, Integers
from logicred.tables.gaps import FAR
from logicred.tables.kernel_inputs import FINITE, Layout

SUM, SQUARES, MAXIMUM, PRODUCT = range(4)
_BATCH = 512


@kernel
def find_nearest(
    places: Floats, unlike: Floats, rule: int, start: Integers, row: int, end: int, nearest: Floats
) -> None:
    """Compare each row x in [row, end) with those from start[x] on, and lower both `nearest`.

    All rows meet one batch of partners while that is in the cache. `start` never falls.
    """
    distances, size = np.empty(_BATCH), len(start)
    # Floats from 0 up have the order of their bits, and only a minimum of integers is vectorized.
    bits = distances.view(np.int64)
    least = nearest.view(np.int64)
    for batch in range(start[row], size, _BATCH):
        for x in range(row, end):
            first = max(batch, start[x])
            length = min(batch + _BATCH, size) - first
            if length <= 0:
                break
            _measure(places, unlike, rule, x, first, length, distances)
            theirs, mine = nearest[first:], least[x]
            for at in range(uintp(length)):
                theirs[at] = distances[at] if distances[at] < theirs[at] else theirs[at]
            for at in range(uintp(length)):
                mine = min(mine, bits[at])
            least[x] = mine


@kernel
def find_close(
    places: Floats,
    unlike: Floats,
    rule: int,
    labels: Integers,
    rows: Integers,
    cutoffs: Floats,
    pairs: Integers,
) -> tuple[int, int]:
    """Pair each row with those of other labels within its cutoff, while there is room.

    Returns the number of pairs, and of rows done.
    """
    distances, size, count = np.empty(_BATCH), len(labels), 0
    for done, x in enumerate(rows):
        if count + size > len(pairs):  # all pairs of a row come in one call
            return count, done
        for first in range(0, size, _BATCH):
            length = min(_BATCH, size - first)
            _measure(places, unlike, rule, x, first, length, distances)
            for at in range(length):
                if distances[at] <= cutoffs[done] and labels[first + at] != labels[x]:
                    pairs[count, 0], pairs[count, 1] = x, first + at
                    count += 1
    return count, len(rows)


@kernel
def count_granules(
    layout: Layout, first: int, end: int, counts: Integers, pairs: Integers
) -> tuple[int, int]:
    """Count the sure members of each row's granule, and list the close calls while there is room.

    Returns the number of pairs, and the first row that is not done.
    """
    places, _, _, starts, rule, members, strict, margin, grid = layout
    size, count = places.shape[1], 0
    distances, unlike, nearest = np.empty(size), np.zeros(len(places)), np.empty(members)
    for x in range(first, end):
        if count + size > len(pairs):  # all pairs of a row come in one call
            return count, x
        _measure(places, unlike, rule, x, 0, size, distances)
        edge = _greatest_of_nearest(distances, nearest) if members else 1.0
        inner, outer = edge - 2 * margin, edge + 2 * margin
        if edge > FINITE:  # infinite distances all tie
            inner = outer = np.inf
        elif grid > 8 * margin:  # a close call is a tie
            inner = outer = inner if strict else outer
        if _count_by_class(distances, starts, outer, counts[x]) == members:
            continue
        possible = counts[x].sum()
        if _count_by_class(distances, starts, inner, counts[x]) < possible:
            for y in range(size):
                if inner < distances[y] <= outer:
                    pairs[count, 0], pairs[count, 1] = x, y
                    count += 1
    return count, end


@inline
def _count_by_class(distances: Floats, starts: Integers, edge: float, counts: Integers) -> int:
    total = 0
    for label in range(len(counts)):
        count = 0
        for y in range(uintp(starts[label]), uintp(starts[label + 1])):
            count += distances[y] <= edge
        counts[label] = count
        total += count
    return total


@inline
def _greatest_of_nearest(distances: Floats, nearest: Floats) -> float:
    """Sort the least distances into `nearest`, by insertion."""
    nearest[:] = greatest = np.inf
    for distance in distances:
        if distance < greatest:
            at = len(nearest) - 1
            while at and nearest[at - 1] > distance:
                nearest[at] = nearest[at - 1]
                at -= 1
            nearest[at] = distance
            greatest = nearest[-1]
    return greatest


@inline
def _measure(
    places: Floats, unlike: Floats, rule: int, x: int, first: int, length: int, distances: Floats
) -> None:
    for at in range(uintp(length)):  # Numba's own filling of a slice is several times slower
        distances[at] = 0
    done = len(places) // 4 * 4 if rule == SQUARES else 0
    for low in range(0, done, 4):  # four at a time spare most loads and stores of the sums
        a, b, c, d = places[low, x], places[low + 1, x], places[low + 2, x], places[low + 3, x]
        one, two = places[low, first:], places[low + 1, first:]
        three, four = places[low + 2, first:], places[low + 3, first:]
        for at in range(uintp(length)):
            half = _square(one[at] - a) + _square(two[at] - b)
            distances[at] += half + (_square(three[at] - c) + _square(four[at] - d))
    for attribute in range(done, len(places)):
        mine, theirs, limit = places[attribute, x], places[attribute, first:], unlike[attribute]
        if rule == SQUARES:
            for at in range(uintp(length)):
                distances[at] += _square(theirs[at] - mine)
            continue
        for at in range(uintp(length)):
            gap, before = abs(theirs[at] - mine), distances[at]
            gap = gap if gap > 0 else 0.0
            if rule == SUM:
                distances[at] = before + gap
            elif rule == MAXIMUM:
                distances[at] = gap if gap > before else before
            else:
                # A product that is surely 0 gives FAR, so that it is no close call. That stays.
                after = before + (1 - before) * (gap if gap < 1 else 1.0)
                distances[at] = FAR if (gap > limit) | (before > 2) else after


@inline
def _square(gap: float) -> float:
    return gap * gap if gap * gap > 0 else 0.0
