"""Depth-first search for the minimal sets whose terms add up past a need in every row.

A node has *chosen* attributes and *candidates*. It carries the *open* rows, whose sums are still
short, and after them the closed rows that could open again without one chosen attribute. For each
it has the *excess* of the sum over the need, the largest chosen term, and the *slack*: the excess
if all candidates were chosen too. The node takes the row with the least slack and tries its largest
term first with that attribute and then without. It ends when a slack falls below 0.

The lists of the nodes on the current path lie one after another in `rows` and `sums`. A row whose
excess is within the margin of 0 is first listed as open, and then settled exactly. So whether a row
is open is always exact, and floats alone only prune what is beyond the margin.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import uintp

from logicred.engines.close_calls_kernel import reaches
from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Flags, Floats, Integers
from logicred.sets.thresholds import ExactTerms

_EXCESS, _LARGEST, _SLACK = range(3)
_START, _CLOSED, _END, _TRAIL = range(4)


class Ledger(NamedTuple):
    """The `terms` of all rows, the `margin` of a close call, and the lists of the current path."""

    terms: Floats
    margin: float
    rows: Integers
    sums: Floats


@kernel
def descend(
    ledger: Ledger,
    needs: Floats,
    exact: ExactTerms,
    max_size: int,
    pending: Flags,
    frames: int,
    work: int,
    found: Flags,
) -> tuple[int, int]:
    """Search below the pending frames until `work` rows are read or `found` is full.

    A frame is two rows of flags: the chosen attributes and the candidates. Returns the number of
    sets found, and of frames now pending.
    """
    terms, margin, rows, _ = ledger
    width, count = terms.shape[1], 0
    lists, trail = np.empty((width + 2, 4), np.intp), np.empty(width + 1, np.intp)
    chosen, unproved = np.empty(width + 1, np.intp), np.empty(width + 1, np.intp)
    free = np.empty(width, np.bool_)
    most_frames = len(pending) - width - 2  # leaving a path writes a frame for each of its nodes
    while 0 < frames < most_frames and work > 0 and count < len(found):
        frames -= 1
        base = 0
        for attribute in range(width):
            chosen[base], free[attribute] = attribute, pending[frames, 1, attribute]
            base += pending[frames, 0, attribute]
        closed, end = _rebuild(ledger, needs, chosen[:base], free)
        closed = _settle(ledger, exact, chosen[:base], -1, 0, closed)
        lists[0, _START], lists[0, _CLOSED], lists[0, _END], lists[0, _TRAIL] = 0, closed, end, 0
        work, level, taken = max(work - len(terms) * (1 + width // 8), 1), 0, 0
        if not closed:
            if _is_minimal(ledger, exact, chosen[:base], False, 0, end, unproved):
                _write(chosen[:base], found[count])
                count += 1
            continue
        while level >= 0:
            # Invariant: the node has an open row, and trail[:taken] holds the attributes that the
            # path has taken out of the candidates.
            start, closed, end = lists[level, _START], lists[level, _CLOSED], lists[level, _END]
            size = base + level
            attribute = _branch(ledger, max_size - size, free, start, closed)
            full = count == len(found) or frames >= most_frames or 2 * end - start >= len(rows)
            stops = work <= 0 or full
            if attribute >= 0 and stops:
                _write(chosen[:size], pending[frames, 0])
                for each in range(width):
                    pending[frames, 1, each] = free[each]
                frames += 1
            if attribute < 0 or stops:
                while taken > lists[level, _TRAIL]:
                    taken -= 1
                    free[trail[taken]] = True
                level -= 1
                continue
            free[attribute], trail[taken], chosen[size] = False, attribute, attribute
            taken += 1
            child = chosen[: size + 1]
            top, close = _stay_open(ledger, attribute, start, closed, end)
            still_open = top
            if close:
                still_open = _settle(ledger, exact, child, attribute, end, top)
            work -= width + 2 * end - closed - start
            if still_open == end:
                if _is_minimal(ledger, exact, child, True, start, end, unproved):
                    _write(child, found[count])
                    count += 1
            elif size + 1 < max_size:
                level += 1
                lists[level, _START], lists[level, _CLOSED] = end, still_open
                top = _stay_near(ledger, margin, attribute, start, closed, top)
                top = _stay_near(ledger, -np.inf, attribute, closed, end, top)
                lists[level, _END], lists[level, _TRAIL] = top, taken
    return count, frames


@inline
def _rebuild(ledger: Ledger, needs: Floats, chosen: Integers, free: Flags) -> tuple[int, int]:
    """List a frame's rows from place 0. Returns where the closed ones begin, and where they end."""
    terms, margin, rows, sums = ledger
    top, near = 0, len(terms)  # the closed rows wait past the end of the list
    for row in range(len(terms)):
        excess, largest, rest = -needs[row], 0.0, 0.0
        for attribute in chosen:
            excess += terms[row, attribute]
            largest = max(largest, terms[row, attribute])
        if excess <= margin:
            for attribute in range(len(free)):
                rest += terms[row, attribute] * free[attribute]
            _put(rows, sums, top, row, excess, largest, excess + rest)
            top += 1
        elif excess - largest <= margin:
            _put(rows, sums, near, row, excess, largest, 0.0)
            near += 1
    for at in range(len(terms), near):
        place = top + at - len(terms)
        _put(rows, sums, place, rows[at], sums[at, _EXCESS], sums[at, _LARGEST], 0.0)
    return top, top + near - len(terms)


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
def _branch(ledger: Ledger, room: int, free: Flags, start: int, end: int) -> int:
    """The largest candidate of the open row with the least slack, or -1 if a row cannot close."""
    terms, margin, rows, sums = ledger
    tightest: Any = uintp(start)
    least = np.inf
    for at in range(uintp(start), uintp(end)):
        if sums[at, _SLACK] < least:
            tightest, least = at, sums[at, _SLACK]
    own, best, largest = terms[rows[tightest]], -1, 0.0
    for attribute in range(len(free)):
        if own[attribute] * free[attribute] > largest:
            best, largest = attribute, own[attribute]
    can_close = room > 0 and min(least, sums[tightest, _EXCESS] + room * largest) >= -margin
    return best if can_close else -1


