"""The scan of all pairs of rows, in batches.

One row is compared with a batch of partners at a time, and the batch is passed through a *sieve* of
known clauses, eight at a time, in loops that vectorize. Nearly every pair is absorbed there.
Clauses that absorb often drift to the front of the sieve.

A batch holds *agreements*, the complements of clauses. A clause absorbs a pair when it is disjoint
from the pair's agreement, so an absorbed pair can be blanked and stays absorbed.
"""

from typing import TypeAlias

import numpy as np

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Integers
from logicred.sets.bitvector import Set, Sets, nothing, only_if, part, segments
from logicred.sets.wide_kernel import assign, meet, size_of, within
from logicred.tables.spans_kernel import BATCH, mark_apart

__all__ = ["BATCH", "Sets"]

Sides: TypeAlias = tuple[Sets, Sets, Sets, Sets]
"""The planes of the left and the right rows, and which of their cells are known, if not all."""
Spans: TypeAlias = tuple[Integers, Integers]
"""What the left rows accept, and what the right rows stand for."""
Job: TypeAlias = tuple[Integers, int, int, Sets, int]
"""Each row's first partner, the first row and the end, the sieve, and how many clauses it holds."""

_FRONT = 64


@kernel
def sift_pairs(
    sides: Sides, job: Job, batch: Sets, found: Sets, pairs: Integers
) -> tuple[int, int, int]:
    """Write the clauses of the job's rows that pass the sieve, while there is room.

    Returns how many were written, how many the sieve now holds, and the first row not done.
    """
    (left, right, left_known, right_known), (start, row, end, sieve, held) = sides, job
    rows = len(start)
    planes = len(left) // rows
    partners = len(right) // planes
    partner = np.empty(BATCH, np.intp)
    count = 0
    # A row is begun only if `found` has room for all its partners, so no row is left half done.
    while row < end and count + partners <= len(found):
        for first in range(start[row], partners, BATCH):
            length = min(BATCH, partners - first)
            for at in range(length):
                batch[at] = ~(left[row] ^ right[first + at])
            for plane in range(1, planes):
                mine = left[plane * rows + row]
                _keep_agreeing(batch, length, mine, right, plane * partners + first)
            if len(left_known):
                for at in range(length):
                    batch[at] |= ~(left_known[row] & right_known[first + at])
            for at in range(_sift(batch, length, partner, sieve, held)):
                clause = ~batch[at]
                found[count] = clause
                if bool(found[count]) and not _absorbs(sieve, held, batch[at]):
                    pairs[count, 0], pairs[count, 1] = row, first + partner[at]
                    count += 1
                    held = _admit(sieve, held, clause, count)
        row += 1
    return count, held, row


@kernel
def sift_wide_pairs(sides: Sides, job: Job, found: Sets, pairs: Integers) -> tuple[int, int, int]:
    """As `sift_pairs`, for sets of several segments. One pair is enough to fill the registers."""
    (left, right, left_known, right_known), (start, row, end, sieve, held) = sides, job
    rows = len(start)
    planes = len(left) // rows
    partners = len(right) // planes
    count = 0
    while row < end and count + partners <= len(found):
        for other in range(start[row], partners):
            for segment in range(segments(found)):
                mine, theirs, clause = part(left, segment), part(right, segment), nothing(found)
                for plane in range(planes):
                    clause |= mine[plane * rows + row] ^ theirs[plane * partners + other]
                if len(left_known):
                    clause &= part(left_known, segment)[row] & part(right_known, segment)[other]
                part(found, segment)[count] = clause
            is_new, held = _passes(found, count, sieve, held)
            pairs[count, 0], pairs[count, 1] = row, other
            count += is_new
        row += 1
    return count, held, row


