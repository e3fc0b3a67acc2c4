"""The clauses of one problem, fetched as they are needed."""

import math
from typing import Literal, TypeAlias

import numpy as np

from logicred.discernibility import partitions, refinement
from logicred.discernibility.cnf import Clauses, DiscernibilityFunction, TooManyClauses, core_of
from logicred.discernibility.scan import SMALL, scan
from logicred.discernibility.separation import Separation
from logicred.errors import unknown
from logicred.runtime import deadline, workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Integers, Packed
from logicred.tables.planes import differences

Method: TypeAlias = Literal["auto", "scan", "lazy"]

METHODS = ("auto", "scan", "lazy")

# Measured by the benchmark "choice": the scan compares about this many pairs while refinement
# visits one row, and below the second figure it is done before refinement has warmed up.
_PAIRS_PER_VISIT = 4
_PAIRS_WORTH_AVOIDING = 12_000_000
_PAIRS_PER_FAILURE = 256
_LEAST_NARROW_ALLOWANCE = 30_000_000


class ClauseSource:
    """Clauses that are `known` to hold, and ways to learn more. If `exact`, there are no more.

    Testing candidates has an `allowance` of work, which is what the scan would cost. So choosing
    it wrongly costs at most about twice the time of the scan.
    """

    def __init__(
        self,
        width: int,
        separation: Separation | None,
        known: Clauses | None = None,
        method: Method = "auto",
    ) -> None:
        if method not in METHODS:
            raise unknown("method", method, METHODS)
        self.width = width
        self.known = Clauses.none(width) if known is None else known
        self.method = method
        self.allowance = math.inf
        self._pending = separation if separation and separation.pair_count else None
        self._absorbed = len(self.known)
        self._layout: refinement.Layout | None = None
        if self._pending and method == "auto":
            self.allowance = self._pending.pair_count / _PAIRS_PER_VISIT

    @classmethod
    def of(cls, separation: Separation, method: Method = "auto") -> "ClauseSource":
        return cls(separation.width, separation, method=method)

    @classmethod
    def of_function(cls, function: DiscernibilityFunction) -> "ClauseSource":
        clauses = Clauses(function.packed, np.zeros((len(function), 2), np.int64))
        return cls(len(function.attributes), None, clauses)

    @property
    def exact(self) -> bool:
        return self._pending is None

    def tidy(self) -> None:
        """Absorb the known clauses. Between calls, some may contain others."""
        if len(self.known) > self._absorbed:
            self.known = self.known.absorb([])
            self._absorbed = len(self.known)

    def declare_exact(self) -> None:
        """Every minimal hitting set of the known clauses preserves, so they are the whole CNF."""
        self.tidy()
        self._pending = self._layout = None

    def worth_testing(self, *, narrow: bool) -> bool:
        """Whether to test candidates before scanning. A narrow job needs only some clauses."""
        pending = self._pending
        if pending is None or pending.table.blocks_overlap or self.method == "scan":
            return False
        least = SMALL if narrow else _PAIRS_WORTH_AVOIDING
        return self.method == "lazy" or pending.pair_count * pending.words > least

    def expect_narrow(self) -> None:
        """Be more patient before scanning, since a narrow job has no use for most clauses."""
        self.allowance = max(self.allowance, _LEAST_NARROW_ALLOWANCE)

    def scan(self) -> None:
        """Learn every clause."""
        if self._pending:
            self.known = scan(self._pending, self.known)
            self._absorbed = len(self.known)
            self.declare_exact()

    def try_scan(self) -> None:
        """Learn every clause or, if there are too many, go on testing without an allowance."""
        try:
            self.scan()
        except TooManyClauses:
            self.allowance = math.inf

    def test(self, candidates: Packed) -> Flags:
        """Which candidates were shown to preserve. The others teach clauses."""
        pending = self._pending
        if pending is None or pending.words > workers.MAX_COMPILED_WORDS:
            return np.array([not len(self.missed(one)) for one in bitsets.unpack(candidates)])
        self._layout = self._layout or refinement.Layout.of(pending)
        outcome = refinement.validate(self._layout, candidates, self.allowance)
        self.allowance -= outcome.visits
        self._learn(outcome.learned)
        return outcome.passed

    def missed(self, candidate: int) -> Packed:
        """Some clauses that one candidate does not meet; none exactly if it preserves."""
        missed = self.known.sets[~bitsets.meets(self.known.sets, candidate)]
        if len(missed) or self._pending is None:
            return missed
        deadline.check()
        pairs = partitions.conflicts_under(self._pending, candidate).pairs(_PAIRS_PER_FAILURE)
        self._learn([Clauses(differences(self._pending.table, pairs), pairs)])
        return self.known.sets[~bitsets.meets(self.known.sets, candidate)]

    def frequencies(self, candidate: int) -> Integers:
        """How often each attribute occurs in the matrix entries that a candidate does not meet."""
        assert self._pending is not None
        return partitions.unmet_frequencies(self._pending, candidate)

    def core(self) -> int:
        if self._pending and self._pending.table.blocks_overlap:
            self.try_scan()
        if self._pending is None:
            return core_of(self.known.sets)
        everything = (1 << self.width) - 1
        return bitsets.set_of(partitions.private_pairs(self._pending, everything))

    def _learn(self, found: list[Clauses]) -> None:
        if any(found):
            self.known = Clauses.joined([self.known, Clauses.none(self.width).absorb(found)])
            if len(self.known) > 1.25 * self._absorbed:
                self.tidy()
