"""The cheapest reduct of a criterion, with clauses that are learned as they are needed.

Three methods raise one lower bound and lower one best set, until those meet:

- The *binary program* starts with a few clauses and gains those that its solutions miss. Each
  optimum of a part is a bound on the whole.
- *Bounding* is branch and bound with a local search beside it.
- *Deepening* lists the sets up to size k, after which any other costs at least the k + 1 cheapest
  attributes.

Costs are exact fractions. HiGHS sees them rounded down to a grid, so its bounds stay valid; sets
that it cannot tell apart there are blocked and compared exactly, and if ties go on, the grid is
refined.
"""

import math
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, count

import numpy as np

from logicred.discernibility.known import KnownClauses
from logicred.engines.objective import Objective
from logicred.engines.problem import Engine, Problem
from logicred.errors import TooMany
from logicred.runtime import deadline
from logicred.runtime.deadline import Ending, Stop
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.solving import policy
from logicred.solving.bounding import Bounding
from logicred.solving.enumeration import Enumeration
from logicred.solving.incumbent import Incumbent
from logicred.solving.learning import complete

DEFAULT_SECONDS = 60.0

_FIRST_TURN_SECONDS = 2.0
_SECOND_SHARE = 0.15
_CLAUSES_PER_ROUND = 40


class Optimizer(Incumbent):
    """The incumbent, with the engines that work on it. `engine` names the one that ran last."""

    def __init__(
        self, costs: Sequence[Fraction], problem: Problem, *, all_optima: bool = False
    ) -> None:
        super().__init__(costs, problem, all_optima=all_optima)
        self.engine = ""
        self._active = bitsets.no_sets(len(costs))
        self._blocked: list[int] = []
        self._objective = Objective(tuple(costs))
        self._bounding: Bounding | None = None

    def stopped(self, ending: Ending) -> Stop | None:
        return None if self.finished else ending.stopped or "limit"

    def run(self, known: KnownClauses, engine: str) -> None:
        """The engines take turns, which double in length. One that meets a limit drops out."""
        engines = deque(policy.minimum_engines(engine, known.criterion, self.problem))
        self.engine = engines[0].name
        with suppress(TooMany):
            self._start(known)
        if len(engines) > 1 and not policy.program_leads(known):
            engines.reverse()
        leader = engines[0]
        for turn in count():
            if self.finished or not engines:
                return
            seconds = (
                _FIRST_TURN_SECONDS
                * 2 ** (turn // 2)
                * (1 if engines[0] is leader else _SECOND_SHARE)
            )
            self.engine = engines[0].name
            method = (
                self._program
                if engines[0].optimum
                else self._deepen
                if engines[0].sets
                else self._bound
            )
            try:
                if turn == 1 and leader.optimum and known.criterion.pairs and not known.whole:
                    # A sample of the clauses is a poor guide, so a hard job pays for counting all.
                    self.offer(self.completed(known, 0, known.criterion.gains))
                with deadline.at_most(
                    seconds if len(engines) > 1 or (leader.optimum and not turn) else math.inf
                ):
                    method(known, engines[0])
                engines.rotate(-1)
            except TooMany:
                engines.popleft()

    def _bound(self, known: KnownClauses, _engine: Engine) -> None:
        self._bounding = self._bounding or Bounding(known, self)
        self._bounding.run()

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
        guide = known.criterion.gains if known.criterion.loss_limit else None
        self._begin_with(self.completed(known, 0, guide))

    def _program(self, known: KnownClauses, engine: Engine) -> None:
        assert engine.optimum is not None
        if not len(self._active):
            self._activate(known.clauses.sets)
        while not self.finished:
            self.report()
            problem = self.problem.over(known.clauses.sets) if known.whole else self.problem
            outcome = engine.optimum(problem, self._active, self._objective, self._blocked)
            self.unseen = max(self.unseen, self._objective.least_cost(outcome.bound))
            if outcome.chosen is None or self.finished:
                continue
            missed = known.missed(outcome.chosen)
            self._activate(missed)
            found = self.offer_near(known, outcome.chosen)
            if found is not None and not len(missed):
                self._blocked.append(found)
                if len(self._blocked) > 1:
                    self._objective = self._objective.refined(int(outcome.bound))

    def _deepen(self, known: KnownClauses, engine: Engine) -> None:
        usable = [cost for at, cost in enumerate(self.costs) if not self.problem.exclude >> at & 1]
        floors: list[Fraction | float] = [*accumulate(sorted(usable)), math.inf]
        dearest = max(self.costs, default=0) or 1
        approximate = np.array([float(cost / dearest) for cost in self.costs])
        for size, next_floor in enumerate(floors):
            if self.finished or next_floor <= self.unseen:
                continue
            self.report()
            problem = replace(self.problem, max_size=size)
            for batch in Enumeration(known, problem, engine.name).batches():
                totals = bitsets.to_flags(batch, problem.width) @ approximate
                for found in bitsets.unpack(batch[totals <= totals.min() * (1 + 1e-9)]):
                    self.offer(found)
                    if self.finished:
                        return
            self.unseen = next_floor

    def _begin_with(self, found: int | None) -> None:
        self.offer(found)
        if not found:  # there is no set, or only the empty one
            self.unseen = math.inf

    def _activate(self, clauses: Packed) -> None:
        """Give the program the shortest of these clauses, and more of them as it grows."""
        most = max(_CLAUSES_PER_ROUND, len(self._active) // 4)
        shortest = np.argsort(bitsets.sizes(clauses), kind="stable")[:most]
        self._active = np.concatenate([self._active, clauses[shortest]])


def plain(cost: Fraction | float) -> int | Fraction | None:
    """A cost for a result: whole where it is, and None where there is no set."""
    if cost == math.inf:
        return None
    return int(cost) if cost == int(cost) else Fraction(cost)
