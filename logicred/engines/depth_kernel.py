"""Depth-first search for the minimal sets whose terms add up past a need in every row.

A node has *chosen* attributes and *candidates*. It carries the *open* rows, whose sums are still
short, and after them the closed rows that could open again without one chosen attribute. For each
it has the *excess* of the sum over the need, the largest chosen term, and the *slack*: the excess
if all candidates were chosen too. The node takes the row with the least slack and tries its largest
term first with that attribute and then without. It ends when a slack falls below 0.

A row within the margin of its need counts as closed, and a set for which that matters is marked as
doubtful.
"""

from typing import Any

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Flags, Integers
from logicred.tables.gaps import Floats

_EXCESS, _LARGEST, _SLACK = range(3)
_START, _CLOSED, _END, _TRAIL = range(4)
_REDUNDANT, _MINIMAL, _DOUBTFUL = range(3)


@kernel
def descend(
    terms: Floats, needs: Floats, margin: float, max_size: int, pending: Flags, frames: int,
    work: int, found: Flags, doubtful: Flags, rows: Integers, sums: Floats,
) -> tuple[int, int]:  # fmt: skip
    """Search below the pending frames until `work` rows are read or `found` is full.

    A frame is two rows of flags. Returns the number of frames found, and of frames now pending.
    """
    width, count = terms.shape[1], 0
    lists, trail = np.empty((width + 2, 4), np.intp), np.empty(width + 1, np.intp)
    chosen = np.empty(width + 1, np.intp)
    unproved = np.empty(width + 1, np.intp)
    free = np.empty(width, np.bool_)
    while frames and work > 0 and count < len(found) and frames + width + 2 < len(pending):
        frames -= 1
        base = 0
        for attribute in range(width):
            chosen[base], free[attribute] = attribute, pending[frames, 1, attribute]
            base += pending[frames, 0, attribute]
        _rebuild(terms, needs, margin, chosen[:base], free, rows, sums, lists[0])
        work, level, taken = max(work - len(terms) * (1 + width // 8), 1), 0, 0
        if lists[0, _START] == lists[0, _CLOSED]:
            verdict = _judge(
                terms, margin, chosen[:base], -1, rows, sums, 0, lists[0, _END], unproved
            )
            count = _record(verdict, chosen[:base], free, found, doubtful, count)
            continue
        while level >= 0:
            start, closed, end = lists[level, _START], lists[level, _CLOSED], lists[level, _END]
            size = base + level
            attribute = _branch(terms, margin, max_size - size, free, rows, sums, start, closed)
            stops = work <= 0 or count == len(found) or 2 * end - start > len(rows)
            if attribute >= 0 and stops:
                _write(chosen[:size], free, pending[frames])
                frames += 1
            if attribute < 0 or stops:
                while taken > lists[level, _TRAIL]:
                    taken -= 1
                    free[trail[taken]] = True
                level -= 1
                continue
            free[attribute], trail[taken], chosen[size] = False, attribute, attribute
            taken += 1
            top = _stay_open(terms, margin, attribute, rows, sums, start, closed, end)
            work -= width + 2 * end - closed - start
            if top == end:
                verdict = _judge(
                    terms, margin, chosen[:size], attribute, rows, sums, start, end, unproved
                )
                count = _record(verdict, chosen[: size + 1], free, found, doubtful, count)
            elif size + 1 < max_size:
                level += 1
                lists[level, _START], lists[level, _CLOSED], lists[level, _TRAIL] = end, top, taken
                lists[level, _END] = _stay_near(
                    terms, margin, attribute, rows, sums, start, end, top
                )
    return count, frames


@inline
def _rebuild(
    terms: Floats, needs: Floats, margin: float, chosen: Integers, free: Flags, rows: Integers,
    sums: Floats, level: Integers,
) -> None:  # fmt: skip
    top, near = 0, len(terms)  # the closed rows wait past the end of the list
    for row in range(len(terms)):
        excess, largest, rest = -needs[row], 0.0, 0.0
        for attribute in chosen:
            excess += terms[row, attribute]
            largest = max(largest, terms[row, attribute])
        if excess < -margin:
            for attribute in range(len(free)):
                rest += terms[row, attribute] * free[attribute]
            _put(rows, sums, top, row, excess, largest, excess + rest)
            top += 1
        elif excess - largest <= margin:
            _put(rows, sums, near, row, excess, largest, 0.0)
            near += 1
    level[_START], level[_CLOSED], level[_END], level[_TRAIL] = 0, top, top + near - len(terms), 0
    for at in range(len(terms), near):
        _put(
            rows, sums, top + at - len(terms), rows[at], sums[at, _EXCESS], sums[at, _LARGEST], 0.0
        )


@inline
def _put(
    rows: Integers, sums: Floats, at: int, row: int, excess: float, largest: float, slack: float
) -> None:
    place = uintp(at)
    rows[place] = row
    sums[place, _EXCESS] = excess
    sums[place, _LARGEST] = largest
    sums[place, _SLACK] = slack


@inline
def _branch(
    terms: Floats,
    margin: float,
    room: int,
    free: Flags,
    rows: Integers,
    sums: Floats,
    start: int,
    end: int,
) -> int:
    """The largest candidate of the open row with the least slack, or -1 if a row cannot close."""
    tightest: Any = uintp(start)
    least = np.inf
    for at in range(uintp(start), uintp(end)):
        if sums[at, _SLACK] < least:
            tightest, least = at, sums[at, _SLACK]
    own, best, largest = terms[rows[tightest]], -1, 0.0
    for attribute in range(len(free)):
        if own[attribute] * free[attribute] > largest:
            best, largest = attribute, own[attribute]
    return best if min(least, sums[tightest, _EXCESS] + room * largest) >= -margin else -1


@inline
def _stay_open(
    terms: Floats,
    margin: float,
    attribute: int,
    rows: Integers,
    sums: Floats,
    start: int,
    end: int,
    top: int,
) -> int:
    """Copy to `top` the rows that stay open with the attribute. Those here lose its term."""
    for at in range(uintp(start), uintp(end)):
        term = terms[rows[at], uintp(attribute)]
        excess = sums[at, _EXCESS] + term
        _put(rows, sums, top, rows[at], excess, max(term, sums[at, _LARGEST]), sums[at, _SLACK])
        sums[at, _SLACK] -= term
        top += excess < -margin
    return top


@inline
def _stay_near(
    terms: Floats,
    margin: float,
    attribute: int,
    rows: Integers,
    sums: Floats,
    start: int,
    end: int,
    top: int,
) -> int:
    """Copy to `top` the rows that are closed with the attribute, and could open without another."""
    for at in range(uintp(start), uintp(end)):
        term = terms[rows[at], uintp(attribute)]
        excess, largest = sums[at, _EXCESS] + term, max(term, sums[at, _LARGEST])
        _put(rows, sums, top, rows[at], excess, largest, 0.0)
        top += (excess >= -margin) & (excess - largest <= margin)
    return top


@inline
def _judge(
    terms: Floats, margin: float, chosen: Integers, last: int, rows: Integers, sums: Floats,
    start: int, end: int, unproved: Integers,
) -> int:  # fmt: skip
    """Whether each chosen attribute is needed, once the `last` has joined and closed all rows."""
    left, near_tie, unsure = len(chosen), False, False
    unproved[:left] = chosen
    for at in range(uintp(start), uintp(end)):
        own = terms[rows[at]]
        excess = sums[at, _EXCESS] + (own[last] if last >= 0 else 0.0)
        near_tie |= excess <= margin
        if excess - sums[at, _LARGEST] <= margin:
            for place in range(left - 1, -1, -1):
                short = excess - own[uintp(unproved[place])]
                if short <= margin:
                    unsure |= short >= -margin
                    left -= 1
                    unproved[place] = unproved[left]
    return _REDUNDANT if left else _DOUBTFUL if near_tie or unsure else _MINIMAL


@inline
def _record(
    verdict: int, chosen: Integers, free: Flags, found: Flags, doubtful: Flags, count: int
) -> int:
    if verdict != _REDUNDANT:
        _write(chosen, free, found[count])
        doubtful[count] = verdict == _DOUBTFUL
    return count + (verdict != _REDUNDANT)


@inline
def _write(chosen: Integers, free: Flags, frame: Flags) -> None:
    frame[0], frame[1] = False, free
    for attribute in chosen:
        frame[0, attribute] = True
