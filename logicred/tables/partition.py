"""Blocks of objects that agree on some attributes.

A partition is an array that gives each object the number of its block, from 0, with none skipped.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from logicred.runtime import deadline
from logicred.sets.bitsets import Integers
from logicred.tables.column import Column


def refine(blocks: Integers, keys: Iterable[Integers]) -> Integers:
    """Split the blocks wherever one of the keys, which are small whole numbers, differs."""
    combined: Integers = blocks.astype(np.int64)
    limit = span_of(blocks)
    for key in keys:
        deadline.check()
        radix = span_of(key)
        if limit * radix >= _room_beside(len(combined)) and limit > len(combined):
            combined = renumbered(combined, limit)
            limit = span_of(combined)
            if limit == len(combined):
                return combined
        combined *= radix
        combined += key
        limit *= radix
    return renumbered(combined, limit)


def first_objects(blocks: Integers) -> Integers:
    """The first object of each block."""
    first = np.full(span_of(blocks), len(blocks))
    np.minimum.at(first, blocks, np.arange(len(blocks)))
    return first


def commonest(blocks: Integers, classes: Integers) -> Integers:
    """The most frequent class of each object's block. A tie goes to the first."""
    cells = refine(blocks, [classes])
    ranking = np.lexsort((classes, -np.bincount(cells)[cells]))
    distinct, first = np.unique(blocks[ranking], return_index=True)
    return classes[ranking[first]][np.searchsorted(distinct, blocks)]


def members_of(blocks: Integers) -> list[Integers]:
    """The objects of each block, with the blocks in order of their first object."""
    first = first_objects(blocks)[blocks]
    objects = np.argsort(first, kind="stable")
    return np.split(objects, np.flatnonzero(np.diff(first[objects])) + 1) if len(objects) else []


def span_of(keys: Integers) -> int:
    """One more than the largest key: of a partition, the number of blocks."""
    return int(keys.max()) + 1 if len(keys) else 0


def renumbered(keys: Integers, limit: int) -> Integers:
    """The rank of each key among the distinct ones, which are all below `limit`."""
    if limit >= _room_beside(len(keys)):
        return np.unique(keys, return_inverse=True)[1]
    if limit > 4 * len(keys) + 256:  # NumPy sorts numbers several times as fast as it ranks them
        bits = len(keys).bit_length()
        tagged = np.sort(keys.astype(np.int64, copy=False) << bits | np.arange(len(keys)))
        ordered, ranks = tagged >> bits, np.zeros(len(keys), np.int64)
        ranks[tagged[1:] & (1 << bits) - 1] = np.cumsum(ordered[1:] != ordered[:-1])
        return ranks
    occupied = np.zeros(limit, np.bool_)
    occupied[keys] = True
    return (np.cumsum(occupied) - 1)[keys]


def _room_beside(size: int) -> int:
    """How many values fit into one number together with an index below this size."""
    return 1 << 63 - size.bit_length()


@dataclass(frozen=True, eq=False)
class Conflicts:
    """The objects that share a block with another label. Blocks of one label are dropped."""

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
