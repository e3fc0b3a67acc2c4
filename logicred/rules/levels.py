"""Minimal rules of any confidence, by trying the sets of attributes in order of size.

Each set comes with the objects that are still *open* on it, as bits: those whose rule, from their
cells to their class, has enough support and reaches θ on no subset.
"""

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import repeat
from operator import and_
from typing import Any

import numpy as np

from logicred.errors import TooMany
from logicred.rules.rule import FoundRule, Rule
from logicred.runtime import deadline
from logicred.sets.bitsets import Flags, Integers
from logicred.tables.partition import refine
from logicred.tables.table import DecisionTable

_MOST_BYTES = 512 << 20


def by_levels(
    table: DecisionTable, theta: Fraction, min_support: int, classes: set[Hashable], longest: int
) -> Iterator[FoundRule]:
    decision, size = table.require_decision(), len(table)
    wanted = np.array([each in classes for each in decision.values])[decision.codes]
    level: dict[tuple[int, ...], int] = {(): as_bits(wanted)}
    integer_type = np.int64 if theta.denominator < 1 << 30 else object
    while level:
        still_open: dict[tuple[int, ...], int] = {}
        for used, objects in level.items():
            deadline.check(f"trying sets of {len(used)} attributes")
            blocks = refine(np.zeros(size, np.int64), (table.columns[at].codes for at in used))
            cells = refine(blocks, [decision.codes])
            support, matches = np.bincount(cells)[cells], np.bincount(blocks)[blocks]
            alive = _as_flags(objects, size) & (support >= min_support)
            needed = matches.astype(integer_type) * theta.numerator
            reached = alive & (support.astype(integer_type) * theta.denominator >= needed)
            firsts = np.flatnonzero(reached)
            firsts = np.sort(firsts[np.unique(cells[firsts], return_index=True)[1]])
            names, premises = decision.take(firsts).cells(), _premises(table, used, firsts)
            counts = support[firsts].tolist(), matches[firsts].tolist()
            for rule in map(Rule, premises, names, *counts):
                yield list(used), rule
            if len(used) < longest and (left := as_bits(alive & ~reached)):
                still_open[used] = left
        level = _next_level(still_open, len(table.columns), size)


def _premises(table: DecisionTable, used: tuple[int, ...], objects: Integers) -> Iterable[Any]:
    columns = (table.columns[at].take(objects) for at in used)
    conditions = [[(column.name, cell) for cell in column.cells()] for column in columns]
    return zip(*conditions, strict=True) if used else repeat(())


def _next_level(
    level: dict[tuple[int, ...], int], width: int, size: int
) -> dict[tuple[int, ...], int]:
    """The sets of one more attribute, with the objects that are open on all their subsets."""
    larger = {}
    for used, objects in level.items():
        deadline.check()
        for at in range(used[-1] + 1 if used else 0, width):
            subsets = (
                level.get((*used[:out], *used[out + 1 :], at), 0) for out in range(len(used))
            )
            if shared := reduce(and_, subsets, objects):
                larger[*used, at] = shared
        if len(larger) * (size // 8 + 200) > _MOST_BYTES:
            raise TooMany(
                f"Rules of {len(used) + 1} conditions have too many sets of attributes to try."
            )
    return larger


def as_bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _as_flags(objects: int, size: int) -> Flags:
    packed = np.frombuffer(objects.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").view(np.bool_)
