"""What the calls that list, count and stream reducts share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from logicred.discernibility.known import KnownClauses
from logicred.errors import advising, require_count
from logicred.kinds.kind import Kind
from logicred.runtime.deadline import Ending, Stop, attempt
from logicred.sets import bitsets
from logicred.sets.clauses import core_of
from logicred.solving import policy
from logicred.solving.enumeration import Enumeration, core_of_criterion
from logicred.solving.results import Filters
from logicred.solving.subject import Subject, criterion_of, kind_of, setting_of
from logicred.tables.names import Names

NARROW = "Ask for some reducts with `limit` or a small `max_size`, or for a minimum reduct."


class Run:
    """The arguments of a call that lists reducts, checked, and what is known when it ends."""

    def __init__(
        self, subject: Subject, kind: Kind | None, engine: str, max_size: int | None,
        include: Names, exclude: Names, limit: int | None,
    ) -> None:  # fmt: skip
        self._kind = kind_of(subject, kind)
        self._filters = Filters.of(subject.attributes, max_size, include, exclude)
        policy.require_engine(engine)
        require_count("limit", limit)
        self._subject, self._engine, self._limit = subject, engine, limit
        self._enumeration: Enumeration | None = None
        self._core: int | None = None

    @contextmanager
    def attempt(self, timeout: float | None) -> Iterator[Ending]:
        with attempt(timeout) as ending, advising(NARROW):
            yield ending
            if (
                self._core is None
                and self._enumeration
                and self._enumeration.known.criterion.monotone
            ):
                self._core = core_of_criterion(self._enumeration.known)

    def start(self, *, with_core: bool = True) -> Enumeration:
        known = KnownClauses(criterion_of(self._subject, self._kind))
        problem = self._filters.problem(self._subject.attributes)
        self._enumeration = Enumeration(known, problem, self._engine, self._limit)
        tiny = not known.criterion.monotone and problem.width <= policy.SMALL_SEARCH_WIDTH
        if with_core and (tiny or self._enumeration.learns_only_some):
            self._core = core_of_criterion(known)  # first, so that a time-out does not lose it
        return self._enumeration

    def findings(self, stopped: Stop | None) -> dict[str, Any]:
        """The fields of an `Enumerated` result, as they stand."""
        done, names, found = self._enumeration, self._subject.attributes, self._core
        if done and done.known.whole:
            found = core_of(done.known.clauses.sets)
        return setting_of(self._subject, self._kind) | {
            "attributes": names,
            "core": None if found is None else bitsets.names_of(found, names),
            "filters": self._filters,
            "engine": done.engine if done else self._engine,
            "stopped": stopped or (None if done and done.complete else "limit"),
        }