@inline
def _stay_open(ledger: Ledger, attribute: int, start: int, end: int, top: int) -> tuple[int, bool]:
    """Copy to `top` the rows that may stay open with the attribute. Those here lose its term.

    Returns the new top, and whether there was a close call. Each row is written before it is known
    to stay, which spares a branch.
    """
    terms, margin, rows, sums = ledger
    close = False
    for at in range(uintp(start), uintp(end)):
        term = terms[rows[at], uintp(attribute)]
        excess = sums[at, _EXCESS] + term
        _put(rows, sums, top, rows[at], excess, max(term, sums[at, _LARGEST]), sums[at, _SLACK])
        sums[at, _SLACK] -= term
        top += excess <= margin
        close |= abs(excess) <= margin
    return top, close


@kernel
def _settle(
    ledger: Ledger, exact: ExactTerms, chosen: Integers, last: int, start: int, end: int
) -> int:
    """Move the close calls that reach their needs to the end. Returns where those begin.

    A row stays open if the `last` attribute to join, or -1 for none, has added nothing to it.
    """
    terms, margin, rows, sums = ledger
    for at in range(end - 1, start - 1, -1):
        row, excess, largest = rows[at], sums[at, _EXCESS], sums[at, _LARGEST]
        if excess < -margin or (last >= 0 and terms[row, last] == 0):
            continue
        if reaches(terms, exact, row, chosen, -1):
            end -= 1
            other = sums[end]
            _put(rows, sums, at, rows[end], other[_EXCESS], other[_LARGEST], other[_SLACK])
            _put(rows, sums, end, row, excess, largest, 0.0)
    return end


@inline
def _stay_near(ledger: Ledger, above: float, attribute: int, start: int, end: int, top: int) -> int:
    """Copy to `top` the rows whose new excess is `above` this, and that one term may undo."""
    terms, margin, rows, sums = ledger
    for at in range(uintp(start), uintp(end)):
        term = terms[rows[at], uintp(attribute)]
        excess, largest = sums[at, _EXCESS] + term, max(term, sums[at, _LARGEST])
        _put(rows, sums, top, rows[at], excess, largest, 0.0)
        top += (excess > above) & (excess - largest <= margin)
    return top


@inline
def _is_minimal(
    ledger: Ledger,
    exact: ExactTerms,
    chosen: Integers,
    just_closed: bool,
    start: int,
    end: int,
    unproved: Integers,
) -> bool:
    """Whether some row opens without each chosen attribute, given that all rows are closed.

    If the last attribute has `just_closed` them, it is needed, and `sums` lacks its terms.
    """
    terms, margin, rows, sums = ledger
    left, close = len(chosen) - just_closed, False
    for place in range(left):
        unproved[place] = chosen[place]
    last = chosen[-1] if just_closed else -1
    for at in range(uintp(start), uintp(end)):
        row = uintp(rows[at])
        excess = sums[at, _EXCESS] + (terms[row, uintp(last)] if just_closed else 0.0)
        if excess - sums[at, _LARGEST] <= margin:
            for place in range(left - 1, -1, -1):
                rest = excess - terms[row, uintp(unproved[place])]
                if rest < -margin:
                    left -= 1
                    unproved[place] = unproved[left]
                close |= abs(rest) <= margin
    if left and close:
        listed = Ledger(terms, margin, rows[start:end], sums[start:end])
        return _all_needed(listed, exact, chosen, last, unproved[:left])
    return not left


@kernel
def _all_needed(
    ledger: Ledger, exact: ExactTerms, chosen: Integers, last: int, unproved: Integers
) -> bool:
    """Whether each attribute that floats left `unproved` is needed for some close call."""
    terms, margin, rows, sums = ledger
    for attribute in unproved:
        for at, row in enumerate(rows):
            term = terms[row, attribute]
            rest = sums[at, _EXCESS] + (terms[row, last] if last >= 0 else 0.0) - term
            is_close = term > 0 and rest <= margin
            if is_close and not reaches(terms, exact, row, chosen, attribute):
                break
        else:
            return False
    return True


@inline
def _write(chosen: Integers, flags: Flags) -> None:
    for attribute in range(len(flags)):
        flags[attribute] = False
    for attribute in chosen:
        flags[attribute] = True
