"""A family of sets, counted."""

from dataclasses import dataclass

import numpy as np

from logicred.sets import bitsets
from logicred.sets.bitsets import Integers, Packed


@dataclass(frozen=True, eq=False)
class Tally:
    """How many sets have each size, and how many hold each attribute."""

    by_size: Integers
    by_attribute: Integers

    @classmethod
    def none(cls, width: int) -> "Tally":
        return cls(np.zeros(width + 1, np.int64), np.zeros(width, np.int64))

    @classmethod
    def of(cls, sets: Packed, width: int) -> "Tally":
        by_size = np.bincount(bitsets.sizes(sets), minlength=width + 1)
        return cls(by_size, bitsets.frequencies(sets, width))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.by_size + other.by_size, self.by_attribute + other.by_attribute)

    @property
    def total(self) -> int:
        return int(self.by_size.sum())
