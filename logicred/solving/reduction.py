"""The front door: all reducts, their number, the core and the discernibility function."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from logicred.discernibility.function import DiscernibilityFunction
from logicred.discernibility.known import KnownClauses
from logicred.engines import sat
from logicred.errors import advising
from logicred.kinds.kind import Kind
from logicred.kinds.labels import kind_for
from logicred.runtime import deadline
from logicred.runtime.deadline import Deadline
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Packed
from logicred.sets.ordering import SetsBySize, TooLongAList
from logicred.sets.tally import Tally
from logicred.solving import policy
from logicred.solving.enumerated import Enumerated, ReductCount, Reducts
from logicred.solving.enumeration import core_of_criterion
from logicred.solving.learning import complete
from logicred.solving.results import Filters
from logicred.solving.run import NARROW, Run
from logicred.solving.subject import Subject, criterion_of, kind_of, setting_of
from logicred.tables.names import Names
from logicred.tables.table import DecisionTable

Found = TypeVar("Found", bound=Enumerated)


def reducts(
    table: Subject,
    kind: Kind | None = None,
    *,
    engine: str = "auto",
    max_size: int | None = None,
    include: Names = (),
    exclude: Names = (),
    limit: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Reducts:
    """List the reducts: the sets of attributes that preserve while no proper subset does.

    There can be exponentially many.

    Parameters
    ----------
    table : DecisionTable or DiscernibilityFunction
        A table, or the clauses of one.
    kind : Kind, optional
        What to keep. By default the positive region or, without a decision, the blocks.
    engine : str, default 'auto'
        "sympy", "sat", "search", "depth", "partitions" or "subsets". All that serve the kind give
        the same sets, and "auto" chooses.
    max_size : int, optional
        Only reducts of at most so many attributes.
    include : str, int or iterable of them, optional
        Only reducts that hold all these attributes.
    exclude : str, int or iterable of them, optional
        Only reducts that hold none of these attributes.
    limit : int, optional
        Stop after any so many.
    timeout : float, optional
        The time limit in seconds. None means that there is none.
    jobs : int, optional
        How many threads to use. By default every core.
    executor : Executor, optional
        Runs the pieces of the work, as a Dask client's ``get_executor()`` does.

    Returns
    -------
    Reducts
        The reducts, by size and then in column order. After a `limit` or a `timeout` they are those
        found so far, and not `complete`.

    Raises
    ------
    LimitError
        If the list passes 512 MiB, or needs over 250,000 clauses.

    Examples
    --------
    >>> table = DecisionTable.from_arrays([[0, 0, 0], [1, 1, 0], [0, 0, 1]], [0, 1, 1])
    >>> found = reducts(table)
    >>> list(found), found.core, found.complete
    ([('a1', 'a3'), ('a2', 'a3')], ('a3',), True)
    """
    run = Run(table, kind, engine, max_size, include, exclude, limit)
    found = SetsBySize(len(table.attributes))
    try:
        with Workers(jobs, executor), run.attempt(timeout) as ending:
            for batch in (listing := run.start()).batches():
                found.add(batch)
            packed = found.ordered(hurry=False)
    except TooLongAList as error:
        estimate, advice = listing.forecast.advice(len(found))
        error.args = error.args[0] + estimate, advice
        raise
    if ending.stopped:
        packed = found.ordered(hurry=True)
    return ending.deliver(_with_core(Reducts(packed=packed, **run.findings(ending.stopped))))


def count_reducts(
    table: Subject,
    kind: Kind | None = None,
    *,
    engine: str = "auto",
    max_size: int | None = None,
    include: Names = (),
    exclude: Names = (),
    limit: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    on_batch: Callable[[Flags], object] | None = None,
) -> ReductCount:
    """Count what `reducts` would list, by size and by attribute, without keeping the list.

    Parameters
    ----------
    table : DecisionTable or DiscernibilityFunction
        A table, or the clauses of one.
    kind : Kind, optional
        What to keep. By default the positive region or, without a decision, the blocks.
    engine : str, default 'auto'
        "sympy", "sat", "search", "depth", "partitions" or "subsets". All that serve the kind give
        the same sets, and "auto" chooses.
    max_size : int, optional
        Only reducts of at most so many attributes.
    include : str, int or iterable of them, optional
        Only reducts that hold all these attributes.
    exclude : str, int or iterable of them, optional
        Only reducts that hold none of these attributes.
    limit : int, optional
        Stop after any so many.
    timeout : float, optional
        The time limit in seconds. None means that there is none.
    jobs : int, optional
        How many threads to use. By default every core.
    executor : Executor, optional
        Runs the pieces of the work, as a Dask client's ``get_executor()`` does.
    on_batch : callable, optional
        Is called with each batch of reducts as it is found, as flags with a row for each reduct and
        a column for each attribute. That is far quicker than `iter_reducts`.

    Returns
    -------
    ReductCount
        The counts, and whether they are `complete`.

    Examples
    --------
    >>> count_reducts(DecisionTable.from_arrays([[0, 0], [1, 1]], [0, 1])).by_size
    {1: 2}
    """
    run = Run(table, kind, engine, max_size, include, exclude, limit)
    total = Tally.none(width := len(table.attributes))
    with Workers(jobs, executor), run.attempt(timeout) as ending:
        if on_batch is None:
            for tally in (counting := run.start()).tallies():
                total += tally
                deadline.check(counting.forecast.status(total.total))
        else:
            for chunk in chain.from_iterable(map(bitsets.chunks, run.start().batches())):
                with deadline.uninterrupted():  # the count must be that of the sets handed over
                    on_batch(bitsets.to_flags(chunk, width))
                    total += Tally.of(chunk, width)
                deadline.check()
    return ending.deliver(_with_core(ReductCount(counted=total, **run.findings(ending.stopped))))


def iter_reducts(
    table: Subject,
    kind: Kind | None = None,
    *,
    engine: str = "auto",
    max_size: int | None = None,
    include: Names = (),
    exclude: Names = (),
    limit: int | None = None,
    timeout: float | None = None,
    jobs: int | None = 1,
    executor: Executor | None = None,
) -> Iterator[tuple[str, ...]]:
    """Stream what `reducts` would list, in search order, without keeping the list.

    Parameters
    ----------
    table : DecisionTable or DiscernibilityFunction
        A table, or the clauses of one.
    kind : Kind, optional
        What to keep. By default the positive region or, without a decision, the blocks.
    engine : str, default 'auto'
        "sympy", "sat", "search", "depth", "partitions" or "subsets". All that serve the kind give
        the same sets, and "auto" chooses.
    max_size : int, optional
        Only reducts of at most so many attributes.
    include : str, int or iterable of them, optional
        Only reducts that hold all these attributes.
    exclude : str, int or iterable of them, optional
        Only reducts that hold none of these attributes.
    limit : int, optional
        Stop after any so many.
    timeout : float, optional
        The time limit in seconds. None means that there is none.
    jobs : int or None, default 1
        How many threads to use. The order is the same on every run with the same number.
    executor : Executor, optional
        Runs the pieces of the work, as a Dask client's ``get_executor()`` does.

    Returns
    -------
    Iterator[tuple[str, ...]]
        The reducts, one at a time.

    Raises
    ------
    OutOfTime
        If the time limit passes.

    Examples
    --------
    >>> table = lr.DecisionTable.from_arrays([[0, 0], [0, 1], [1, 1]], ["no", "yes", "yes"])
    >>> next(iter_reducts(table))
    ('a2',)
    """
    run = Run(table, kind, engine, max_size, include, exclude, limit)
    end, pool = Deadline(timeout), Workers(jobs, executor)

    def chunks() -> Iterator[Packed]:
        for batch in run.start(with_core=False).batches():
            for start in range(0, len(batch), 256):
                deadline.check()
                yield batch[start : start + 256]

    def stream() -> Iterator[tuple[str, ...]]:
        pending = chunks()
        while True:
            with end, pool, advising(NARROW):  # the caller's own code must not run under these
                if (chunk := next(pending, None)) is None:
                    return
            yield from bitsets.to_names(chunk, table.attributes)

    return stream()


def core(
    table: Subject,
    kind: Kind | None = None,
    *,
    engine: str = "auto",
    timeout: float | None = None,
    jobs: int | None = None,
) -> tuple[str, ...]:
    """The core: the attributes that every reduct holds.

    No reduct is listed, since a core attribute is one without which the others do not preserve.

    Parameters
    ----------
    table : DecisionTable or DiscernibilityFunction
        A table, or the clauses of one.
    kind : Kind, optional
        What to keep. By default the positive region or, without a decision, the blocks.
    engine : str, default 'auto'
        With "sat", the solver confirms each attribute by assuming it absent.
    timeout : float, optional
        The time limit in seconds. None means that there is none.
    jobs : int, optional
        How many threads to use. By default every core.

    Returns
    -------
    tuple[str, ...]
        The attributes, in column order.

    Raises
    ------
    OutOfTime
        If the time limit passes.

    Examples
    --------
    >>> core(DecisionTable.from_arrays([[0, 0], [1, 0], [1, 1]], [0, 1, 1]))
    ('a1',)
    """
    kind = kind_of(table, kind)
    policy.require_engine(engine)
    with Deadline(timeout), Workers(jobs):
        known = KnownClauses(criterion_of(table, kind))
        if engine == sat.ENGINE.name:
            found = sat.core_by_assumptions(complete(known).sets)
        else:
            found = core_of_criterion(known)
    return bitsets.names_of(found, table.attributes)


def discernibility_function(
    table: DecisionTable,
    kind: Kind | None = None,
    *,
    method: policy.Method = "auto",
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DiscernibilityFunction:
    """The table's absorbed CNF, whose minimal hitting sets are the reducts.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    kind : Kind, optional
        What to keep. By default the positive region or, without a decision, the blocks.
    method : str, default 'auto'
        "scan" compares all pairs of rows, "lazy" tests candidate reducts against the rows, and
        "auto" chooses. The clauses are the same.
    timeout : float, optional
        The time limit in seconds. None means that there is none.
    jobs : int, optional
        How many threads to use. By default every core.
    executor : Executor, optional
        Runs the pieces of the work, as a Dask client's ``get_executor()`` does.

    Returns
    -------
    DiscernibilityFunction
        The function.

    Raises
    ------
    OutOfTime
        If the time limit passes.
    LimitError
        Past 250,000 clauses.

    Examples
    --------
    >>> print(discernibility_function(DecisionTable.from_arrays([[0, 0], [1, 1]], [0, 1])))
    (a1 ∨ a2)
    """
    kind = kind_for(table, kind)
    with Deadline(timeout), Workers(jobs, executor):
        criterion = kind.criterion(table)
        clauses = complete(KnownClauses(criterion), method)
    witnesses = clauses.pairs if criterion.pairs else None
    return DiscernibilityFunction(
        table.attributes, clauses.sets, witnesses, **setting_of(table, kind)
    )


def _with_core(found: Found) -> Found:
    """Without clauses, the core is what all reducts share, if the sets found can tell."""
    if found.core is None and not found.stopped and found.filters == Filters():
        return replace(
            found,
            core=tuple(name for name, count in found.by_attribute.items() if count == found.total),
        )
    return found
