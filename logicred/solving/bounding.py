"""The engine "bound" at work on a criterion: swaps from above, and rising budgets from below.

Both see only some clauses, the shortest. A set that meets those is tested against the criterion,
and a failure gives them more. Costs are rounded down to whole weights, so a bound on the weight is
one on the cost, and sets that tie in weight are compared exactly.
"""

import math
from contextlib import closing
from fractions import Fraction

import numpy as np

from logicred.discernibility.known import KnownClauses
from logicred.discernibility.scan import shortest_entries
from logicred.engines import bound, swaps
from logicred.engines.objective import grid_unit
from logicred.engines.simplification import twins_in
from logicred.sets import bitsets
from logicred.sets.absorption import minimal
from logicred.sets.bitsets import Packed
from logicred.solving.incumbent import Incumbent
from logicred.solving.learning import complete

_HEAVIEST = 1 << 40
_FIRST_CLAUSES = 1 << 15
_PAIRS_WORTH_A_LOOK = 100_000_000  # times words
_CLAUSES_PER_FAILURE = 16
_PIECES_BEFORE_SWAPS = 12  # an easy job ends sooner, and need not load their kernel
_WORK_PER_TEST = 1_000_000


class Bounding:
    """`run` may be left at a deadline, and then goes on where it was."""

    def __init__(self, known: KnownClauses, incumbent: Incumbent) -> None:
        self._known, self._incumbent, problem = known, incumbent, incumbent.problem
        self._unit = grid_unit(incumbent.costs, _HEAVIEST, _HEAVIEST)
        self._weights = [cost // self._unit for cost in incumbent.costs]
        self._total = sum(self._weights)
        # Unless minimality is tested on the way, these can bring floods of sets that are no
        # reducts.
        only_minimal = bool(problem.include) or 0 in self._weights or incumbent.all_optima
        if only_minimal and known.criterion.pairs:
            complete(known, if_possible=True)
        self._whole, self._clauses = known.whole, _first_clauses(known)
        self._candidates = _candidates(known, incumbent)
        self._below = bound.Bound(self._clauses, self._weights, problem.include, self._candidates)
        self._below.only_minimal = only_minimal and known.whole
        self._above: swaps.Swaps | None = None
        self._credit = 0  # the work that the swaps may do
        self._idle = 0  # the pieces since the last better set

    def run(self) -> None:
        incumbent, below = self._incumbent, self._below
        while not incumbent.finished:
            if below.is_exhausted or self._refuted <= incumbent.unseen:
                below.restart(self._next_budget())
            with closing(below.run(self._accept)) as pieces:
                for _ in pieces:
                    below.budget = min(below.budget, self._ceiling)
                    if below.is_exhausted:
                        incumbent.unseen = max(incumbent.unseen, self._refuted)
                    if incumbent.finished or self._refuted <= incumbent.unseen:
                        break
                    self._improve()
                    incumbent.report()

    @property
    def _refuted(self) -> Fraction | float:
        """The least cost of a set that the present budget does not cover."""
        budget = self._below.budget
        return math.inf if budget >= self._total else (budget + 1) * self._unit

    @property
    def _ceiling(self) -> int:
        """The greatest weight of a set that is still of interest."""
        if (cost := self._incumbent.cost) == math.inf:
            return self._total
        return (
            int(cost // self._unit)
            if self._incumbent.all_optima
            else math.ceil(cost / self._unit) - 1
        )

    def _next_budget(self) -> int:
        """The least weight not yet refuted or, where weights differ, a good step beyond it."""
        least = int(self._incumbent.unseen // self._unit)
        weights = {self._weights[at] for at in bitsets.members(self._candidates)}
        step = max(least // 10, min(weights - {0}) // 2) if len(weights) > 1 else 0
        return min(least + step, self._ceiling)

    def _accept(self, chosen: int) -> bool:
        if self._below.only_minimal:
            self._incumbent.offer(chosen)
        elif len(missed := self._missed(chosen)):
            self._below.add(missed)
            return False
        else:
            self._incumbent.offer_near(self._known, chosen)
        return True

    def _improve(self) -> None:
        """Give the swaps a share of the work: more after a success, and while the gap is wide."""
        incumbent, include = self._incumbent, self._incumbent.problem.include
        self._idle += 1
        gap = 1 - self._below.budget / max(1, self._ceiling)
        self._credit += int(bound.WORK_PER_PIECE * (min(0.1, 1 / self._idle) + 0.02 + gap**2))
        fixed = sum(self._weights[at] for at in bitsets.members(include))
        while self._credit > 0 and incumbent.best and self._below.done > _PIECES_BEFORE_SWAPS:
            budget = math.ceil((cost := incumbent.cost) / self._unit) - 1 - fixed
            if budget < 0 or incumbent.optimal:
                return
            if self._above is None or len(self._above) > swaps.MAX_CLAUSES:
                self._above = swaps.Swaps(self._weights, min(incumbent.best) & ~include, self._idle)
            found, self._credit = self._above.run(budget, self._credit)
            if found is None:
                return
            self._credit -= _WORK_PER_TEST
            if len(missed := self._missed(found | include)):
                self._above.add(bitsets.restricted(missed, self._candidates))
                continue
            incumbent.offer_near(self._known, found | include)
            if incumbent.cost == cost:  # it does not need what is included, or it ties in weight
                self._above, self._credit = None, -10 * _WORK_PER_TEST
            else:
                self._idle = 0

    def _missed(self, chosen: int) -> Packed:
        """The shortest few clauses that the set misses: none only if it preserves."""
        missed = bitsets.unmet(self._clauses, chosen)
        if not len(missed) and not self._whole:
            missed = self._known.criterion.missed(chosen).sets
        return missed[np.argsort(bitsets.sizes(missed), kind="stable")[:_CLAUSES_PER_FAILURE]]


def _first_clauses(known: KnownClauses) -> Packed:
    clauses, pairs = known.clauses.sets, known.criterion.pairs
    if pairs and not known.whole and pairs.count * clauses.shape[1] <= _PAIRS_WORTH_A_LOOK:
        clauses = np.concatenate([clauses, shortest_entries(pairs, _FIRST_CLAUSES)])
        clauses = clauses[minimal(clauses)]
    return clauses[np.argsort(bitsets.sizes(clauses), kind="stable")]


def _candidates(known: KnownClauses, incumbent: Incumbent) -> int:
    """The attributes that may be chosen. Of twins, the cheapest will do."""
    problem, costs = incumbent.problem, incumbent.costs
    if not known.whole:
        return (1 << problem.width) - 1 & ~(problem.include | problem.exclude)
    chosen = []
    for twins in twins_in(problem.over(known.clauses.sets).clauses, problem.width):
        least = min(costs[at] for at in twins)
        if not bitsets.set_of(twins) & problem.include:
            chosen += [at for at in twins if costs[at] == least][
                : None if incumbent.all_optima else 1
            ]
    return bitsets.set_of(chosen)
