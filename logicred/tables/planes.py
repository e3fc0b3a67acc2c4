"""Rows as bit planes, so that comparing two rows on 64 attributes takes a few word operations.

Plane k of a row is the set of attributes whose code has bit k. Two rows differ exactly on the
union of their planes' symmetric differences.
"""

from dataclasses import dataclass

import numpy as np

from logicred.sets.bitsets import Integers, Packed, from_flags
from logicred.tables.table import DecisionTable


@dataclass(frozen=True, eq=False)
class Planes:
    """`bits` is indexed by plane, row and word.

    Where missing cells match anything, `known` holds each row's attributes that have a value.
    """

    bits: Packed
    known: Packed | None

    @classmethod
    def of(cls, table: DecisionTable, objects: Integers) -> "Planes":
        codes = codes_of(table, objects).T.copy()
        depth = max(1, int(codes.max(initial=0)).bit_length())
        bits = np.stack([from_flags(codes & (1 << plane) != 0) for plane in range(depth)])
        if not table.blocks_overlap:
            return cls(bits, None)
        known = np.stack([~column.is_missing[objects] for column in table.columns], axis=1)
        return cls(bits, from_flags(known))

    def __len__(self) -> int:
        return int(self.bits.shape[1])

    def take(self, rows: Integers | slice) -> "Planes":
        return Planes(self.bits[:, rows], None if self.known is None else self.known[rows])

    def differences(self, other: "Planes") -> Packed:
        """For each row here and each row of `other`, the attributes that tell them apart."""
        result = self.bits[0, :, None] ^ other.bits[0]
        for mine, theirs in zip(self.bits[1:], other.bits[1:], strict=True):
            result |= mine[:, None] ^ theirs
        if self.known is not None and other.known is not None:
            result &= self.known[:, None] & other.known
        return result

    def rows_per_step(self, partners: int) -> int:
        """How many rows to compare with so many partners at once, for the result to fit a cache."""
        return max(1, (1 << 17) // max(1, partners * int(self.bits.shape[2])))


def codes_of(table: DecisionTable, objects: Integers) -> Integers:
    """The codes of these objects, indexed by attribute and then by object."""
    codes = np.empty((len(table.columns), len(objects)), np.int32)
    for column, row in zip(table.columns, codes, strict=True):
        np.take(column.codes, objects, out=row, mode="wrap")  # the default mode buffers `out`
    return codes


def differences(table: DecisionTable, pairs: Integers) -> Packed:
    """For each pair of objects, the attributes that tell them apart."""
    flags = codes_of(table, pairs[:, 0]) != codes_of(table, pairs[:, 1])
    if table.blocks_overlap:
        for column, row in zip(table.columns, flags, strict=True):
            row &= ~column.is_missing[pairs].any(axis=1)
    return from_flags(flags.T)
