"""Test candidates against the rows by hashing, one pass for each.

Rows are packed into words, so a row's hash on any attributes costs a few operations. Equal rows
form a group, and a row whose label is not that of its group's first is in *conflict*. A candidate
preserves if it leaves no conflict.

Where several candidates begin alike, the rows that those first attributes leave in mixed groups
become a *level* of a stack, and the candidates look at no others. The levels lie end to end in
`rows`. Indices are unsigned, which spares Numba's test for negative ones.
"""

from typing import TypeAlias

import numpy as np
from numpy import uint64, uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Flags, Integers, Packed
from logicred.sets.bitvector import SEGMENT_WIDTH, Sets, nothing, only_if, part
from logicred.sets.wide_kernel import assign, meet, within

__all__ = ["SEGMENT_WIDTH", "Sets", "validate_candidates"]

Rows: TypeAlias = tuple[Packed, Integers, Packed, Integers]
"""The `cells`, `word_of`, `fields` and `labels` of a layout."""
Scratch: TypeAlias = tuple[Packed, Integers, Integers, Integers, Integers]
"""By place in a level: the hash, the group's first, the conflicts, a queue; and a hash table."""

_LEAST_SHARERS = 5
_SLICES = 8
_ENOUGH_CONFLICTS = 8
_PAIRS_PER_FAILURE = 256
_GOLDEN, _HALF = uint64(0x9E3779B97F4A7C15), uint64(32)


