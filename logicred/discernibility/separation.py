"""The pairs of rows that a reduct must tell apart. Nothing past this point knows the kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logicred.discernibility.cnf import Clauses
from logicred.kinds.kind import FREE, Apart, Groups, Kind
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers
from logicred.tables.partition import first_objects, refine
from logicred.tables.planes import Planes
from logicred.tables.table import DecisionTable


@dataclass(frozen=True, eq=False)
class Tile:
    """A share of the pairs: each row of `left` with the rows of `right` from its `start` on."""

    left: Planes
    right: Planes
    left_objects: Integers
    right_objects: Integers
    start: Integers


@dataclass(frozen=True, eq=False)
class Separation:
    """One object for each distinct row and group, with that group as its label."""

    table: DecisionTable
    objects: Integers
    labels: Integers
    apart: Apart | None = None

    @classmethod
    def of(cls, table: DecisionTable, kind: Kind) -> "Separation":
        return cls.of_groups(table, kind.groups(table))

    @classmethod
    def of_groups(cls, table: DecisionTable, groups: Groups) -> "Separation":
        objects = first_objects(groups.blocks)
        if (groups.labels[objects][groups.blocks] != groups.labels).any():
            objects = first_objects(refine(groups.blocks, [groups.labels - FREE]))
        objects = np.sort(objects[groups.labels[objects] != FREE])
        return cls(table, objects, groups.labels[objects], groups.apart)

    @property
    def width(self) -> int:
        return len(self.table.columns)

    @property
    def words(self) -> int:
        return bitsets.words_for(self.width)

    @cached_property
    def pair_count(self) -> int:
        """The number of pairs with different labels."""
        return (len(self.labels) ** 2 - int((np.bincount(self.labels) ** 2).sum())) // 2

    def tiles(self) -> Iterator[Tile]:
        """Every pair that must be told apart, once."""
        order = np.argsort(self.labels, kind="stable")
        objects, labels = self.objects[order], self.labels[order]
        planes = Planes.of(self.table, objects)
        if self.apart is None:
            yield Tile(planes, planes, objects, objects, np.searchsorted(labels, labels, "right"))
            return
        for group in np.unique(labels).tolist():
            left = np.flatnonzero(labels == group)
            right = np.flatnonzero(self.apart(group)[labels] & (labels > group))
            start = np.zeros(len(left), np.intp)
            yield Tile(planes.take(left), planes.take(right), objects[left], objects[right], start)

    def entries(self) -> Iterator[Clauses]:
        """The non-empty entries of the discernibility matrix, a few rows at a time, by NumPy."""
        for tile in self.tiles():
            step = tile.left.rows_per_step(len(tile.right))
            for first in range(0, len(tile.left), step):
                deadline.check(f"comparing rows, {first / len(tile.left):.0%}")
                rows, skipped = slice(first, first + step), int(tile.start[first])
                sets = tile.left.take(rows).differences(tile.right.take(slice(skipped, None)))
                wanted = np.arange(skipped, len(tile.right)) >= tile.start[rows, None]
                left, right = np.nonzero(wanted & bitsets.non_empty(sets))
                pairs = [tile.left_objects[first + left], tile.right_objects[skipped + right]]
                yield Clauses(sets[left, right], np.stack(pairs, axis=1))
