"""A family of sets, counted."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers, Packed


@dataclass(frozen=True, eq=False)
class Tally:
    """How many sets have each size, and how many hold each attribute. Sums have no upper limit."""

    by_size: NDArray[Any]
    by_attribute: NDArray[Any]

    @classmethod
    def none(cls, width: int) -> "Tally":
        return cls(np.zeros(width + 1, object), np.zeros(width, object))

    @classmethod
    def of(cls, sets: Packed, width: int) -> "Tally":
        by_size = np.bincount(bitsets.sizes(sets), minlength=width + 1)
        return cls(by_size, bitsets.frequencies(sets, width))

    @classmethod
    def weighted(cls, sets: Packed, copies: Integers) -> "Tally":
        """Each set counts as often as the product of its attributes' copies."""
        tally, factors = cls.none(len(copies)), copies.astype(object)
        for chunk in bitsets.chunks(sets):
            deadline.check()
            for flags in bitsets.to_flags(chunk, len(copies)):
                weight = factors[flags].prod()
                tally.by_size[flags.sum()] += weight
                tally.by_attribute[flags] += weight
        return tally

    @classmethod
    def product(cls, factors: Sequence["Tally"]) -> "Tally | None":
        return reduce(operator.mul, factors) if factors else None

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.by_size + other.by_size, self.by_attribute + other.by_attribute)

    def __mul__(self, other: "Tally") -> "Tally":
        """The unions of a set of each family, where the families share no attribute."""
        by_size, mine = np.zeros(len(self.by_size), object), self.by_size.astype(object)
        for size in np.flatnonzero(other.by_size).tolist():
            deadline.check()
            by_size[size:] += mine[: len(mine) - size] * int(other.by_size[size])
        here, there = self.by_attribute.astype(object), other.by_attribute.astype(object)
        return Tally(by_size, here * other.total + there * self.total)

    @property
    def total(self) -> int:
        return int(self.by_size.sum())
