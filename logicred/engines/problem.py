"""What an engine is asked: which minimal sets are wanted, and of what."""

from dataclasses import dataclass, replace

from logicred.kinds.criterion import Criterion
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed


@dataclass(frozen=True, eq=False)
class Problem:
    """The minimal sets of `width` attributes that meet the `clauses` and the side conditions.

    An implication (a, b) means that a set with a has b too. An engine that reads no clauses gets
    the `criterion` in their place. If `only_some` sets are wanted, the work may end long before
    the last.
    """

    width: int
    max_size: int
    clauses: Packed
    include: int = 0
    exclude: int = 0
    implications: tuple[tuple[int, int], ...] = ()
    criterion: Criterion | None = None
    only_some: bool = False

    @classmethod
    def of(cls, width: int) -> "Problem":
        return cls(width, width, bitsets.no_sets(width))

    def over(self, clauses: Packed) -> "Problem":
        """The problem with these clauses, from which the excluded attributes are struck out."""
        return replace(self, clauses=bitsets.restricted(clauses, ~self.exclude))

    @property
    def candidates(self) -> int:
        """The attributes that are neither included nor excluded."""
        return bitsets.every(self.width) & ~(self.include | self.exclude)

    @property
    def is_filtered(self) -> bool:
        """Whether the wanted sets can be found from only some of the clauses.

        `include` is no such filter, since an included attribute may need any one clause.
        """
        return self.max_size < self.width or bool(self.exclude or self.implications)

    def private_clauses(self, attribute: int) -> Packed:
        """The clauses that could need this included attribute, being met by no other of them."""
        free = bitsets.unmet(self.clauses, self.include & ~(1 << attribute))
        return free[bitsets.meets(free, 1 << attribute)]

    def is_plainly_impossible(self) -> bool:
        return (
            not self.clauses.any(axis=1).all()
            or self.include.bit_count() > self.max_size
            or any(not len(self.private_clauses(each)) for each in bitsets.members(self.include))
        )
