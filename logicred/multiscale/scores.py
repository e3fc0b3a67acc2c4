"""The paper's three significances: how far a combination is from being acceptable.

All three count what is left of the pairs in conflict. Those are held as the packed matrix
M_K ∧ ∼M_d or, where n² bits are too many, as a partition. Both give the same scores.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, Protocol, Self, TypeAlias

import numpy as np

from logicred.discernibility.partitions import Conflicts
from logicred.errors import unknown
from logicred.kinds.kind import FREE
from logicred.multiscale.criteria import Criterion, consistency, criterion_for
from logicred.multiscale.matrices import BooleanMatrix
from logicred.multiscale.table import MultiScaleTable
from logicred.sets.bitsets import Integers
from logicred.tables.column import Column

Method: TypeAlias = Literal["auto", "matrices", "partitions"]

METHODS = ("auto", "matrices", "partitions")
_KEPT_MATRICES = 64
_MATRIX_OBJECTS = 1000  # past this, partitions are quicker


class Score(Protocol):
    """The conflicts under some columns. More columns can only lower the value."""

    def split_by(self, columns: Iterable[Column]) -> Self: ...

    def value(self) -> int: ...


@dataclass(frozen=True, eq=False)
class _ByMatrix:
    conflicts: BooleanMatrix
    relation: Callable[[Column], BooleanMatrix]
    classes: Integers | None

    def split_by(self, columns: Iterable[Column]) -> Self:
        conflicts = self.conflicts
        for column in columns:
            conflicts &= self.relation(column)
        return replace(self, conflicts=conflicts)

    def value(self) -> int:
        if self.classes is None:
            return self.conflicts.count()
        return len(np.unique(self.classes[self.conflicts.flags()[0]]))


@dataclass(frozen=True, eq=False)
class _ByPartition:
    conflicts: Conflicts

    def split_by(self, columns: Iterable[Column]) -> Self:
        return replace(self, conflicts=self.conflicts.split_by(columns))

    def value(self) -> int:
        return 2 * self.conflicts.count()


@dataclass(frozen=True, eq=False)
class _ByBlock:
    at: int
    rivals: Integers
    classes: Integers | None

    def split_by(self, columns: Iterable[Column]) -> Self:
        rivals = self.rivals
        for column in columns:
            rivals = rivals[column.codes[rivals] == column.codes[self.at]]
        return replace(self, rivals=rivals)

    def value(self) -> int:
        return len(self.rivals if self.classes is None else np.unique(self.classes[self.rivals]))


def blind_score(
    scaled: MultiScaleTable, criterion: Criterion, method: Method, *, by_class: bool = False
) -> Score:
    """The conflicts before any column is looked at.

    They count as ordered pairs or, at an object, as other objects or `by_class` as their classes.
    """
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    labels, at = criterion.groups.labels, criterion.at
    matrices = method == "matrices" or (method == "auto" and len(scaled) <= _MATRIX_OBJECTS)
    if at is None:
        if matrices:
            return _ByMatrix(~BooleanMatrix.of_equality(labels), _relations(slice(None)), None)
        return _ByPartition(Conflicts.among(np.arange(len(labels)), labels))
    rivals = (labels != labels[at]) & (labels != FREE)
    classes = scaled.finest.require_decision().codes if by_class else None
    if matrices:
        return _ByMatrix(BooleanMatrix.of(rivals), _relations(np.array([at])), classes)
    return _ByBlock(at, np.flatnonzero(rivals), classes)


def _relations(rows: Integers | slice) -> Callable[[Column], BooleanMatrix]:
    """A search asks for each attribute's next level again and again, so recent ones are kept."""
    return lru_cache(_KEPT_MATRICES)(lambda column: BooleanMatrix.of_equality(column.codes, rows))


def significance(scaled: MultiScaleTable, levels: Iterable[int], *, method: Method = "auto") -> int:
    """sig(K): the ordered pairs of different classes that the combination leaves together."""
    blind = blind_score(scaled, consistency(scaled, None), method)
    return blind.split_by(scaled.at(levels).columns).value()


def local_significance(
    scaled: MultiScaleTable, levels: Iterable[int], at: int, *, method: Method = "auto"
) -> int:
    """sig(x, K): the objects of other classes in an object's block."""
    blind = blind_score(scaled, consistency(scaled, at), method)
    return blind.split_by(scaled.at(levels).columns).value()


def generalized_significance(
    scaled: MultiScaleTable, levels: Iterable[int], at: int, *, method: Method = "auto"
) -> int:
    """SIG(x, K): the classes in an object's block that it does not have at the finest levels."""
    blind = blind_score(scaled, criterion_for(scaled, None, at), method, by_class=True)
    return blind.split_by(scaled.at(levels).columns).value()
