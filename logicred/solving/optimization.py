"""The cheapest reduct of a criterion, with clauses that are learned as they are needed.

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
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, count

import numpy as np

from logicred.discernibility.known import KnownClauses
from logicred.engines.objective import Objective
from logicred.engines.problem import Engine, Problem
from logicred.errors import LimitError, TooMany
from logicred.runtime import deadline
from logicred.runtime.deadline import Ending, Stop
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers, Packed
from logicred.solving import policy
from logicred.solving.enumeration import Enumeration
from logicred.solving.learning import complete

MAX_OPTIMA = 1_000_000
DEFAULT_SECONDS = 60.0

_FIRST_TURN_SECONDS = 0.5
_CLAUSES_PER_ROUND = 40


class Optimizer:
    """`best` holds the cheapest reducts found, at `cost`. None costs less than `bound`."""

    def __init__(
        self, costs: Sequence[Fraction], problem: Problem, *, all_optima: bool = False
    ) -> None:
        self.costs, self.problem, self.all_optima = costs, problem, all_optima
        self.best: set[int] = set()
        self.cost: Fraction | float = math.inf
        self.engine = ""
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

    def stopped(self, ending: Ending) -> Stop | None:
        return None if self.finished else ending.stopped or "limit"

    def run(self, known: KnownClauses, engine: str) -> None:
        """The engines take turns, which double in length. One that meets a limit drops out."""
        engines = deque(policy.minimum_engines(engine, known.criterion, self.problem))
        self.engine = engines[0].name
        with suppress(TooMany):
            self._start(known)
        for turn in count():
            if self.finished or not engines:
                return
            seconds = _FIRST_TURN_SECONDS * 2 ** (turn // 2 + bool(turn))
            self.engine = engines[0].name
            try:
                if turn == 1 and known.criterion.pairs and not known.whole:
                    # A sample of the clauses is a poor guide, so a hard job pays for counting all.
                    self._offer(self._completed(known, 0, known.criterion.gains))
                with deadline.at_most(seconds if len(engines) > 1 or not turn else math.inf):
                    (self._program if engines[0].optimum else self._deepen)(known, engines[0])
                engines.rotate(-1)
            except TooMany:
                engines.popleft()

    def _start(self, known: KnownClauses) -> None:
        """Find a first reduct, or that there is none."""
        if not known.criterion.monotone:
            return
        if self.problem.include:
            first = next(Enumeration(known, self.problem, limit=1).batches(), None)
            self._begin_with(None if first is None else bitsets.unpack(first)[0])
            return
        if not policy.allowance(known, narrow=True):
            complete(known, if_possible=True)
        self._begin_with(self._completed(known, 0))

    def _program(self, known: KnownClauses, engine: Engine) -> None:
        assert engine.optimum is not None
        if not len(self._active):
            self._activate(known.clauses.sets)
        while not self.finished:
            self._report()
            problem = self.problem.over(known.clauses.sets) if known.whole else self.problem
            outcome = engine.optimum(problem, self._active, self._objective, self._blocked)
            self._unseen = max(self._unseen, self._objective.least_cost(outcome.bound))
            if outcome.chosen is None or self.finished:
                continue
            missed = known.missed(outcome.chosen)
            self._activate(missed)
            if (found := self._completed(known, outcome.chosen)) is None:
                continue
            if all(len(known.missed(found ^ 1 << at)) for at in bitsets.members(problem.include)):
                self._offer(found)
            if not len(missed):
                self._blocked.append(found)
                if len(self._blocked) > 1:
                    self._objective = self._objective.refined(int(outcome.bound))

    def _deepen(self, known: KnownClauses, engine: Engine) -> None:
        usable = [cost for at, cost in enumerate(self.costs) if not self.problem.exclude >> at & 1]
        floors: list[Fraction | float] = [*accumulate(sorted(usable)), math.inf]
        dearest = max(self.costs, default=0) or 1
        approximate = np.array([float(cost / dearest) for cost in self.costs])
        for size, next_floor in enumerate(floors):
            if self.finished or next_floor <= self._unseen:
                continue
            self._report()
            problem = replace(self.problem, max_size=size)
            for batch in Enumeration(known, problem, engine.name).batches():
                totals = bitsets.to_flags(batch, problem.width) @ approximate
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
        self, known: KnownClauses, chosen: int, guide: Callable[[int], Integers] | None = None
    ) -> int | None:
        """A preserving set, by adding greedily and then dropping what is not needed or included."""
        prices = np.array(list(map(float, self.costs))) + 1e-200
        while len(missed := known.missed(chosen)):
            deadline.check()
            missed = bitsets.restricted(missed, ~self.problem.exclude)
            if not bitsets.non_empty(missed).all():
                return None
            counts = bitsets.frequencies(missed, self.problem.width)
            if guide is not None:
                counts = guide(chosen) * (counts > 0)
            chosen |= 1 << int((counts / prices).argmax())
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

    def _activate(self, clauses: Packed) -> None:
        """Give the program the shortest of these clauses, and more of them as it grows."""
        most = max(_CLAUSES_PER_ROUND, len(self._active) // 4)
        shortest = np.argsort(bitsets.sizes(clauses), kind="stable")[:most]
        self._active = np.concatenate([self._active, clauses[shortest]])

    def _report(self) -> None:
        deadline.check(f"best cost {float(self.cost):g}, lower bound {float(self.bound):g}")


def plain(cost: Fraction | float) -> int | Fraction | None:
    """A cost for a result: whole where it is, and None where there is no set."""
    if cost == math.inf:
        return None
    return int(cost) if cost == int(cost) else Fraction(cost)
