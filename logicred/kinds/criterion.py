"""A criterion says which sets of attributes preserve. The reducts are the minimal ones.

It must test a set, with evidence for a failure. From that alone, a monotone criterion also gives
clauses, the needed attributes of a set, and a guide for greedy choices; a subclass that knows a
quicker way says so by overriding. Beyond that it may *offer* more, and callers ask for the offer,
never for the class.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from logicred.errors import InputError
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers, Packed
from logicred.sets.clauses import Clauses, private_clauses
from logicred.sets.thresholds import LossLimit, Thresholds

if TYPE_CHECKING:
    from logicred.kinds.pairs import RequiredPairs

Pair: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Evidence:
    """Why a set fails: a `pair` of objects that it leaves together, or an unmet `clause`."""

    pair: Pair | None = None
    clause: int = 0


class Criterion(ABC):
    """What a kind makes of a table. Sets of attributes are integers: bit j is attribute j.

    Attributes
    ----------
    width : int
        The number of attributes.
    """

    width: int
    monotone = True

    @property
    def pairs(self) -> "RequiredPairs | None":
        """The offer of a clause for each pair of objects."""
        return None

    @property
    def clauses(self) -> Packed | None:
        """The offer of all clauses at once."""
        return None

    @property
    def thresholds(self) -> Thresholds | None:
        """The offer of a sum for each pair of objects, which can be searched without clauses."""
        return None

    @property
    def loss_limit(self) -> LossLimit | None:
        """The offer of a limit on the loss of a partition, which can be searched likewise."""
        return None

    @abstractmethod
    def failure(self, attributes: int) -> Evidence | None:
        """Why these attributes do not preserve, or None if they do.

        Parameters
        ----------
        attributes : int
            The set.

        Returns
        -------
        Evidence or None
            The evidence, or None.
        """

    def preserves(self, attributes: int) -> bool:
        """Whether these attributes keep what all of them do.

        Parameters
        ----------
        attributes : int
            The set.

        Returns
        -------
        bool
            The answer.
        """
        return self.failure(attributes) is None

    def missed(self, attributes: int) -> Clauses:
        """Some clauses that these attributes do not meet; none exactly if they preserve.

        By default the set grows for as long as it fails, and what stays outside is a clause.

        Parameters
        ----------
        attributes : int
            The set.

        Returns
        -------
        Clauses
            The clauses.
        """
        if self.preserves(attributes):
            return Clauses.none(self.width)
        clause = 0
        for at in range(self.width):
            deadline.check()
            if not attributes >> at & 1 and self.preserves(attributes | 1 << at):
                clause |= 1 << at
            else:
                attributes |= 1 << at
        return Clauses.of(bitsets.pack([clause], self.width))

    def needed(self, attributes: int) -> dict[int, Evidence]:
        """The members of a preserving set without which it fails, in order, with the reasons.

        Parameters
        ----------
        attributes : int
            The set.

        Returns
        -------
        dict[int, Evidence]
            The evidence for each needed attribute.
        """
        failures = {}
        for at in bitsets.members(attributes):
            deadline.check("testing each attribute")
            if failure := self.failure(attributes ^ 1 << at):
                failures[at] = failure
        return failures

    def gains(self, attributes: int) -> Integers:
        """How far each attribute would bring this set towards preserving: all 0 once it does.

        Parameters
        ----------
        attributes : int
            The set.

        Returns
        -------
        ndarray of int
            A score for each attribute.
        """
        return bitsets.frequencies(self.missed(attributes).sets, self.width)

    def pruned(self, attributes: int, order: Iterable[int]) -> int:
        """A reduct inside a preserving set, by dropping in this order whatever can be dropped.

        Parameters
        ----------
        attributes : int
            The set.
        order : Iterable[int]
            Its members that may be dropped.

        Returns
        -------
        int
            The reduct.
        """
        for at in order:
            deadline.check()
            if self.preserves(attributes ^ 1 << at):
                attributes ^= 1 << at
        return attributes

    def require_monotone(self) -> None:
        """Refuse a criterion that has no clauses."""
        if not self.monotone:
            raise InputError(
                "This kind is not monotone: a superset of a preserving set may fail. So it has no "
                "discernibility matrix and no clauses. List, minimize or verify its reducts with "
                "the default engine, or use a kind such as variable-precision."
            )


@dataclass(frozen=True, eq=False)
class HittingSets(Criterion):
    """The sets that meet every clause of a CNF."""

    width: int
    family: Packed

    @property
    def clauses(self) -> Packed:
        return self.family

    def failure(self, attributes: int) -> Evidence | None:
        first = bitsets.unpack(self.missed(attributes).sets[:1])
        return Evidence(clause=first[0]) if first else None

    def missed(self, attributes: int) -> Clauses:
        return Clauses.of(bitsets.unmet(self.family, attributes))

    def needed(self, attributes: int) -> dict[int, Evidence]:
        private = private_clauses(self.family, attributes)
        clauses = bitsets.unpack(self.family[list(private.values())])
        return {at: Evidence(clause=clause) for at, clause in zip(private, clauses, strict=True)}


@dataclass(frozen=True, eq=False)
class Predicate(Criterion):
    """The sets for which any test `holds`."""

    width: int
    holds: Callable[[int], bool]
    monotone: bool = False

    def failure(self, attributes: int) -> Evidence | None:
        return None if self.holds(attributes) else Evidence()
