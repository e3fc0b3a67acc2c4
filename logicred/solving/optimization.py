"""The cheapest minimal hitting set of clauses that are fetched as they are needed.

Two methods raise one lower bound and lower one best set, until those meet:

- The *binary program* starts with a few clauses and gains those that its solutions miss. Each
  optimum of a part is a bound on the whole.
- *Deepening* lists the sets up to size k, after which any other costs at least the k + 1 cheapest
  attributes.

Costs are exact fractions. HiGHS sees them rounded down to a grid, so its bounds stay valid; sets
that it cannot tell apart there are blocked and compared exactly, and if ties go on, the grid is
refined.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, count
from typing import Protocol

import numpy as np

from logicred.discernibility.cnf import Clauses
from logicred.discernibility.source import ClauseSource
from logicred.engines import ilp, search
from logicred.engines.objective import Objective
from logicred.engines.problem import Problem, Query
from logicred.errors import LimitError
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers, Packed
from logicred.solving.enumeration import Enumeration

MAX_OPTIMA = 1_000_000
DEFAULT_SECONDS = 60.0

_FIRST_TURN_SECONDS = 0.5
_CLAUSES_PER_ROUND = 40


class Oracle(Protocol):
    """What the binary program needs of a source of clauses."""

    width: int
    known: Clauses

    def missed(self, candidate: int) -> Packed: ...


class Optimizer:
    """`best` holds the cheapest sets found, at `cost`. No set costs less than `bound`."""

    def __init__(
        self, costs: Sequence[Fraction], query: Query, *, all_optima: bool = False
    ) -> None:
        self.costs, self.query, self.all_optima = costs, query, all_optima
        self.best: set[int] = set()
        self.cost: Fraction | float = math.inf
        self.engine = "ilp"
        self._unseen: Fraction | float = Fraction(0)  # the least that a set not yet offered costs
        self._active = bitsets.no_sets(len(costs))
        self._blocked: list[int] = []
        self._objective = Objective(tuple(costs))

    @property
    def bound(self) -> Fraction | float:
        return min(self.cost, self._unseen)

    @property
    def optimal(self) -> bool:
        return bool(self.best) and self._unseen >= self.cost

    @property
    def finished(self) -> bool:
        if self.all_optima and self._unseen != math.inf:
            return self._unseen > self.cost
        return self._unseen >= self.cost

    def ordered_best(self) -> list[int]:
        packed = bitsets.pack(self.best, len(self.costs))
        return bitsets.unpack(packed[bitsets.order(packed)])

    def run(self, source: ClauseSource, engine: str) -> None:
        """Under "auto" the two methods take turns, which double in length."""
        if self.query.include:
            first = next(Enumeration(source, self.query, "auto", 1).batches(), None)
            self._begin_with(None if first is None else bitsets.unpack(first)[0])
        else:
            if not source.worth_testing(narrow=True):
                source.scan()
            self.start(source)
        methods: list[Callable[[ClauseSource], None]] = [self.program, self.deepen]
        if engine != "auto" or not search.takes(source.width):
            methods = [self.deepen if engine == "search" else self.program]
        with deadline.at_most(_FIRST_TURN_SECONDS):
            methods[0](source)
        if not self.finished and not source.exact:
            # A sample of the clauses is a poor guide, so a hard job pays for counting them all.
            self._offer(self._completed(source, 0, source.frequencies))
        for turn in count(1):
            if self.finished:
                return
            seconds = _FIRST_TURN_SECONDS * 2 ** (turn // 2 + 1)
            with deadline.at_most(seconds if len(methods) > 1 else math.inf):
                methods[turn % len(methods)](source)

    def start(self, oracle: Oracle) -> None:
        """Find a first set, or that there is none."""
        self._begin_with(self._completed(oracle, 0))

    def program(self, oracle: Oracle) -> None:
        if not len(self._active):
            self._activate(oracle.known.sets)
        while not self.finished:
            self.engine = "ilp"
            self._report()
            problem = self._problem(oracle)
            outcome = ilp.solve(problem, self._active, self._objective, self._blocked)
            self._unseen = max(self._unseen, self._objective.least_cost(outcome.bound))
            if outcome.chosen is None or self.finished:
                continue
            missed = oracle.missed(outcome.chosen)
            self._activate(missed)
            found = self._completed(oracle, outcome.chosen)
            self._offer(found)
            if found is not None and not len(missed):
                self._blocked.append(found)
                if len(self._blocked) > 1:
                    self._objective = self._objective.refined(int(outcome.bound))

    def deepen(self, source: ClauseSource) -> None:
        usable = [cost for at, cost in enumerate(self.costs) if not self.query.exclude >> at & 1]
        floors: list[Fraction | float] = [*accumulate(sorted(usable)), math.inf]
        approximate = np.array([float(cost / (max(self.costs) or 1)) for cost in self.costs])
        for size, next_floor in enumerate(floors):
            if self.finished or next_floor <= self._unseen:
                continue
            self.engine = "search"
            self._report()
            query = replace(self.query, max_size=size)
            for batch in Enumeration(source, query, "search", None).batches():
                totals = bitsets.to_flags(batch, source.width) @ approximate
                for found in bitsets.unpack(batch[totals <= totals.min() * (1 + 1e-9)]):
                    self._offer(found)
                    if self.finished:
                        return
            self._unseen = next_floor

    def _begin_with(self, found: int | None) -> None:
        self._offer(found)
        if not found:  # there is no set, or only the empty one
            self._unseen = math.inf

    def _offer(self, found: int | None) -> None:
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

    def _completed(
        self, oracle: Oracle, chosen: int, guide: Callable[[int], Integers] | None = None
    ) -> int | None:
        """A minimal set that meets every clause, by adding greedily and then dropping."""
        prices = np.array(list(map(float, self.costs))) + 1e-200
        while len(missed := oracle.missed(chosen)):
            deadline.check()
            missed = bitsets.restricted(missed, ~self.query.exclude)
            if not bitsets.non_empty(missed).all():
                return None
            counts = bitsets.frequencies(missed, oracle.width)
            if guide is not None:
                counts = guide(chosen) * (counts > 0)
            chosen |= 1 << int((counts / prices).argmax())
            for stronger, weaker in self.query.implications:  # chains come from the strong end
                chosen |= (chosen >> stronger & 1) << weaker
        implied_by = {weaker: stronger for stronger, weaker in self.query.implications}
        spare = list(bitsets.members(chosen & ~self.query.include))
        for at in spare if implied_by else sorted(spare, key=lambda at: -self.costs[at]):
            deadline.check()
            implied = at in implied_by and chosen >> implied_by[at] & 1
            if not implied and not len(oracle.missed(chosen ^ 1 << at)):
                chosen ^= 1 << at
        for at in bitsets.members(self.query.include):
            if not len(oracle.missed(chosen ^ 1 << at)):
                return None
        return chosen

    def _activate(self, clauses: Packed) -> None:
        """Give the program the shortest of these clauses, and more of them as it grows."""
        most = max(_CLAUSES_PER_ROUND, len(self._active) // 4)
        shortest = np.argsort(bitsets.sizes(clauses), kind="stable")[:most]
        self._active = np.concatenate([self._active, clauses[shortest]])

    def _problem(self, oracle: Oracle) -> Problem:
        return Problem.of(oracle.known.sets, oracle.width, self.query)

    def _report(self) -> None:
        deadline.check(f"best cost {float(self.cost):g}, lower bound {float(self.bound):g}")


def plain(cost: Fraction | float) -> int | Fraction | None:
    """A cost for a result: whole where it is, and None where there is no set."""
    if cost == math.inf:
        return None
    return int(cost) if cost == int(cost) else Fraction(cost)
