"""Every choice of route: between the scan and learned clauses, and among the engines.

A choice depends only on the question, never on the clock or on what ran before, so the same call
gives the same result.
"""

import math
from typing import Literal, TypeAlias

from logicred.discernibility.known import KnownClauses
from logicred.engines import ENGINES, bound, depth, ilp, partitions, sat, search, subsets
from logicred.engines.problem import Engine, Problem
from logicred.errors import InputError, unknown
from logicred.kinds.criterion import Criterion
from logicred.sets import bitsets, clauses

Method: TypeAlias = Literal["auto", "scan", "lazy"]

METHODS = ("auto", "scan", "lazy")
LISTING_ENGINES = ("auto", *(name for name, engine in ENGINES.items() if engine.sets))
MINIMUM_ENGINES = ("auto", *ENGINES)

# Measured by the benchmark "choice". The scan compares about this many pairs while refinement
# visits one row. Below the next figures, in pairs times words, it is done before refinement has
# warmed up.
_PAIRS_PER_VISIT = 4
_PAIRS_WORTH_AVOIDING = 12_000_000
_PAIRS_WORTH_AVOIDING_IF_NARROW = 400_000
_LEAST_NARROW_ALLOWANCE = 30_000_000
VISITS_PER_CANDIDATE = 20

# PySAT lists so many sets in less time than loading Numba takes. More clauses than these have meant
# more sets than that on every real table tried.
TRIAL_SETS = 4000
SETS_PER_FRUITLESS_STEP = 500
_TRIAL_CLAUSES = 256
_TRIAL_CLAUSES_WITH_A_LIMIT = 3000
_TRIAL_LITERALS = 50_000

_SPARSE = 0.1
"""The share of the attributes in an average clause, below which the binary program does best."""

LEARNING_ENGINE = search.ENGINE
"""It proposes the candidates where only clauses are wanted."""

SMALL_SEARCH_WIDTH = 6
"""Up to so many attributes, trying every subset costs nothing worth saving."""


def allowance(known: KnownClauses, *, narrow: bool, method: Method = "auto") -> float:
    """How many rows learning may visit before the scan takes over: 0 to scan at once.

    That is about what the scan would cost, so a wrong choice at most doubles the time. A narrow job
    gets more, since it has no use for most clauses.
    """
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    pairs = known.criterion.pairs
    if known.whole or (pairs and method == "scan"):
        return 0
    if pairs is None or method == "lazy" or (narrow and known.overflows):
        return math.inf
    work = pairs.count * bitsets.words_for(pairs.width)
    if (
        narrow
        and pairs.by_partitions
        and (work > _PAIRS_WORTH_AVOIDING_IF_NARROW or pairs.count > clauses.MAX_CLAUSES)
    ):
        return max(pairs.count / _PAIRS_PER_VISIT, _LEAST_NARROW_ALLOWANCE)
    return (
        pairs.count / _PAIRS_PER_VISIT
        if pairs.by_partitions and work > _PAIRS_WORTH_AVOIDING
        else 0
    )


def listing_allowance(
    known: KnownClauses, problem: Problem, engine: Engine, *, narrow: bool
) -> float:
    """An included attribute may need any one clause, so with those learning is a last resort."""
    visits = allowance(known, narrow=narrow) if engine.learns else 0
    return 0 if problem.include and math.isfinite(visits) else visits


def require_engine(name: str, choices: tuple[str, ...] = LISTING_ENGINES) -> None:
    if name not in choices:
        raise unknown("engine", name, choices)


def listing_engine(name: str, criterion: Criterion, problem: Problem) -> Engine:
    """The engine of this name or, for "auto", the quickest on a large job."""
    if name in ("auto", partitions.ENGINE.name) and criterion.loss_limit:
        return partitions.ENGINE
    if name == partitions.ENGINE.name:
        raise InputError("The engine partitions is for approximate reducts. Leave `engine` out.")
    if name in ("auto", depth.ENGINE.name) and criterion.thresholds:
        return depth.ENGINE
    if name == depth.ENGINE.name:
        raise InputError(
            "The engine depth is for kinds whose gaps add up, on tables of up to some thousand "
            "rows. Leave `engine` out."
        )
    if name == "auto":
        fitting = (search.ENGINE, sat.ENGINE) if criterion.monotone else (subsets.ENGINE,)
        return next(engine for engine in fitting if engine.takes(problem))
    if (engine := ENGINES[name]).takes_clauses:
        criterion.require_monotone()
    return engine


def trial_engine(name: str, problem: Problem, limit: int | None) -> Engine | None:
    """The engine to try first, for `TRIAL_SETS`, so that a small job never loads Numba."""
    few = limit is not None and limit < TRIAL_SETS
    small = len(problem.clauses) <= (_TRIAL_CLAUSES_WITH_A_LIMIT if few else _TRIAL_CLAUSES)
    small = small and bitsets.sizes(problem.clauses).sum() <= _TRIAL_LITERALS
    return sat.ENGINE if name == "auto" and small and search.ENGINE.takes(problem) else None


def minimum_engines(name: str, criterion: Criterion, problem: Problem) -> list[Engine]:
    """The engines that take turns at a minimum."""
    if name != "auto" or not criterion.monotone or criterion.loss_limit:
        return [listing_engine(name, criterion, problem)]
    return [engine for engine in (ilp.ENGINE, bound.ENGINE) if engine.takes(problem)]


def program_leads(known: KnownClauses) -> bool:
    """Whether the binary program gets the first and the longer turns.

    It is the better tool on sparse clauses, and solves few before Numba would have loaded.
    """
    sets, width = known.clauses.sets, known.criterion.width
    few = known.whole and sets.size <= _TRIAL_CLAUSES
    return few or bitsets.sizes(sets).sum() < _SPARSE * width * len(sets)
