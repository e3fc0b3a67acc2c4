"""The choice of engine, and the loop between an engine and clauses that are fetched lazily.

A minimal hitting set of *some* clauses is a reduct as soon as it preserves, since each proper
subset misses a true clause. So the loop lists the minimal hitting sets of the known clauses and
tests them against the table. A failure teaches clauses and starts a new round. A round without a
failure has listed everything.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from logicred.discernibility.cnf import Clauses
from logicred.discernibility.source import ClauseSource
from logicred.engines import ENGINES, search
from logicred.engines.problem import Problem, Query, Tally
from logicred.errors import unknown
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed

# What PySAT may spend under "auto": less than loading Numba would.
_SAT_MODELS = 4000
_SAT_CLAUSES = 3000
_SAT_SECONDS = 0.3

_FIRST_QUOTA = 16
_LARGEST_QUOTA = 1 << 14
_VISITS_PER_CANDIDATE = 20


def require_engine(name: str) -> None:
    if name != "auto" and name not in ENGINES:
        raise unknown("engine", name, ["auto", *ENGINES])


class Enumeration:
    """One pass over the reducts that a query asks for.

    `engine` names the engine at work. `complete` turns true when nothing is left to find.
    """

    def __init__(self, source: ClauseSource, query: Query, engine: str, limit: int | None) -> None:
        self.source, self.query, self.limit = source, query, limit
        self.engine = engine
        self.complete = False
        self.count = 0

    @property
    def narrow(self) -> bool:
        """Whether only some reducts are wanted, so that only some clauses will be learned."""
        return self.limit is not None or replace(self.query, include=0) != Query()

    def batches(self) -> Iterator[Packed]:
        """The reducts, up to the limit. One more is sought, to know whether the list is whole."""
        for batch in self._all_batches():
            wanted = batch if self.limit is None else batch[: self.limit - self.count]
            self.count += len(wanted)
            if len(wanted):
                yield wanted
            if len(wanted) < len(batch):
                return
            deadline.check(f"{self.count:,} found")
        self.complete = True

    def tallies(self) -> Iterator[Tally]:
        """The same reducts, counted."""
        if self.limit is None and not self._worth_testing():
            self._fetch_all()
            if self._choose_engine() is None and self.engine == "search":
                for tally in search.tallies(self._problem()):
                    self.count += tally.total
                    yield tally
                    deadline.check(f"{self.count:,} found")
                self.complete = True
                return
        for batch in self.batches():
            yield Tally.of(batch, self.source.width)

    def _all_batches(self) -> Iterator[Packed]:
        confirmed = bitsets.no_sets(self.source.width)
        if self._worth_testing():
            left_off = yield from self.rounds()
            if left_off is None:
                return
            confirmed = left_off
        self._fetch_all()
        found = self._choose_engine()
        for batch in ENGINES[self.engine](self._problem()) if found is None else found:
            yield batch[~bitsets.contains(confirmed, batch)] if len(confirmed) else batch

    def _worth_testing(self) -> bool:
        # An included attribute needs a clause of its own, which may be any clause of the CNF.
        possible = not self.query.include and self.engine != "sympy"
        return possible and self.source.worth_testing(narrow=self.narrow)

    def _fetch_all(self) -> None:
        if self.query.include or self.engine == "sympy":
            all_clauses(self.source)
        self.source.scan()

    def rounds(self) -> Generator[Packed, None, Packed | None]:
        """Yield reducts as they are confirmed. If the scan takes over, return those so far."""
        source = self.source
        if self.engine == "auto":
            self.engine = "search" if search.takes(source.width) else "sat"
        confirmed = bitsets.no_sets(source.width)
        quota = _FIRST_QUOTA
        if self.narrow:
            source.expect_narrow()
        while True:
            tested = failed = 0
            for batch in ENGINES[self.engine](self._problem()):
                source.allowance -= _VISITS_PER_CANDIDATE * len(batch)
                batch = batch[~bitsets.contains(confirmed, batch)]
                if len(batch):
                    passed = source.test(batch)
                    confirmed = np.concatenate([confirmed, batch[passed]])
                    tested, failed = tested + len(batch), failed + int((~passed).sum())
                    yield batch[passed]
                if source.allowance <= 0:
                    (source.try_scan if self.narrow else source.scan)()
                    if source.exact:
                        return confirmed
                if failed and (tested >= quota or not len(batch)):
                    break
            if not failed:
                if not self.narrow:
                    source.declare_exact()
                return None
            quota = min(2 * quota, _LARGEST_QUOTA if self.limit is None else _FIRST_QUOTA)

    def _choose_engine(self) -> list[Packed] | None:
        """Settle "auto". Size cannot be foreseen, so PySAT tries first; its answer is returned."""
        if self.engine != "auto":
            return None
        problem = self._problem()
        self.engine = "sat"
        if not search.takes(problem.width):
            return None
        if not search.is_warm(problem.width) and len(problem.clauses) <= _SAT_CLAUSES:
            found: list[Packed] = []
            count = 0
            with deadline.at_most(_SAT_SECONDS):
                for batch in chain(ENGINES["sat"](problem), [None]):
                    if batch is None or (self.limit is not None and count > self.limit):
                        return found
                    found.append(batch)
                    count += len(batch)
                    if count > _SAT_MODELS:
                        break
        self.engine = "search"
        return None

    def _problem(self) -> Problem:
        return Problem.of(self.source.known.sets, self.source.width, self.query)


def learn(source: ClauseSource, query: Query) -> None:
    """Fetch clauses until every minimal hitting set that the query asks for is a reduct."""
    if source.worth_testing(narrow=query != Query()):
        for _ in Enumeration(source, query, "auto", None).rounds():
            deadline.check(f"{len(source.known):,} clauses known")
        source.tidy()
    else:
        source.scan()


def all_clauses(source: ClauseSource) -> Clauses:
    """The whole absorbed CNF, by whichever method suits the table."""
    learn(source, Query())
    return source.known
