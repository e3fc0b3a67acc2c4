"""The loop between an engine and clauses that are learned as they are needed.

A minimal hitting set of *some* clauses is a reduct as soon as it preserves, since each proper
subset misses a true clause. So the loop lists the minimal hitting sets of the known clauses and
tests them. A failure teaches clauses and starts a new round. A round without a failure has listed
everything.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logicred.discernibility import refinement
from logicred.discernibility.known import KnownClauses
from logicred.discernibility.scan import scan
from logicred.engines.problem import Engine, Problem
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Packed
from logicred.sets.clauses import Clauses, TooManyClauses
from logicred.solving import policy

_FIRST_QUOTA = 16
_LARGEST_QUOTA = 1 << 14


def learned_sets(
    known: KnownClauses, problem: Problem, engine: Engine, allowance: float, *, few: bool = False
) -> Iterator[Packed]:
    """The reducts, as they are confirmed. Once the allowance is spent, the scan takes over.

    If only a `few` are wanted, rounds stay short.
    """
    assert engine.sets is not None
    confirmed, quota = bitsets.no_sets(problem.width), _FIRST_QUOTA
    while not known.whole:
        tested = failed = 0
        for batch in _candidates(known, replace(problem, few=few), engine):
            allowance -= policy.VISITS_PER_CANDIDATE * len(batch)
            if len(batch) and not len(batch := bitsets.without(batch, confirmed)) and failed:
                break
            passed, visits = _test(known, batch, allowance)
            confirmed = np.concatenate([confirmed, batch[passed]])
            tested, failed = tested + len(batch), failed + int((~passed).sum())
            if (allowance := allowance - visits) <= 0:
                allowance = math.inf
                complete(known, "scan", if_possible=few or problem.is_narrow)
            yield _needing_the_included(known, batch[passed], problem.include)
            if known.whole or (failed and tested >= quota):
                break
        else:
            if not failed:
                if not (problem.is_narrow or problem.include):
                    known.complete(known.absorb())
                return
        quota = _FIRST_QUOTA if few else min(2 * quota, _LARGEST_QUOTA)
    for batch in engine.sets(problem.over(known.clauses.sets)):
        yield bitsets.without(batch, confirmed)


def learn(known: KnownClauses, problem: Problem, method: policy.Method = "auto") -> Clauses:
    """Absorbed clauses, enough that each of the problem's minimal hitting sets is a reduct."""
    known.criterion.require_monotone()
    if allowance := policy.allowance(known, narrow=problem.is_narrow, method=method):
        for _ in learned_sets(known, problem, policy.LEARNING_ENGINE, allowance):
            deadline.check(f"{len(known.clauses):,} clauses known")
            if known.whole:
                break
    elif not known.whole and (pairs := known.criterion.pairs):
        known.complete(scan(pairs, known.clauses))
    return known.absorb()


def complete(
    known: KnownClauses, method: policy.Method = "auto", *, if_possible: bool = False
) -> Clauses:
    """Learn every clause or, `if_possible`, find that there are too many."""
    try:
        return learn(known, Problem.of(known.criterion.width), method)
    except TooManyClauses:
        if not if_possible:
            raise
        known.overflows = True
        return known.clauses


def _candidates(known: KnownClauses, problem: Problem, engine: Engine) -> Iterator[Packed]:
    """The included attributes with each minimal way to meet the known clauses that they miss."""
    assert engine.sets is not None
    if not (included := problem.include):
        yield from engine.sets(problem.over(known.clauses.sets))
    elif (room := problem.max_size - included.bit_count()) >= 0:
        rest = replace(problem, include=0, max_size=room)
        for batch in engine.sets(rest.over(bitsets.unmet(known.clauses.sets, included))):
            yield batch | bitsets.pack([included], problem.width)


def _needing_the_included(known: KnownClauses, sets: Packed, include: int) -> Packed:
    for at in bitsets.members(include):
        sets = sets[~_test(known, bitsets.restricted(sets, ~(1 << at)), None)[0]]
    return sets


def _test(known: KnownClauses, candidates: Packed, allowance: float | None) -> tuple[Flags, int]:
    """Which candidates were shown to preserve, and the rows visited. The others teach clauses.

    Within an allowance some may not be reached. Without one, each is decided.
    """
    pairs = known.criterion.pairs
    if not len(candidates):
        return np.zeros(0, np.bool_), 0
    if allowance is None or not (pairs and pairs.by_partitions):
        return np.array(
            [not len(known.missed(each)) for each in bitsets.unpack(candidates)], np.bool_
        ), 0
    outcome = refinement.validate(pairs, candidates, allowance)
    known.add(outcome.learned)
    return outcome.passed, outcome.visits
