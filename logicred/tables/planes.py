"""Rows as bit planes, so that comparing two rows on 64 attributes takes a few word operations.

Plane k of a row is the set of attributes whose code has bit k. Two rows differ exactly on the
union of their planes' symmetric differences.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logicred.sets.bitsets import Integers, Packed, from_flags
from logicred.tables.column import Column


@dataclass(frozen=True, eq=False)
class Planes:
    """`bits` is indexed by plane, row and word.

    Where missing cells match anything, `known` holds each row's attributes that have a value.
    """

    bits: Packed
    known: Packed | None = None

    @classmethod
    def of(cls, columns: Sequence[Column], objects: Integers) -> "Planes":
        codes = codes_of(columns, objects).T.copy()
        depth = (max((len(column.values) for column in columns), default=0) - 1 | 1).bit_length()
        return cls(np.stack([from_flags(codes & (1 << plane) != 0) for plane in range(depth)]))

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


def codes_of(columns: Sequence[Column], objects: Integers) -> Integers:
    """The codes of these objects, indexed by attribute and then by object."""
    codes = np.empty((len(columns), len(objects)), np.int32)
    for column, row in zip(columns, codes, strict=True):
        np.take(column.codes, objects, out=row, mode="wrap")  # the default mode buffers `out`
    return codes
