"""The cheapest hitting set as a binary program, built with PuLP and solved by HiGHS.

    minimize    Σ w_a x_a
    such that   Σ_{a in c} x_a ≥ 1          for each clause c
                Σ_{a in B} x_a ≤ |B| − 1    for each blocked set B
                x_a ≤ x_b                   for each implication a ⇒ b

An included attribute must also alone meet some clause, or the set could hold it and be no reduct.
So its clauses share a unit of weight, Σ y_c = 1, and each other attribute a that lies in some of
them has x_a + Σ_{c holds a} y_c ≤ 1. That takes every clause; without them it is left to the
caller.

Only the part of PuLP that versions 3 and 4 share is used, and the status is read from HiGHS itself:
PuLP 3 reports "Optimal" after a time-out.
"""

import math
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from logicred.engines.objective import Objective
from logicred.engines.problem import Engine, Problem
from logicred.runtime import deadline, workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed


@dataclass(frozen=True)
class Outcome:
    """The best set found, if any, and a proved bound on the weight, infinite if no set exists."""

    chosen: int | None
    bound: float


def solve(
    problem: Problem,
    clauses: Packed,
    objective: Objective,
    blocked: Sequence[int],
) -> Outcome:
    """Solve the program that has only these clauses. The problem has them all, or none."""
    import highspy
    import pulp

    program, variables = _program(problem, clauses, objective.weights, objective.rounds, blocked)
    cancelled = threading.Event()

    def on_poll(_kind: Any, _message: Any, _report: Any, reply: Any, _data: Any) -> None:
        reply.user_interrupt = cancelled.is_set()

    deadline.check()
    solver = pulp.HiGHS(
        msg=False,
        gapRel=0,  # the default gap would accept a set that is 0.01% too dear
        timeLimit=None
        if math.isinf(deadline.seconds_left())
        else max(deadline.seconds_left(), 0.001),
        callbackTuple=(on_poll, None),
        callbacksToActivate=[highspy.cb.HighsCallbackType.kCallbackMipInterrupt],
        mip_feasibility_tolerance=1e-9,
    )
    workers.in_background(lambda: program.solve(solver), cancelled.set, grace=0.5)
    status, report = program.solverModel.getModelStatus(), program.solverModel.getInfo()
    if status == highspy.HighsModelStatus.kInfeasible:
        return Outcome(None, math.inf)
    chosen = None
    if report.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible:
        chosen = bitsets.set_of(
            at for at, each in enumerate(variables) if (each.value() or 0) > 0.5
        )
    if status == highspy.HighsModelStatus.kOptimal and chosen is not None:
        return Outcome(chosen, round(report.objective_function_value))
    if status != highspy.HighsModelStatus.kTimeLimit:
        raise RuntimeError(f"HiGHS ended with {status}.")
    return Outcome(chosen, math.ceil(max(0, report.mip_dual_bound - 0.01)))


def lp_text(problem: Problem, weights: Sequence[float]) -> str:
    """The whole program in the LP format. Variable xj is the j-th attribute, from 1."""
    program, _ = _program(problem, problem.clauses, weights, (), ())
    with TemporaryDirectory() as folder:
        path = Path(folder, "program.lp")
        program.writeLP(str(path))
        return path.read_text(encoding="ascii")


def _program(
    problem: Problem,
    clauses: Packed,
    weights: Sequence[float],
    rounds: Sequence[tuple[Sequence[int], int]],
    blocked: Sequence[int],
) -> tuple[Any, list[Any]]:
    import pulp

    program = pulp.LpProblem("minimum_reduct", pulp.LpMinimize)
    # Names go by index: solvers choke on users' names, or merge them.
    x = [program.add_variable(f"x{at + 1}", cat="Binary") for at in range(problem.width)]

    def total(attributes: int) -> Any:
        return pulp.lpSum(x[at] for at in bitsets.members(attributes))

    excess = [program.add_variable(f"t{at + 1}", 0, cat="Integer") for at in range(len(rounds))]

    def weighted(by: Sequence[float]) -> Any:
        return pulp.lpSum(weight * each for weight, each in zip(by, x + excess, strict=False))

    program += weighted(weights)
    for (earlier, least), over in zip(rounds, excess, strict=True):
        program += weighted(earlier) - over <= least
    program += pulp.lpSum(x) <= problem.max_size
    for clause in bitsets.unpack(clauses):
        deadline.check()
        program += total(clause) >= 1
    for known in blocked:
        program += total(known) <= known.bit_count() - 1
    for stronger, weaker in problem.implications:
        program += x[stronger] <= x[weaker]
    if problem.exclude:
        program += total(problem.exclude) == 0
    for included in bitsets.members(problem.include):
        program += x[included] == 1
        if not len(problem.clauses):
            continue
        private = bitsets.restricted(problem.private_clauses(included), ~(1 << included))
        y = [program.add_variable(f"y{included + 1}_{at}", 0, 1) for at in range(len(private))]
        program += pulp.lpSum(y) == 1
        for other, holders in enumerate(bitsets.to_flags(private, problem.width).T):
            deadline.check()
            if holders.any():
                program += x[other] + pulp.lpSum(y[at] for at in np.flatnonzero(holders)) <= 1
    return program, x


ENGINE = Engine("ilp", optimum=solve, takes_implications=True)
