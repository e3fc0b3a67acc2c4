"""What an engine is asked, and the counts that it may answer with."""

from dataclasses import dataclass

import numpy as np

from logicred.sets import bitsets
from logicred.sets.bitsets import Integers, Packed


@dataclass(frozen=True)
class Query:
    """Which minimal sets are wanted.

    An implication (a, b) means that a set with a has b too. Only `sat` and `ilp` take those.
    """

    max_size: int | None = None
    include: int = 0
    exclude: int = 0
    implications: tuple[tuple[int, int], ...] = ()

    def admits(self, attributes: int) -> bool:
        fits = self.max_size is None or attributes.bit_count() <= self.max_size
        return fits and attributes & (self.include | self.exclude) == self.include


@dataclass(frozen=True, eq=False)
class Problem:
    """Clauses over `width` attributes, with the excluded ones already struck out."""

    clauses: Packed
    width: int
    query: Query

    @classmethod
    def of(cls, clauses: Packed, width: int, query: Query) -> "Problem":
        return cls(bitsets.restricted(clauses, ~query.exclude), width, query)

    @property
    def max_size(self) -> int:
        wanted = self.query.max_size
        return self.width if wanted is None else min(int(wanted), self.width)

    def private_clauses(self, attribute: int) -> Packed:
        """The clauses that could need this included attribute, being met by no other of them."""
        others = self.query.include & ~(1 << attribute)
        held = bitsets.meets(self.clauses, 1 << attribute)
        return self.clauses[held & ~bitsets.meets(self.clauses, others)]

    def is_plainly_impossible(self) -> bool:
        include = self.query.include
        return (
            not self.clauses.any(axis=1).all()
            or include.bit_count() > self.max_size
            or any(not len(self.private_clauses(each)) for each in bitsets.members(include))
        )


@dataclass(frozen=True, eq=False)
class Tally:
    """How many sets have each size, and how many hold each attribute."""

    by_size: Integers
    by_attribute: Integers

    @classmethod
    def of(cls, sets: Packed, width: int) -> "Tally":
        by_size = np.bincount(bitsets.sizes(sets), minlength=width + 1)
        return cls(by_size, bitsets.frequencies(sets, width))

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.by_size + other.by_size, self.by_attribute + other.by_attribute)

    @property
    def total(self) -> int:
        return int(self.by_size.sum())
