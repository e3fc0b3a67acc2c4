"""The paper's three significances: how far a combination is from being acceptable.

All three count the conflicts: pairs that must be told apart and are not. Those are held as the
packed matrix M_K ∧ ∼M_d or, where n² bits are too many, as a partition. Both give the same scores.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, Protocol, Self, TypeAlias

import numpy as np

from logicred.errors import unknown
from logicred.multiscale.matrices import BooleanMatrix
from logicred.multiscale.requirements import (
    Requirement,
    consistency,
    requirement_for,
    with_scale_parameters,
)
from logicred.multiscale.table import Combination, MultiScaleTable
from logicred.sets.bitsets import Integers
from logicred.tables.column import Column
from logicred.tables.partition import Conflicts

Method: TypeAlias = Literal["auto", "matrices", "partitions"]

METHODS = ("auto", "matrices", "partitions")
_CACHED_MATRICES = 64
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


def coarsest_score(
    scaled: MultiScaleTable,
    requirement: Requirement,
    method: Method = "auto",
    *,
    by_class: bool = False,
) -> Score:
    """The conflicts at the coarsest combination.

    Globally the score counts ordered pairs. At an object it counts the objects in conflict with it
    or, if `by_class`, their classes.
    """
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    labels, at = requirement.labels, requirement.at
    matrices = method == "matrices" or (method == "auto" and len(scaled) <= _MATRIX_OBJECTS)
    classes = scaled.finest.require_decision().codes if by_class else None
    score: Score
    if at is None and matrices:
        score = _ByMatrix(~BooleanMatrix.of_equality(labels), _relations(slice(None)), None)
    elif at is None:
        score = _ByPartition(Conflicts.among(np.arange(len(labels)), labels))
    elif matrices:
        score = _ByMatrix(BooleanMatrix.of(requirement.rivals), _relations(np.array([at])), classes)
    else:
        score = _ByBlock(at, np.flatnonzero(requirement.rivals), classes)
    return score.split_by(scale[-1] for scale in scaled.scales)


def _relations(rows: Integers | slice) -> Callable[[Column], BooleanMatrix]:
    """A search asks for each attribute's next level again and again, so recent ones are kept."""
    return lru_cache(_CACHED_MATRICES)(lambda column: BooleanMatrix.of_equality(column.codes, rows))


@with_scale_parameters
def significance(scaled: MultiScaleTable, levels: Combination, *, method: Method = "auto") -> int:
    """sig(K): the ordered pairs of different classes that the combination leaves together.

    Returns
    -------
    int
        The count, 0 for an acceptable combination (the paper's Definitions 11, 13 and 17).
    """
    coarsest = coarsest_score(scaled, consistency(scaled, None), method)
    return coarsest.split_by(scaled.at(levels).columns).value()


@with_scale_parameters
def local_significance(
    scaled: MultiScaleTable, levels: Combination, at: int, *, method: Method = "auto"
) -> int:
    """sig(x, K): the objects of other classes in an object's block.

    Returns
    -------
    int
        The count, 0 for an acceptable combination (the paper's Definitions 11, 13 and 17).
    """
    coarsest = coarsest_score(scaled, consistency(scaled, at), method)
    return coarsest.split_by(scaled.at(levels).columns).value()


@with_scale_parameters
def generalized_significance(
    scaled: MultiScaleTable, levels: Combination, at: int, *, method: Method = "auto"
) -> int:
    """SIG(x, K): the classes in an object's block that it does not have at the finest levels.

    Returns
    -------
    int
        The count, 0 for an acceptable combination (the paper's Definitions 11, 13 and 17).
    """
    coarsest = coarsest_score(scaled, requirement_for(scaled, None, at), method, by_class=True)
    return coarsest.split_by(scaled.at(levels).columns).value()