@kernel
def validate_candidates(
    data: Rows,
    ranking: Integers,
    singles: Sets,
    candidates: Sets,
    shared: Integers,
    longest: int,
    work: int,
    passed: Flags,
    found: Sets,
    pairs: Integers,
) -> tuple[int, int, int]:
    """Mark the candidates that preserve, and write clauses that the others miss.

    Each has its first `shared` attributes in common with the next. `singles` has a set for each
    attribute of a segment, and the last row of `found` is for scratch. Returns how many candidates
    were decided, how many clauses were written, and the rows visited.
    """
    cells, word_of, fields, labels = data
    size = len(labels)
    rows, lists = np.empty(size * (longest + 1) + 1, np.uint32), np.empty((3, size + 1), np.uint32)
    rows[:size] = np.arange(size)
    scratch = np.empty(size, np.uint64), lists[0], lists[1], lists[2], np.empty(4 * size, np.uint32)
    starts, lengths = np.zeros(longest + 2, np.intp), np.zeros(longest + 1, np.intp)
    starts[1] = size
    masks, reused = np.empty(len(cells), np.uint64), np.empty(longest + 1, np.bool_)
    level = count = visits = reached = 0
    while reached < len(candidates) and visits <= work and count < len(found) - 1:
        # Level k holds the rows in mixed groups under the candidate's first lengths[k] attributes.
        while level and lengths[level] > shared[reached - 1]:
            level -= 1
        reached += 1
        visits += 1 + count // 16
        if _misses_one(candidates, reached - 1, found, count):
            continue
        _mark_reused(shared, reached - 1, lengths[level], reused)
        masks[:], length = 0, 0
        for attribute in ranking:
            held = part(candidates, attribute // SEGMENT_WIDTH)[reached - 1]
            if held & singles[attribute % SEGMENT_WIDTH]:
                masks[word_of[attribute]] |= fields[attribute]
                length += 1
                if reused[length]:
                    own, end = rows[starts[level] : starts[level + 1]], starts[level + 1]
                    conflicts = _group(data, masks, own, scratch)
                    visits, level = visits + len(own), level + 1
                    starts[level + 1] = end + _keep_mixed(own, conflicts, scratch, rows[end:])
                    lengths[level] = length
        # Most candidates fail, and one slice of the rows is often enough to show that.
        own = rows[starts[level] : starts[level + 1]]
        some = own[len(own) // _SLICES * (reached % _SLICES) :][: len(own) // _SLICES]
        conflicts = _group(data, masks, some, scratch)
        visits += len(some)
        if conflicts < _ENOUGH_CONFLICTS:
            some, conflicts = own, _group(data, masks, own, scratch)
            visits += len(own)
        if not conflicts:
            passed[reached - 1] = True
            continue
        count = _learn(data, singles, some, conflicts, scratch, found, pairs, count)
        visits += min(conflicts, _PAIRS_PER_FAILURE) * len(ranking)
    return reached, count, visits


@inline
def _mark_reused(shared: Integers, first: int, done: int, reused: Flags) -> None:
    """Flag the lengths past `done` up to which enough candidates run together, and then part."""
    reused[:], length = False, len(reused) - 1
    for last in range(first, len(shared)):
        common = shared[last] if last + 1 < len(shared) else 0
        if common < length:
            reused[length], length = last - first + 1 >= _LEAST_SHARERS, common
        if length <= done:
            return


@kernel
def _group(data: Rows, masks: Packed, rows: Integers, scratch: Scratch) -> int:
    """Find the first of each row's group, list the conflicts, and return their number.

    Each row writes itself into the table, where the first one wins. Those that are not equal to
    their winner try again. Each loop does one thing, so that no lookup waits for another.
    """
    (cells, _, _, labels), (hashes, firsts, conflicts, waiting, table) = data, scratch
    size, one, count, left = uintp(len(rows)), uintp(1), uintp(0), uintp(0)
    words = masks.nonzero()[0]
    for at in range(size):
        hashes[at] = 0
    for index in range(len(words)):
        column, mask = cells[words[index]], masks[words[index]]
        for at in range(size):
            bits = (hashes[at] ^ column[rows[at]] & mask) * _GOLDEN
            hashes[at] = bits ^ bits >> _HALF
    for index in range(size):
        table[_slot(hashes[size - one - index], size)] = size - one - index
    for at in range(size):
        firsts[at] = table[_slot(hashes[at], size)]
    for at in range(size):
        waiting[left] = at
        left += uintp(firsts[at] != at)
    while left:  # each round settles at least the winner of every slot, so it ends
        tried, left = left, uintp(0)
        for place in range(tried):
            at = waiting[place]
            equal = hashes[at] == hashes[firsts[at]]
            if equal:
                x, y = rows[at], rows[firsts[at]]
                for index in range(len(words) - 1):  # the hash is one to one in the last word
                    word = uintp(words[index])
                    equal &= (cells[word, x] ^ cells[word, y]) & masks[word] == 0
                conflicts[count] = at
                count += uintp(equal & (labels[x] != labels[y]))
            if not equal:
                waiting[left] = at
                left += one
        for place in range(left):
            at = waiting[left - one - place]
            table[_slot(hashes[at], size)] = at
        for place in range(left):
            at = waiting[place]
            firsts[at] = table[_slot(hashes[at], size)]
    return int(np.intp(count))


@inline
def _slot(bits: np.uint64, size: np.uintp) -> np.uint64:
    """A place in a table of four for each row."""
    return (bits >> _HALF) * uint64(size) >> uint64(30)


@inline
def _keep_mixed(rows: Integers, count: int, scratch: Scratch, kept: Integers) -> int:
    """Copy the rows of the groups that have a conflict, and return their number."""
    _, firsts, conflicts, mixed, _ = scratch
    mixed[: len(rows)], size = 0, uintp(0)
    for at in conflicts[:count]:
        mixed[firsts[at]] = 1
    for at in range(uintp(len(rows))):
        kept[size] = rows[at]
        size += mixed[firsts[at]]
    return int(np.intp(size))


@inline
def _misses_one(candidates: Sets, row: int, clauses: Sets, count: int) -> bool:
    missed = 0
    for at in range(count):
        missed += not meet(clauses, at, candidates, row)
    return missed > 0


@kernel
def _learn(
    data: Rows,
    singles: Sets,
    rows: Integers,
    total: int,
    scratch: Scratch,
    found: Sets,
    pairs: Integers,
    count: int,
) -> int:
    """Write the clauses of a sample of the conflicts. They stay absorbed.

    Neighbours tend to be alike, which gives short clauses, so a row is set against the one before
    it where that is in its group.
    """
    (_, firsts, conflicts, _, _), labels, draft = scratch, data[3], len(found) - 1
    for at in conflicts[: total : max(1, total // _PAIRS_PER_FAILURE)]:
        if count == draft:
            break
        x, y = rows[at - 1], rows[at]
        if firsts[at - 1] != firsts[at] or labels[x] == labels[y]:
            x = rows[firsts[at]]
        _write_clause(data, x, y, singles, found, draft)
        if not _is_absorbed(found, draft, count):
            count = _drop_supersets(found, draft, pairs, count)
            assign(found, count, found, draft)
            pairs[count, 0], pairs[count, 1] = x, y
            count += 1
    return count


@inline
def _write_clause(data: Rows, x: int, y: int, singles: Sets, found: Sets, row: int) -> None:
    cells, word_of, fields, _ = data
    for first in range(0, len(word_of), SEGMENT_WIDTH):
        clause = nothing(found)
        for at in range(min(SEGMENT_WIDTH, len(word_of) - first)):
            word = word_of[first + at]
            differences = (cells[word, x] ^ cells[word, y]) & fields[first + at]
            clause |= only_if(differences != 0, singles[at])
        part(found, first // SEGMENT_WIDTH)[row] = clause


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
