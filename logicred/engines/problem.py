"""What an engine is asked, and what it says of itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.sets.tally import Tally
from logicred.sets.thresholds import LossLimit, Thresholds


@dataclass(frozen=True, eq=False)
class Problem:
    """The minimal sets of `width` attributes that meet the `clauses` and the side conditions.

    An implication (a, b) means that a set with a has b too. An engine that takes no clauses asks
    whether a set `holds`, and may search by its `thresholds` or its `loss_limit`. If only a `few`
    sets are wanted, the work may end long before the last.
    """

    width: int
    max_size: int
    clauses: Packed
    include: int = 0
    exclude: int = 0
    implications: tuple[tuple[int, int], ...] = ()
    holds: Callable[[int], bool] | None = None
    thresholds: Thresholds | None = None
    loss_limit: LossLimit | None = None
    few: bool = False

    @classmethod
    def of(cls, width: int) -> "Problem":
        return cls(width, width, bitsets.no_sets(width))

    def over(self, clauses: Packed) -> "Problem":
        """The problem with these clauses, from which the excluded attributes are struck out."""
        return replace(self, clauses=bitsets.restricted(clauses, ~self.exclude))

    @property
    def is_narrow(self) -> bool:
        """Whether the sets that are wanted can be told from only some of the clauses."""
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


@dataclass(frozen=True)
class Engine:
    """An engine answers with `sets`, perhaps with `tallies` of them too, or with an `optimum`.

    One that has none of them keeps a state between answers, and is driven through its own class.

    `sets` yields batches that together hold each minimal set once, in an order of the engine's own
    that is the same on every run. An engine that `learns` is quick enough to start anew each time
    that more clauses become known.
    """

    name: str
    sets: Callable[[Problem], Iterator[Packed]] | None = None
    tallies: Callable[[Problem], Iterator[Tally]] | None = None
    optimum: Callable[..., Any] | None = None
    takes_clauses: bool = True
    takes_implications: bool = False
    learns: bool = True

    def takes(self, problem: Problem) -> bool:
        return self.takes_implications or not problem.implications