@kernel
def sift_spans(
    spans: Spans, job: Job, batch: Sets, words: Integers, found: Sets, pairs: Integers
) -> tuple[int, int, int]:
    """As `sift_pairs`, for rows that compare by their spans. `words` is the batch's own memory."""
    (accepts, stands), (start, row, end, sieve, held) = spans, job
    width, partners = stands.shape[1:]
    partner, apart = np.arange(BATCH), np.empty(BATCH, np.uint16)
    count = 0
    while row < end and count + partners <= len(found):
        for first in range(start[row], partners, BATCH):
            length = min(BATCH, partners - first)
            for at in range(length):
                for each in range(segments(batch)):
                    part(batch, each)[at] = ~nothing(batch)
            for group in range(0, width, 16):
                apart[:] = 0
                for attribute in range(group, min(width, group + 16)):
                    mark = 1 << 15 - attribute % 16
                    mark_apart(accepts, stands, attribute, row, first, length, apart, mark)
                word, shift = np.uintp(group // 64), np.uint64(48 - group % 64)
                for at in range(np.uintp(length)):
                    words[at, word] ^= np.uint64(apart[at]) << shift
            alive = _sift(batch, length, partner, sieve, held) if segments(batch) == 1 else length
            for at in range(alive):
                for each in range(segments(batch)):
                    part(found, each)[count] = ~part(batch, each)[at]
                is_new, held = _passes(found, count, sieve, held)
                pairs[count, 0], pairs[count, 1] = row, first + partner[at]
                count += is_new
        row += 1
    return count, held, row


@inline
def _passes(found: Sets, row: int, sieve: Sets, held: int) -> tuple[bool, int]:
    """Whether this clause is not empty and passes the sieve, which then may take it in."""
    if not meet(found, row, found, row):
        return False, held
    for at in range(held):
        if within(sieve, at, found, row):
            _promote(sieve, at)
            return False, held
    place = held if held < len(sieve) else held - 1 - row % (held // 2)
    if place == held or size_of(found, row) < size_of(sieve, place):
        assign(sieve, place, found, row)
    return True, held + (place == held)


@inline
def _promote(sieve: Sets, at: int) -> None:
    """Move a clause halfway to the front."""
    for segment in range(segments(sieve)):
        each = part(sieve, segment)
        each[at], each[at // 2] = each[at // 2], each[at]


@inline
def _keep_agreeing(batch: Sets, length: int, mine: Set, theirs: Sets, first: int) -> None:
    for at in range(length):
        batch[at] &= ~(mine ^ theirs[first + at])


@inline
def _sift(batch: Sets, length: int, partner: Integers, sieve: Sets, held: int) -> int:
    """Move the pairs that the sieve's front lets through to the start of the batch."""
    # `used` clauses have been tried, and `alive` pairs are not blanked. Blanking is cheaper than
    # moving, so the batch is packed only once few pairs are left.
    alive = length
    used = 0
    while used < min(held, _FRONT) and alive * 8 > length:
        alive = _blank_absorbed(batch, length, sieve, used, held - 1)
        used += 8
    if alive == 0:
        return 0
    kept = 0
    for at in range(length):
        agreement = batch[at]
        batch[kept] = agreement
        partner[np.uintp(kept)] = at
        kept += bool(agreement) | (used == 0)
    while used < min(held, _FRONT) and alive > 2:
        alive = _blank_absorbed(batch, kept, sieve, used, held - 1)
        used += 8
    if used == 0:
        return kept
    alive = 0
    for at in range(kept):
        agreement = batch[at]
        batch[alive] = agreement
        partner[np.uintp(alive)] = partner[np.uintp(at)]
        alive += bool(agreement)
    return alive


@inline
def _blank_absorbed(batch: Sets, length: int, sieve: Sets, first: int, last: int) -> int:
    a, b = sieve[first], sieve[min(first + 1, last)]
    c, d = sieve[min(first + 2, last)], sieve[min(first + 3, last)]
    e, f = sieve[min(first + 4, last)], sieve[min(first + 5, last)]
    g, h = sieve[min(first + 6, last)], sieve[min(first + 7, last)]
    alive = 0
    for at in range(length):
        pair = batch[at]
        passes = bool(pair & a) & bool(pair & b) & bool(pair & c) & bool(pair & d)
        passes &= bool(pair & e) & bool(pair & f) & bool(pair & g) & bool(pair & h)
        batch[at] = only_if(passes, pair)
        alive += passes
    return alive


@inline
def _absorbs(sieve: Sets, held: int, agreement: Set) -> bool:
    """Whether a clause of the sieve absorbs the pair. That clause moves halfway to the front."""
    for first in range(0, held, 32):
        hits = 0
        for at in range(first, min(held, first + 32)):
            hits += not sieve[at] & agreement
        if hits:
            at = first
            while sieve[at] & agreement:
                at += 1
            _promote(sieve, at)
            return True
    return False


@inline
def _admit(sieve: Sets, held: int, clause: Set, turn: int) -> int:
    """Put a new clause in the sieve, in place of one that it absorbs or else near the back."""
    for at in range(min(held, _FRONT)):
        if not clause & ~sieve[at]:
            sieve[at] = clause
            return held
    if held < len(sieve):
        sieve[held] = clause
        return held + 1
    sieve[held - 1 - turn % (held // 2)] = clause
    return held
