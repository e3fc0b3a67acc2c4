"""What the engines for a minimum share: the best reducts so far, and a bound on all others."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from logicred.discernibility.known import KnownClauses
from logicred.engines.problem import Problem
from logicred.errors import LimitError
from logicred.kinds import greedy
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.clauses import Clauses

Cost: TypeAlias = Fraction | float
"""An exact cost, or infinity where there is no set."""

MAX_OPTIMA = 1_000_000


class Incumbent:
    """`best` holds the cheapest reducts found, at `cost`.

    Every other reduct costs at least `least_other_cost`, or more than those. The clauses from
    which an engine has concluded that are its `grounds`; there are none if it read no clauses.
    """

    def __init__(
        self, costs: Sequence[Fraction], problem: Problem, *, all_optima: bool = False
    ) -> None:
        self.costs, self.problem, self.all_optima = costs, problem, all_optima
        self.best: set[int] = set()
        self.cost: Cost = math.inf
        self.least_other_cost: Cost = Fraction(0)
        self.grounds = Clauses.none(problem.width)

    @cached_property
    def included_cost(self) -> Fraction:
        """What every set pays. Engines leave it out, so that it cannot make their weights finer."""
        return self._cost_of(self.problem.include)

    @property
    def lower_bound(self) -> Cost:
        return min(self.cost, self.least_other_cost)

    @property
    def is_optimal(self) -> bool:
        return bool(self.best) and self.least_other_cost >= self.cost

    @property
    def is_finished(self) -> bool:
        if self.all_optima and self.least_other_cost != math.inf:
            return self.least_other_cost > self.cost
        return self.least_other_cost >= self.cost

    def raise_bound(self, least_other_cost: Cost, grounds: Clauses) -> None:
        if least_other_cost > self.least_other_cost:
            self.least_other_cost, self.grounds = least_other_cost, grounds

    def offer(self, found: int) -> None:
        """Take note of a reduct that meets the filters."""
        cost = self._cost_of(found)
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

    def offer_by_clauses(self, known: KnownClauses, start: int) -> int | None:
        """As `offer_greedily`, guided by the clauses that are known or learned on the way."""
        guide = greedy.by_unmet_clauses(known.missed, self.problem.width)
        return self.offer_greedily(start, guide, known.passes)

    def offer_greedily(
        self, start: int, guide: greedy.Guide, passes: Callable[[int], bool]
    ) -> int | None:
        """Grow a set until it passes, and prune it. Returns it, or None if no set can pass.

        It is offered unless it can do without an included attribute, and so is no reduct.
        """
        problem = self.problem
        added = greedy.additions(start, lambda chosen: guide(chosen) * self._worth_per_gain)
        chosen = self._with_implied(start | bitsets.set_of(added))
        if not passes(chosen):
            return None
        spare = list(bitsets.members(chosen & ~problem.include))
        if not problem.implications:  # a chain is dropped from its strong end, which comes first
            spare.sort(key=lambda at: -self.costs[at])
        found = greedy.pruned(
            chosen, spare, lambda less: less == self._with_implied(less) and passes(less)
        )
        if not any(passes(found ^ 1 << at) for at in bitsets.members(problem.include)):
            self.offer(found)
        return found

    def show_progress(self) -> None:
        deadline.check(f"best cost {float(self.cost):g}, lower bound {float(self.lower_bound):g}")

    def _cost_of(self, chosen: int) -> Fraction:
        return sum((self.costs[at] for at in bitsets.members(chosen)), Fraction(0))

    def _with_implied(self, chosen: int) -> int:
        for stronger, weaker in self.problem.implications:
            if chosen >> stronger & 1:
                chosen |= 1 << weaker
        return chosen

    @cached_property
    def _worth_per_gain(self) -> NDArray[np.float64]:
        """One over each cost, and 0 for the excluded attributes."""
        worth = 1 / (np.array(list(map(float, self.costs))) + 1e-200)
        worth[list(bitsets.members(self.problem.exclude & bitsets.every(len(worth))))] = 0
        return worth
