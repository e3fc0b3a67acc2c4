"""The loop between an engine and clauses that are learned as they are needed.

A minimal hitting set of *some* clauses is a reduct as soon as it passes, since each proper subset
misses a true clause. So the loop lists the minimal hitting sets of the known clauses and tests
them. A failure teaches clauses and starts a new round. A round without a failure has listed
everything.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logicred.discernibility import refinement
from logicred.discernibility.known import KnownClauses
from logicred.engines.engine import ListingEngine
from logicred.engines.problem import Problem
from logicred.kinds.pairs import RequiredBlocks
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Packed

_TESTS_IN_THE_FIRST_ROUND = 16
_MOST_TESTS_IN_A_ROUND = 1 << 14
_ROW_VISITS_PER_CANDIDATE = 20  # what it costs to propose one


class Learner:
    """`confirmed` holds the sets that have passed. It `is_finished` when those are all."""

    def __init__(self, known: KnownClauses, problem: Problem) -> None:
        self._known, self._problem = known, problem
        self.confirmed, self.is_finished = bitsets.no_sets(problem.width), False

    def reducts(self, engine: ListingEngine, row_budget: float) -> Iterator[Packed]:
        """New reducts, as they are confirmed, until all are found or the budget is spent.

        After a failure, a round goes on for a number of tests that doubles from round to round,
        unless only some reducts are wanted.
        """
        known, problem, tests_per_round = self._known, self._problem, _TESTS_IN_THE_FIRST_ROUND
        while not self.is_finished:
            tested = failed = 0
            for candidates in self._candidates(engine):
                new = bitsets.without(candidates, self.confirmed)
                if failed and len(candidates) and not len(new):
                    break
                row_budget -= _ROW_VISITS_PER_CANDIDATE * len(candidates)
                passed, visits = self._test(new, row_budget)
                self.confirmed = np.concatenate([self.confirmed, new[passed]])
                tested, failed = tested + len(new), failed + int((~passed).sum())
                yield self._needing_the_included(new[passed])
                if (row_budget := row_budget - visits) <= 0:
                    return
                if failed and tested >= tests_per_round:
                    break
            self.is_finished = not failed
            if not problem.only_some:
                tests_per_round = min(2 * tests_per_round, _MOST_TESTS_IN_A_ROUND)
        if not (problem.is_filtered or problem.include):
            known.set_complete(known.absorb())

    def _candidates(self, engine: ListingEngine) -> Iterator[Packed]:
        """The included attributes with each minimal way to meet the clauses that they miss."""
        problem, clauses = self._problem, self._known.clauses.sets
        if not (included := problem.include):
            yield from engine.sets(problem.over(clauses))
        elif (room := problem.max_size - included.bit_count()) >= 0:
            rest = replace(problem, include=0, max_size=room)
            for batch in engine.sets(rest.over(bitsets.unmet(clauses, included))):
                yield batch | bitsets.pack([included], problem.width)

    def _needing_the_included(self, sets: Packed) -> Packed:
        for at in bitsets.members(self._problem.include):
            sets = sets[~self._test_each(bitsets.restricted(sets, ~(1 << at)))]
        return sets

    def _test(self, candidates: Packed, row_budget: float) -> tuple[Flags, int]:
        """Which candidates were shown to pass within the budget, and the rows visited."""
        criterion = self._known.criterion
        if not (len(candidates) and isinstance(criterion, RequiredBlocks)):
            return self._test_each(candidates), 0
        outcome = refinement.validate(criterion, candidates, row_budget)
        self._known.add(outcome.learned)
        return outcome.passed, outcome.visits

    def _test_each(self, sets: Packed) -> Flags:
        return np.array(list(map(self._known.passes, bitsets.unpack(sets))), np.bool_)
