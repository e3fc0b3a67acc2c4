"""The classes that each object's block holds."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from logicred.runtime import deadline
from logicred.sets.bitsets import Integers
from logicred.tables.column import Column
from logicred.tables.partition import first_objects, refine, renumbered, span_of
from logicred.tables.table import DecisionTable

Counts: TypeAlias = dict[Hashable, int]


@dataclass(frozen=True, eq=False)
class Profiles:
    """The class counts of every object's block: ``counts[index[x]]``. Equal counts are shared."""

    index: Integers
    counts: list[Counts]


def profiles_of(table: DecisionTable, classes: Column | None = None) -> Profiles:
    """Count the classes, by default the decision's, in each object's block."""
    classes, blocks = classes or table.require_decision(), table.relation.identical
    if not table.relation.partitions:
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
        used += span_of(split)
        rank += 1
        active = active[lengths[active] > rank]
    profile = renumbered(profile, used)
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
    for matches in table.relation.blocks(first_objects(blocks)):
        counts = _counts(classes, *np.unique(classes.codes[matches], return_counts=True))
        index.append(seen.setdefault(tuple(counts.items()), len(seen)))
    return Profiles(np.array(index)[blocks], [dict(items) for items in seen])


def _counts(classes: Column, codes: Integers, sizes: Integers) -> Counts:
    values = [classes.values[code] for code in codes.tolist()]
    return dict(zip(values, sizes.tolist(), strict=True))
