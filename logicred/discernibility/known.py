"""The clauses of a criterion that are known so far, each with the pair of objects behind it."""

from collections.abc import Sequence

from logicred.kinds.criterion import Criterion, HittingSets
from logicred.kinds.pairs import RequiredPairs
from logicred.runtime import deadline
from logicred.sets.clauses import Clauses

_GROWTH_BEFORE_ABSORBING = 1.25


class KnownClauses:
    """True `clauses`, of which some may absorb others. If it `is_complete`, there are no more."""

    def __init__(self, criterion: Criterion, clauses: Clauses | None = None) -> None:
        self.criterion = criterion
        self.clauses = Clauses.none(criterion.width) if clauses is None else clauses
        self.is_complete = isinstance(criterion, RequiredPairs) and not criterion.count
        self.are_too_many = False
        """Whether an attempt to hold all clauses has passed the limit."""
        self._absorbed = len(self.clauses)
        if isinstance(criterion, HittingSets):
            self.set_complete(criterion.clauses)

    def add(self, found: Sequence[Clauses]) -> None:
        if any(found):
            self.clauses = Clauses.joined([self.clauses, Clauses.joined(found).absorb()])
            if len(self.clauses) > _GROWTH_BEFORE_ABSORBING * self._absorbed:
                self.absorb()

    def absorb(self) -> Clauses:
        if len(self.clauses) > self._absorbed:
            self.clauses = self.clauses.absorb()
            self._absorbed = len(self.clauses)
        return self.clauses

    def set_complete(self, clauses: Clauses) -> None:
        """Take these absorbed clauses as all that there are."""
        self.clauses, self._absorbed, self.is_complete = clauses, len(clauses), True

    def set_too_many(self, kept: Clauses) -> None:
        """Give up holding all clauses, and go back to these."""
        self.clauses, self._absorbed, self.are_too_many = kept, 0, True

    def missed(self, candidate: int) -> Clauses:
        """Some clauses that a set does not meet, learned now if need be; none if it passes."""
        missed = self.clauses.unmet(candidate)
        if len(missed) or self.is_complete:
            return missed
        deadline.check()
        self.add([self.criterion.missed(candidate)])
        return self.clauses.unmet(candidate)

    def passes(self, candidate: int) -> bool:
        """Whether a set passes. A failure teaches clauses."""
        return not len(self.missed(candidate))
