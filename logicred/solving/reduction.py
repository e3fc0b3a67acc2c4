"""The front door: all reducts, their number, the core and the discernibility function."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import reduce
from operator import and_
from typing import Any

from logicred.discernibility.cnf import DiscernibilityFunction
from logicred.discernibility.source import Method
from logicred.engines import sat, subsets
from logicred.engines.problem import Problem, Query, Tally
from logicred.errors import InputError, advising, require_count
from logicred.kinds.kind import BetaDependency, Kind
from logicred.runtime import deadline
from logicred.runtime.deadline import Deadline, Stop, attempt
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.sets.ordering import Shelves
from logicred.solving.enumeration import Enumeration, all_clauses, require_engine
from logicred.solving.question import Question, Subject
from logicred.solving.results import ReductCount, Reducts
from logicred.tables.approximations import dependency_of
from logicred.tables.partition import partition_of, profiles_of
from logicred.tables.table import DecisionTable, Names, require_table

_ATTRIBUTES_SEARCHED_IN_FULL = 6
_NARROW = "Ask for some reducts with `limit` or a small `max_size`, or for a minimum reduct."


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
    """List the reducts of a table or a discernibility function. There can be exponentially many.

    `max_size`, `include` and `exclude` keep only some of them. `limit` gives any that many, and
    `timeout` those found in so many seconds; the result then says that it is not `complete`.

    >>> table = DecisionTable.from_arrays([[0, 0, 0], [1, 1, 0], [0, 0, 1]], [0, 1, 1])
    >>> found = reducts(table)
    >>> list(found), found.core, found.complete
    ([('a1', 'a3'), ('a2', 'a3')], ('a3',), True)
    """
    question = Question.of(table, kind, max_size, include, exclude)
    with Workers(jobs, executor), advising(_NARROW):
        return Listing(question, engine, limit).collect(timeout)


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
) -> ReductCount:
    """Count what `reducts` would list, by size and by attribute, without keeping the list.

    >>> count_reducts(DecisionTable.from_arrays([[0, 0], [1, 1]], [0, 1])).by_size
    {1: 2}
    """
    question = Question.of(table, kind, max_size, include, exclude)
    with Workers(jobs, executor), advising(_NARROW):
        return Listing(question, engine, limit).count(timeout)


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
    """Stream what `reducts` would list, in search order. A time-out raises `OutOfTime`.

    With more than one job the order changes from run to run.
    """
    question = Question.of(table, kind, max_size, include, exclude)
    listing, end, pool = (
        Listing(question, engine, limit),
        Deadline(timeout),
        Workers(jobs, executor),
    )

    def chunks() -> Iterator[Packed]:
        for batch in listing.batches():
            for start in range(0, len(batch), 256):
                deadline.check()
                yield batch[start : start + 256]

    def stream() -> Iterator[tuple[str, ...]]:
        pending = chunks()
        while True:
            with end, pool, advising(_NARROW):  # the caller's own code must not run under these
                if (chunk := next(pending, None)) is None:
                    return
            yield from bitsets.to_names(chunk, question.attributes)

    return stream()


def core(
    table: Subject, kind: Kind | None = None, *, engine: str = "auto", timeout: float | None = None
) -> tuple[str, ...]:
    """The attributes that every reduct holds. A time-out raises `OutOfTime`.

    No reduct is listed: a core attribute is one that alone tells some pair apart. With
    ``engine="sat"`` the solver confirms each one by assuming it absent.

    >>> core(DecisionTable.from_arrays([[0, 0], [1, 0], [1, 1]], [0, 1, 1]))
    ('a1',)
    """
    question = Question.of(table, kind)
    require_engine(engine)
    with Deadline(timeout):
        if isinstance(question.kind, BetaDependency):
            everything = (1 << len(question.attributes)) - 1
            found = reduce(and_, _subset_search(question, None, None), everything)
        elif engine == "sat":
            source = question.source()
            problem = Problem.of(all_clauses(source).sets, source.width, Query())
            found = sat.core_by_assumptions(problem)
        else:
            found = question.source().core()
    return question.names(found)


def discernibility_function(
    table: DecisionTable,
    kind: Kind | None = None,
    *,
    method: Method = "auto",
    timeout: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> DiscernibilityFunction:
    """The table's absorbed CNF. A time-out raises `OutOfTime`.

    `method` is "scan", which compares all pairs of rows, "lazy", which tests candidate reducts
    against the rows, or "auto". The clauses are the same.

    >>> print(discernibility_function(DecisionTable.from_arrays([[0, 0], [1, 1]], [0, 1])))
    (a1 ∨ a2)
    """
    require_table(table)
    question = Question.of(table, kind)
    with Deadline(timeout), Workers(jobs, executor):
        clauses = all_clauses(question.source(method))
    return DiscernibilityFunction(
        table.attributes,
        clauses.sets,
        clauses.pairs,
        question.kind,
        table.missing,
        question.notes(),
    )


class Listing:
    """One run from a question to its reducts, and what is known when it ends or is stopped.

    With a predicate, the reducts are the minimal sets that satisfy it.
    """

    def __init__(
        self,
        question: Question,
        engine: str,
        limit: int | None,
        predicate: Callable[[int], bool] | None = None,
    ) -> None:
        require_engine(engine)
        require_count("limit", limit)
        self._by_subsets = predicate is not None or isinstance(question.kind, BetaDependency)
        if self._by_subsets and engine != "auto":
            raise InputError(
                f"The kind {question.kind} is not monotone, so it has no clauses for the engine "
                f"{engine!r}. Leave `engine` out, and subsets are searched."
            )
        self.question, self.limit = question, limit
        self._engine = "subsets" if self._by_subsets else engine
        self._predicate = predicate
        self._enumeration: Enumeration | None = None
        self._core: int | None = None
        self._complete = False

    def collect(self, timeout: float | None) -> Reducts:
        shelves = Shelves(len(self.question.attributes))
        with attempt(timeout) as ending:
            for batch in self.batches():
                shelves.add(batch)
            packed = shelves.ordered(hurry=False)
        if ending.stopped:
            packed = shelves.ordered(hurry=True)
        return ending.deliver(Reducts(packed=packed, **self.findings(ending.stopped)))

    def count(self, timeout: float | None) -> ReductCount:
        width = len(self.question.attributes)
        total = Tally.of(bitsets.no_sets(width), width)
        with attempt(timeout) as ending:
            if self._by_subsets:
                tallies: Iterator[Tally] = (Tally.of(each, width) for each in self.batches())
            else:
                tallies = self._start().tallies()
            for tally in tallies:
                total += tally
        return ending.deliver(ReductCount(counted=total, **self.findings(ending.stopped)))

    def batches(self) -> Iterator[Packed]:
        return self._subset_batches() if self._by_subsets else self._start().batches()

    def findings(self, stopped: Stop | None) -> dict[str, Any]:
        """The fields of an `Enumerated` result, as they stand."""
        engine, complete, core = self._engine, self._complete, self._core
        if enumeration := self._enumeration:
            engine, complete = enumeration.engine, enumeration.complete
            if enumeration.source.exact:
                core = enumeration.source.core()
        return {
            "attributes": self.question.attributes,
            "core": None if core is None else self.question.names(core),
            "filters": self.question.filters,
            "engine": engine,
            "kind": self.question.kind,
            "missing": self.question.missing,
            "notes": self.question.notes(),
            "stopped": stopped or (None if complete else "limit"),
        }

    def _start(self) -> Enumeration:
        source = self.question.source()
        enumeration = Enumeration(source, self.question.query, self._engine, self.limit)
        self._enumeration = enumeration
        if enumeration.narrow and source.worth_testing(narrow=True):
            self._core = source.core()  # the clauses may never be all known
        return enumeration

    def _subset_batches(self) -> Iterator[Packed]:
        """The core is the intersection of all reducts. Only a tiny search runs on to find it."""
        query, width = self.question.query, len(self.question.attributes)
        tiny = width <= _ATTRIBUTES_SEARCHED_IN_FULL
        largest = None if tiny or (query.max_size or 0) >= width else query.max_size
        shared, count = (1 << width) - 1, 0
        for found in _subset_search(self.question, self._predicate, largest):
            shared &= found
            self._core = None if shared else 0
            if query.admits(found):
                count += 1
                if self.limit is None or count <= self.limit:
                    yield bitsets.pack([found], width)
                if self.limit is not None and count >= self.limit and not tiny:
                    return
        self._complete = self.limit is None or count <= self.limit
        self._core = shared if largest is None or not shared else None


def dependency_test(table: DecisionTable, kind: BetaDependency) -> Callable[[int], bool]:
    """The test whether a set of attributes has the β-dependency degree of them all."""

    def degree(part: DecisionTable) -> object:
        return dependency_of(profiles_of(part, partition_of(part)), kind.beta)

    wanted = degree(table)
    return lambda attributes: degree(table.select(bitsets.members(attributes))) == wanted


def _subset_search(
    question: Question,
    predicate: Callable[[int], bool] | None,
    max_size: int | None,
) -> Iterator[int]:
    if predicate is None:
        assert isinstance(question.subject, DecisionTable)
        assert isinstance(question.kind, BetaDependency)
        predicate = dependency_test(question.subject, question.kind)
    everything = (1 << len(question.attributes)) - 1
    return subsets.minimal_subsets(predicate, everything, max_size)
