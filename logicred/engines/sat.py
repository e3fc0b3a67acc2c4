"""Minimal hitting sets by PySAT: find a model, block its supersets, repeat.

Variable j + 1 is attribute j. A solver that only ever *decides* variables to be false returns
minimal models, since every true variable was forced. MinisatGH keeps to the phases that it is
given; most other solvers treat them as a hint.

The side conditions hold for every subset of a set that meets them, so they leave minimality alone:

- at most k attributes, as a sequential counter;
- an included attribute has a clause that it alone meets, chosen by selector variables.

A solver slows down as blocking clauses pile up. So after some thousand models the problem is split
on one attribute, included or excluded, and each half gets a fresh solver.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from logicred.engines.problem import Problem
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.absorption import minimal
from logicred.sets.bitsets import Packed

_CONFLICTS_PER_CALL = 1000
_LARGEST_BATCH = 256
_MODELS_PER_SOLVER = 8000


def minimal_models(problem: Problem) -> Iterator[Packed]:
    parts = [(problem, bitsets.no_sets(problem.width))]
    while parts:
        part, earlier = parts.pop()
        found = [earlier]
        for batch in _models(part, earlier):
            yield batch
            found.append(batch)
            if sum(map(len, found)) >= _MODELS_PER_SOLVER and not problem.query.implications:
                parts += _halves(part, np.concatenate(found))
                break


def _halves(problem: Problem, found: Packed) -> list[tuple[Problem, Packed]]:
    """The problem with and without the attribute that divides the sets found most evenly."""
    imbalance = abs(2 * bitsets.frequencies(found, problem.width) - len(found))
    pivot = 1 << int(imbalance.argmin())
    query, held = problem.query, bitsets.meets(found, pivot)
    with_it = replace(problem, query=replace(query, include=query.include | pivot))
    without = Problem.of(problem.clauses, problem.width, replace(query, exclude=pivot))
    without = replace(without, clauses=without.clauses[minimal(without.clauses)])
    return [(with_it, found[held]), (without, found[~held])]


def _models(problem: Problem, blocked: Packed) -> Iterator[Packed]:
    from pysat.solvers import MinisatGH

    if problem.is_plainly_impossible():
        return
    width = problem.width
    with MinisatGH(warm_start=True) as solver:
        _load(solver, chain(_encoding(problem), literals(blocked, sign=-1)))
        solver.set_phases([-variable for variable in range(1, max(width, solver.nof_vars()) + 1)])
        batch: list[list[int]] = []
        size = 1
        while True:
            solver.conf_budget(_CONFLICTS_PER_CALL)
            verdict = solver.solve_limited(expect_interrupt=True)
            if verdict:
                batch.append([-literal for literal in solver.get_model()[:width] if literal > 0])
                solver.add_clause(batch[-1])
            if batch and (not verdict or len(batch) >= size or not deadline.seconds_left()):
                yield _blocked_by(batch, width)
                batch, size = [], min(2 * size, _LARGEST_BATCH)
            if verdict is False:
                return
            if not batch:
                deadline.check()


def _blocked_by(clauses: list[list[int]], width: int) -> Packed:
    flags = np.zeros((len(clauses), width), np.bool_)
    rows = np.repeat(np.arange(len(clauses)), list(map(len, clauses)))
    flags[rows, -1 - np.fromiter(chain.from_iterable(clauses), np.intp)] = True
    return bitsets.from_flags(flags)


def core_by_assumptions(problem: Problem) -> int:
    """The attributes without which the clauses have no model."""
    from pysat.solvers import MinisatGH

    with MinisatGH() as solver:
        _load(solver, literals(problem.clauses))
        used = bitsets.members(bitsets.union(problem.clauses))
        return bitsets.set_of(each for each in used if not _solve(solver, [-each - 1]))


def model_outside(clauses: Packed, blocked: Packed) -> int | None:
    """A minimal hitting set that contains none of the blocked sets, if there is one."""
    from pysat.solvers import MinisatGH

    with MinisatGH() as solver:
        _load(solver, literals(clauses))
        _load(solver, literals(blocked, sign=-1))
        solver.set_phases([-variable for variable in range(1, solver.nof_vars() + 1)])
        if not _solve(solver):
            return None
        return bitsets.set_of(literal - 1 for literal in solver.get_model() if literal > 0)


def refutation(clauses: Packed, blocked: Packed) -> list[str] | None:
    """A DRUP proof that every hitting set contains a blocked set, or None if that is false."""
    from pysat.solvers import Glucose4

    with Glucose4(with_proof=True) as solver:
        _load(solver, literals(clauses))
        _load(solver, literals(blocked, sign=-1))
        if _solve(solver):
            return None
        steps = [step for step in solver.get_proof() if not step.startswith("d")]
    # Glucose leaves out the empty clause when propagation alone refutes the formula.
    return steps if steps[-1:] == ["0"] else [*steps, "0"]


def literals(family: Packed, sign: int = 1) -> Iterator[list[int]]:
    """Each set as a clause of the solver."""
    variables = sign * np.arange(1, 64 * family.shape[1] + 1)
    for start in range(0, len(family), 4096):
        yield from bitsets.to_lists(family[start : start + 4096], variables)


def _encoding(problem: Problem) -> Iterator[list[int]]:
    yield from literals(problem.clauses[~bitsets.meets(problem.clauses, problem.query.include)])
    for stronger, weaker in problem.query.implications:
        yield [-stronger - 1, weaker + 1]
    top = problem.width
    for attribute in bitsets.members(problem.query.include):
        private = problem.private_clauses(attribute)
        yield [attribute + 1]
        yield list(range(top + 1, top + len(private) + 1))
        for others in literals(bitsets.restricted(private, ~(1 << attribute)), sign=-1):
            top += 1
            yield from ([-top, other] for other in others)
    if problem.max_size < problem.width:
        from pysat.card import CardEnc, EncType

        variables = list(range(1, problem.width + 1))
        yield from CardEnc.atmost(
            variables, problem.max_size, top, None, EncType.seqcounter
        ).clauses


def _load(solver: Any, clauses: Iterator[list[int]]) -> None:
    while chunk := list(islice(clauses, 1024)):
        deadline.check()
        for clause in chunk:
            solver.add_clause(clause)


def _solve(solver: Any, assumptions: Sequence[int] = ()) -> bool:
    """Solve in short calls. Plain `solve` turns Ctrl-C into an error and then blocks the signal."""
    while True:
        deadline.check("solving")
        solver.conf_budget(_CONFLICTS_PER_CALL)
        verdict = solver.solve_limited(assumptions, expect_interrupt=True)
        if verdict is not None:
            return bool(verdict)
