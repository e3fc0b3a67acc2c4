"""Partition refinement along a stack of attributes.

Level d of the stack is the partition by a candidate's first d attributes, holding only the blocks
that still mix labels. The next candidate reuses the levels of the attributes that it shares.
All levels lie end to end: `rows` holds their blocks' members, and block b is
``rows[bounds[b]:bounds[b + 1]]``.
"""

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Flags, Integers
from logicred.sets.bitvector import BLOCK_WIDTH, Sets, nothing, only_if, part
from logicred.sets.whole_kernel import assign, meet, within

__all__ = ["BLOCK_WIDTH", "Sets", "validate_candidates"]

_MIXED = -1  # all bits set, so that `|` can impose it
_PAIRS_PER_FAILURE = 256
_STRIDE = 2_147_483_647  # a prime above any block's size, so that its multiples visit every row


@kernel
def validate_candidates(
    codes: Integers, labels: Integers, ranking: Integers, values: int, singles: Sets,
    candidates: Sets, longest: int, work: int, passed: Flags, found: Sets, pairs: Integers,
) -> tuple[int, int, int]:  # fmt: skip
    """Mark the candidates that preserve, and write clauses that the others miss.

    `singles` has a set for each attribute of a block, and the last row of `found` is for scratch.
    Returns how many candidates were decided, how many clauses were written, and the rows visited.
    """
    size = len(labels)
    rows = np.empty(size * (longest + 1) + 3, np.uint32)
    rows[1 : size + 1] = np.arange(size)
    bounds = np.empty(size * longest // 2 + 3, np.uintp)
    bounds[0], bounds[1] = 1, size + 1
    first_block = np.zeros(longest + 2, np.intp)
    first_block[1] = 1
    path = np.empty(longest + 1, np.intp)
    scratch = (
        np.zeros(values, np.uintp),
        np.empty(values, np.int32),
        np.empty(values + 1, np.uint32),
    )
    depth = count = visits = reached = 0
    while reached < len(candidates) and visits <= work and count < len(found) - 1:
        reached += 1
        visits += 1 + count // 16
        if _misses_one(candidates, reached - 1, found, count):
            continue
        level = 0
        for attribute in ranking:
            held = part(candidates, attribute // BLOCK_WIDTH)[reached - 1]
            if held & singles[attribute % BLOCK_WIDTH]:
                if level >= depth or path[level] != attribute:
                    first, end = first_block[level], first_block[level + 1]
                    visits += int(bounds[end] - bounds[first])
                    first_block[level + 2] = split_blocks(
                        codes[attribute], labels, rows, bounds, first, end, scratch
                    )
                    path[level], depth = attribute, level + 1
                level += 1
        first, end = first_block[level], first_block[level + 1]
        if first == end:
            passed[reached - 1] = True
        else:
            count = _learn(
                codes, labels, singles, rows, bounds[first : end + 1], found, pairs, count
            )
            visits += _PAIRS_PER_FAILURE * len(ranking)
    return reached, count, visits


@inline
def _misses_one(candidates: Sets, row: int, clauses: Sets, count: int) -> bool:
    missed = 0
    for at in range(count):
        missed += not meet(clauses, at, candidates, row)
    return missed > 0


@kernel
def split_blocks(
    code: Integers, labels: Integers, rows: Integers, bounds: Integers, first: int, end: int,
    scratch: tuple[Integers, Integers, Integers],
) -> int:  # fmt: skip
    """Split blocks `first` to `end` by a column, append the mixed parts, and return their end.

    Indices are unsigned, which spares Numba's test for negative ones. `tally` is zero between
    blocks; it counts each value's rows, and then holds where the next of them goes. The loops do
    not branch on the data: they write past the end, or to the spare ``rows[0]``, what is unwanted.
    """
    tally, label_of, seen = scratch
    one = uintp(1)
    top, blocks = bounds[end], uintp(end)
    for block in range(uintp(first), uintp(end)):
        start, stop = bounds[block], bounds[block + one]
        if stop - start == 2:
            x, y = rows[start], rows[start + one]
            mixed = uintp(code[x] == code[y])
            rows[top], rows[top + one] = x, y
            top += mixed + mixed
            bounds[blocks + one] = top
            blocks += mixed
            continue
        distinct = uintp(0)
        for at in range(start, stop):
            value, label = uintp(code[rows[at]]), labels[rows[at]]
            is_new = tally[value] == 0
            seen[distinct] = value
            distinct += uintp(is_new)
            label_of[value] = label | -np.int32((label_of[value] != label) & (not is_new))
            tally[value] += one
        before = top
        for index in range(distinct):
            value = seen[index]
            mixed = uintp(label_of[value] == _MIXED)
            end_of_part = top + tally[value] * mixed
            tally[value], top = top * mixed, end_of_part
            bounds[blocks + one] = top
            blocks += mixed
        if top > before:
            for at in range(start, stop):
                value = uintp(code[rows[at]])
                slot = tally[value]
                rows[slot] = rows[at]
                tally[value] = slot + uintp(slot != 0)
        for index in range(distinct):
            tally[seen[index]] = 0
    return int(np.intp(blocks))


@kernel
def _learn(
    codes: Integers, labels: Integers, singles: Sets, rows: Integers, bounds: Integers,
    found: Sets, pairs: Integers, count: int,
) -> int:  # fmt: skip
    """Sample pairs with different labels from these blocks. Their clauses stay absorbed.

    Neighbours tend to be alike, which gives short clauses, and some must differ in label. But where
    the label follows the rows' order they all give the same clause, so others are drawn from afar.
    """
    blocks, draft = len(bounds) - 1, len(found) - 1
    for block in range(0, blocks, max(1, blocks // _PAIRS_PER_FAILURE)):
        wanted = max(1, _PAIRS_PER_FAILURE // blocks)
        members = rows[bounds[block] : bounds[block + 1]]
        for step in range(1, len(members)):
            at = 1 + step * _STRIDE % (len(members) - 1)
            x, y = members[(at * step + step // 3) % len(members)], members[at]
            if labels[x] == labels[y] or step % 2:
                x = members[at - 1]
            if labels[x] == labels[y]:
                continue
            if count == draft:
                return count
            _write_clause(codes, x, y, singles, found, draft)
            if not _is_absorbed(found, draft, count):
                count = _drop_supersets(found, draft, pairs, count)
                assign(found, count, found, draft)
                pairs[count, 0], pairs[count, 1] = x, y
                count += 1
            wanted -= 1
            if wanted == 0:
                break
    return count


@inline
def _write_clause(codes: Integers, x: int, y: int, singles: Sets, found: Sets, row: int) -> None:
    for first in range(0, len(codes), BLOCK_WIDTH):
        clause = nothing(found)
        for at in range(min(BLOCK_WIDTH, len(codes) - first)):
            clause |= only_if(codes[first + at, x] != codes[first + at, y], singles[at])
        part(found, first // BLOCK_WIDTH)[row] = clause


@inline
def _is_absorbed(found: Sets, row: int, count: int) -> bool:
    absorbers = 0
    for at in range(count):
        absorbers += within(found, at, found, row)
    return absorbers > 0


@inline
def _drop_supersets(found: Sets, row: int, pairs: Integers, count: int) -> int:
    for at in range(count - 1, -1, -1):
        if within(found, row, found, at):
            count -= 1
            assign(found, at, found, count)
            pairs[at, 0], pairs[at, 1] = pairs[count, 0], pairs[count, 1]
    return count
