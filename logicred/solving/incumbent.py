"""What the methods for a minimum share: the best reducts so far, and a bound on all others."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from logicred.discernibility.known import KnownClauses
from logicred.engines.problem import Problem
from logicred.errors import LimitError
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers

MAX_OPTIMA = 1_000_000


class Incumbent:
    """`best` holds the cheapest reducts found, at `cost`. No other costs less than `unseen`."""

    def __init__(
        self, costs: Sequence[Fraction], problem: Problem, *, all_optima: bool = False
    ) -> None:
        self.costs, self.problem, self.all_optima = costs, problem, all_optima
        self.best: set[int] = set()
        self.cost: Fraction | float = math.inf
        self.unseen: Fraction | float = Fraction(0)

    @property
    def bound(self) -> Fraction | float:
        return min(self.cost, self.unseen)

    @property
    def optimal(self) -> bool:
        return bool(self.best) and self.unseen >= self.cost

    @property
    def finished(self) -> bool:
        if self.all_optima and self.unseen != math.inf:
            return self.unseen > self.cost
        return self.unseen >= self.cost

    def offer(self, found: int | None) -> None:
        """Take note of a reduct that meets the filters."""
        if found is None:
            return
        cost = sum((self.costs[at] for at in bitsets.members(found)), Fraction(0))
        if cost < self.cost:
            self.best, self.cost = {found}, cost
        elif cost == self.cost and self.all_optima:
            deadline.check()
            self.best.add(found)
            if len(self.best) > MAX_OPTIMA:
                raise LimitError(
                    f"More than {MAX_OPTIMA:,} reducts tie at the best cost found, which is the "
                    "limit for `all_optima`. Ask for one optimum, or list reducts by `max_size`."
                )

    def offer_near(self, known: KnownClauses, chosen: int) -> int | None:
        """Complete and prune a set, and offer it if it needs all the included attributes."""
        found, included = self.completed(known, chosen), bitsets.members(self.problem.include)
        if found is not None and all(len(known.missed(found ^ 1 << at)) for at in included):
            self.offer(found)
        return found

    def completed(
        self, known: KnownClauses, chosen: int, guide: Callable[[int], Integers] | None = None
    ) -> int | None:
        """A preserving set, by adding greedily and then dropping what is not needed or included."""
        while len(missed := known.missed(chosen)):
            deadline.check()
            missed = bitsets.restricted(missed, ~self.problem.exclude)
            if not bitsets.non_empty(missed).all():
                return None
            counts = bitsets.frequencies(missed, self.problem.width)
            if guide is not None:
                counts = guide(chosen) * (counts > 0)
            chosen |= 1 << int((counts / self._prices).argmax())
            for stronger, weaker in self.problem.implications:  # chains come from the strong end
                chosen |= (chosen >> stronger & 1) << weaker
        implied_by = {weaker: stronger for stronger, weaker in self.problem.implications}
        spare = list(bitsets.members(chosen & ~self.problem.include))
        for at in spare if implied_by else sorted(spare, key=lambda at: -self.costs[at]):
            deadline.check()
            implied = at in implied_by and chosen >> implied_by[at] & 1
            if not implied and not len(known.missed(chosen ^ 1 << at)):
                chosen ^= 1 << at
        return chosen

    def report(self) -> None:
        deadline.check(f"best cost {float(self.cost):g}, lower bound {float(self.bound):g}")

    @cached_property
    def _prices(self) -> NDArray[np.float64]:
        return np.array(list(map(float, self.costs))) + 1e-200
