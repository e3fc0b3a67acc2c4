"""Blocks of objects that agree on some attributes, and the classes that each block holds.

A partition is an array that gives each object the number of its block, from 0 without gaps.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from logicred.runtime import deadline
from logicred.sets.bitsets import Flags, Integers, non_empty
from logicred.tables.column import Column
from logicred.tables.planes import Planes
from logicred.tables.table import DecisionTable

Counts: TypeAlias = dict[Hashable, int]

_partitions: WeakKeyDictionary[DecisionTable, Integers] = WeakKeyDictionary()


def refine(blocks: Integers, keys: Iterable[Integers]) -> Integers:
    """Split the blocks wherever one of the keys, which are small whole numbers, differs."""
    combined: Integers = blocks.astype(np.int64)
    span = _span(blocks)
    for key in keys:
        deadline.check()
        radix = _span(key)
        if span * radix >= 1 << 63:
            combined = _renumber(combined, span)
            span = _span(combined)
            if span == len(combined):
                return combined
        combined *= radix
        combined += key
        span *= radix
    return _renumber(combined, span)


def partition_of(table: DecisionTable) -> Integers:
    """The blocks of identical rows. A missing cell counts as a value here."""
    if table not in _partitions:
        keys = (column.codes for column in table.columns)
        _partitions[table] = refine(np.zeros(len(table), np.int64), keys)
    return _partitions[table]


def first_objects(blocks: Integers) -> Integers:
    """The first object of each block."""
    first = np.full(_span(blocks), len(blocks))
    np.minimum.at(first, blocks, np.arange(len(blocks)))
    return first


def members_of(blocks: Integers) -> list[Integers]:
    """The objects of each block, with the blocks in order of their first object."""
    first = first_objects(blocks)[blocks]
    objects = np.argsort(first, kind="stable")
    return np.split(objects, np.flatnonzero(np.diff(first[objects])) + 1) if len(objects) else []


def tolerance(table: DecisionTable, objects: Integers) -> Iterator[Flags]:
    """For each of the objects in turn, which objects of the table it is not told apart from."""
    planes = Planes.of(table, np.arange(len(table)))
    step = planes.rows_per_step(len(table))
    for start in range(0, len(objects), step):
        deadline.check(f"matching rows, {start / len(objects):.0%}")
        yield from ~non_empty(planes.take(objects[start : start + step]).differences(planes))


@dataclass(frozen=True, eq=False)
class Profiles:
    """The class counts of every object's block: ``counts[index[x]]``. Equal counts stand once."""

    index: Integers
    counts: list[Counts]


def profiles_of(table: DecisionTable, blocks: Integers, classes: Column | None = None) -> Profiles:
    """Count the classes, by default the decision's, in each block of the table's partition."""
    classes = classes or table.require_decision()
    if table.blocks_overlap:
        return _overlapping_profiles(table, blocks, classes)
    radix = len(classes.values)
    entries, sizes = np.unique(blocks * radix + classes.codes, return_counts=True)
    owners, codes = np.divmod(entries, radix)
    lengths = np.bincount(owners)
    starts = np.cumsum(lengths) - lengths
    # Tell the blocks apart by their first entry, then those that have one by their second, ...
    profile, active, rank, used = np.zeros_like(starts), np.arange(len(starts)), 0, 0
    while len(active):
        deadline.check()
        at = starts[active] + rank
        split = refine(profile[active], [codes[at], sizes[at]])
        profile[active] = used + split
        used += _span(split)
        rank += 1
        active = active[lengths[active] > rank]
    profile = _renumber(profile, used)
    counts = []
    for block in first_objects(profile).tolist():
        deadline.check()
        own = slice(starts[block], starts[block] + lengths[block])
        counts.append(_counts(classes, codes[own], sizes[own]))
    return Profiles(profile[blocks], counts)


def class_counts_of(table: DecisionTable, objects: Integers) -> Counts:
    """The classes of some objects. Without a decision, all have the class None."""
    decision = table.decision_column or Column("", np.zeros(len(table), np.int32), (None,))
    sizes = np.bincount(decision.codes[objects])
    return _counts(decision, np.flatnonzero(sizes), sizes[sizes > 0])


def _overlapping_profiles(table: DecisionTable, blocks: Integers, classes: Column) -> Profiles:
    seen: dict[tuple[tuple[Hashable, int], ...], int] = {}
    index = []
    for matches in tolerance(table, first_objects(blocks)):
        counts = _counts(classes, *np.unique(classes.codes[matches], return_counts=True))
        index.append(seen.setdefault(tuple(counts.items()), len(seen)))
    return Profiles(np.array(index)[blocks], [dict(items) for items in seen])


def _counts(classes: Column, codes: Integers, sizes: Integers) -> Counts:
    values = [classes.values[code] for code in codes.tolist()]
    return dict(zip(values, sizes.tolist(), strict=True))


def _span(keys: Integers) -> int:
    return int(keys.max()) + 1 if len(keys) else 0


def _renumber(keys: Integers, span: int) -> Integers:
    if span > 4 * len(keys) + 256:
        return np.unique(keys, return_inverse=True)[1]
    occupied = np.zeros(span, np.bool_)
    occupied[keys] = True
    return (np.cumsum(occupied) - 1)[keys]
