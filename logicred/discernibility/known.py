"""The clauses of a criterion that are known so far."""

from collections.abc import Sequence

from logicred.kinds.criterion import Criterion
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.sets.clauses import Clauses

_SLACK = 1.25


class KnownClauses:
    """True `clauses`, some of which may absorb others. If they are `whole`, there are no more.

    If the criterion `overflows`, all its clauses were found to be too many to hold.
    """

    def __init__(self, criterion: Criterion, clauses: Clauses | None = None) -> None:
        offered, pairs = criterion.clauses, criterion.pairs
        if clauses is None:
            clauses = Clauses.none(criterion.width) if offered is None else Clauses.of(offered)
        self.criterion, self.clauses, self._absorbed = criterion, clauses, len(clauses)
        self.whole = offered is not None or (pairs is not None and not pairs.count)
        self.overflows = False

    def add(self, found: Sequence[Clauses]) -> None:
        if any(found):
            self.clauses = Clauses.joined([self.clauses, Clauses.joined(found).absorb()])
            if len(self.clauses) > _SLACK * self._absorbed:
                self.absorb()

    def absorb(self) -> Clauses:
        if len(self.clauses) > self._absorbed:
            self.clauses = self.clauses.absorb()
            self._absorbed = len(self.clauses)
        return self.clauses

    def complete(self, clauses: Clauses) -> None:
        """Take these absorbed clauses as all that there are."""
        self.clauses, self._absorbed, self.whole = clauses, len(clauses), True

    def missed(self, candidate: int) -> Packed:
        """Some clauses that a set does not meet, learned now if need be; none if it preserves."""
        missed = bitsets.unmet(self.clauses.sets, candidate)
        if len(missed) or self.whole:
            return missed
        deadline.check()
        self.add([self.criterion.missed(candidate)])
        return bitsets.unmet(self.clauses.sets, candidate)
