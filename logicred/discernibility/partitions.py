"""What a set of attributes fails to tell apart, read from partitions and not from clauses.

Each answer costs a sort of the rows that are still in conflict. Where missing cells match anything
there are no partitions, and every pair is compared instead.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from logicred.discernibility.separation import Separation
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers
from logicred.tables.column import Column
from logicred.tables.partition import first_objects, refine

Pair: TypeAlias = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Conflicts:
    """The objects that share a block with another label. Settled blocks are dropped."""

    objects: Integers
    labels: Integers
    blocks: Integers

    @classmethod
    def among(cls, objects: Integers, labels: Integers) -> "Conflicts":
        """The conflicts before any attribute is looked at."""
        return cls(objects, labels, np.zeros(len(objects), np.int64)).split_by([])

    def __bool__(self) -> bool:
        return bool(len(self.objects))

    def split_by(self, columns: Iterable[Column]) -> "Conflicts":
        if not self:
            return self
        blocks = refine(self.blocks, (column.codes[self.objects] for column in columns))
        some_label = np.empty(len(blocks), self.labels.dtype)
        some_label[blocks] = self.labels
        mixed = np.zeros(len(blocks), np.bool_)
        mixed[blocks[self.labels != some_label[blocks]]] = True
        kept = np.flatnonzero(mixed[blocks])
        return Conflicts(self.objects[kept], self.labels[kept], blocks[kept])

    def count(self) -> int:
        """The number of unordered pairs in conflict."""
        together = np.bincount(self.blocks) ** 2
        alike = np.bincount(refine(self.blocks, [self.labels])) ** 2
        return int(together.sum() - alike.sum()) // 2

    def pairs(self, most: int) -> Integers:
        """Some pairs in conflict, spread over the blocks, and at least one if there is any."""
        first = first_objects(self.blocks)[self.blocks]
        others = np.flatnonzero(self.labels != self.labels[first])
        others = others[:: max(1, -(-len(others) // most))]
        return np.stack([self.objects[first[others]], self.objects[others]], axis=1)


def conflicts_under(separation: Separation, attributes: int) -> Conflicts:
    columns = [separation.table.columns[at] for at in bitsets.members(attributes)]
    return Conflicts.among(separation.objects, separation.labels).split_by(columns)


def unseparated_pair(separation: Separation, attributes: int) -> Pair | None:
    """Two objects that must be told apart and that these attributes do not tell apart."""
    if not separation.table.blocks_overlap:
        return _first(conflicts_under(separation, attributes).pairs(1))
    for entries in separation.entries():
        if pair := _first(entries.pairs[~bitsets.meets(entries.sets, attributes)]):
            return pair
    return None


def private_pairs(separation: Separation, attributes: int) -> dict[int, Pair]:
    """For each attribute of a preserving set that cannot be dropped, a pair that needs it.

    Leaving out each attribute in turn is done by halves, so the refinements are shared.
    """
    if separation.table.blocks_overlap:
        return _private_entries(separation, attributes)
    columns = separation.table.columns
    found: dict[int, Pair] = {}

    def descend(conflicts: Conflicts, left_out: Sequence[int]) -> None:
        deadline.check("testing each attribute")
        if not conflicts or not left_out:
            return
        if len(left_out) == 1:
            x, y = sorted(conflicts.pairs(1)[0].tolist())
            found[left_out[0]] = x, y
            return
        low, high = left_out[: len(left_out) // 2], left_out[len(left_out) // 2 :]
        descend(conflicts.split_by(columns[at] for at in high), low)
        descend(conflicts.split_by(columns[at] for at in low), high)

    descend(conflicts_under(separation, 0), list(bitsets.members(attributes)))
    return found


def unmet_frequencies(separation: Separation, attributes: int) -> Integers:
    """How often each attribute occurs in the matrix entries that these attributes do not meet."""
    frequencies = np.zeros(separation.width, np.int64)
    if separation.table.blocks_overlap:
        for entries in separation.entries():
            unmet = entries.sets[~bitsets.meets(entries.sets, attributes)]
            frequencies += bitsets.frequencies(unmet, separation.width)
    elif conflicts := conflicts_under(separation, attributes):
        total = conflicts.count()
        for at, column in enumerate(separation.table.columns):
            deadline.check()
            frequencies[at] = total - conflicts.split_by([column]).count()
    return frequencies


def prune(separation: Separation, attributes: int, order: Iterable[int]) -> int:
    """A reduct inside a preserving set, by dropping in this order whatever can be dropped."""
    for attribute in order:
        deadline.check()
        if unseparated_pair(separation, attributes & ~(1 << attribute)) is None:
            attributes &= ~(1 << attribute)
    return attributes


def _private_entries(separation: Separation, attributes: int) -> dict[int, Pair]:
    found: dict[int, Pair] = {}
    for entries in separation.entries():
        met = bitsets.restricted(entries.sets, attributes)
        alone = np.flatnonzero(bitsets.sizes(met) == 1)
        for attribute in bitsets.members(bitsets.union(met[alone])):
            pair = _first(entries.pairs[alone[bitsets.meets(met[alone], 1 << attribute)]])
            if pair:
                found.setdefault(attribute, pair)
    return dict(sorted(found.items()))


def _first(pairs: Integers) -> Pair | None:
    return (int(pairs[0].min()), int(pairs[0].max())) if len(pairs) else None
