"""On which attributes one row is told apart from another. Nothing else knows how cells compare."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Protocol, TypeAlias

import numpy as np

from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Integers, Packed
from logicred.tables.column import Column
from logicred.tables.partition import refine
from logicred.tables.planes import Planes

Objects: TypeAlias = int | Integers | slice

_WORDS_PER_STEP = 1 << 17  # what fits a cache


class _Table(Protocol):
    """What a relation needs of a `DecisionTable`, which itself holds a relation."""

    @property
    def columns(self) -> tuple[Column, ...]: ...

    def __len__(self) -> int: ...


class Relation(ABC):
    """How the rows of a table compare. A subclass need only say how two cells do, in `tells_apart`.

    Equal cells must never be told apart. Set `symmetric` to False if x can be told from y and not y
    from x. `partitions` is true only for equality.

    Parameters
    ----------
    table : DecisionTable
        The table whose rows are compared. Its decision is not looked at.

    Examples
    --------
    >>> class Far(Relation):
    ...     def tells_apart(self, column, x, y):
    ...         numbers = np.array(column.cells())
    ...         return abs(numbers[x] - numbers[y]) > 1
    >>> table = lr.DecisionTable.from_arrays([[0], [1], [2]])
    >>> next(Far(table).blocks(np.array([0])))
    array([ True,  True, False])
    """

    symmetric = True
    partitions = False

    def __init__(self, table: _Table) -> None:
        self.columns, self.size = table.columns, len(table)

    @abstractmethod
    def tells_apart(self, column: Column, x: Objects, y: Objects) -> Flags:
        """Whether this attribute tells x from y, which are NumPy indices that broadcast."""

    @cached_property
    def identical(self) -> Integers:
        """The blocks of identical rows, which no relation tells apart."""
        return refine(np.zeros(self.size, np.int64), (column.codes for column in self.columns))

    def differences(self, x: Objects, y: Objects) -> Packed:
        """For each pair of x and y, the packed set of the attributes that tell them apart."""
        flags = [np.ravel(self.tells_apart(column, x, y)) for column in self.columns]
        every = np.broadcast_to(0, self.size)
        return bitsets.from_columns(flags, flags[0].size if flags else (every[x] + every[y]).size)

    def planes(self, objects: Integers) -> Any:
        """These objects in a form that the compiled scan takes, or None if there is none."""
        return None

    def compare(
        self, left: Integers, right: Integers, start: Integers | None = None
    ) -> Iterator[tuple[slice, slice, Packed]]:
        """The differences of all `left` with all `right`, as slices of both and their packed sets.

        `start` gives each of `left` the first of `right` that matters, and must not decrease.
        """
        mine, theirs = self.planes(left), self.planes(right)
        words = bitsets.words_for(len(self.columns))
        step = max(1, _WORDS_PER_STEP // max(1, len(right) * words))
        for first in range(0, len(left), step):
            deadline.check(f"comparing rows, {first / len(left):.0%}")
            rows = slice(first, first + step)
            partners = slice(0 if start is None else start[first], None)
            if mine and theirs:
                yield rows, partners, mine.take(rows).differences(theirs.take(partners))
            else:
                x, y = np.broadcast_arrays(left[rows, None], right[partners])
                yield rows, partners, self.differences(x, y).reshape(*x.shape, words)

    def blocks(self, objects: Integers) -> Iterator[Flags]:
        """For each of these objects in turn, a mask of those that it is not told apart from."""
        for _, _, differences in self.compare(objects, np.arange(self.size)):
            yield from ~bitsets.non_empty(differences)


class Equality(Relation):
    """Cells are told apart when they differ. A missing cell is one more value."""

    partitions = True

    def tells_apart(self, column: Column, x: Objects, y: Objects) -> Flags:
        return column.codes[x] != column.codes[y]

    def planes(self, objects: Integers) -> Planes:
        if self.partitions and 4 * len(objects) < self.size and "_planes" not in vars(self):
            return Planes.of(self.columns, objects)
        return self._planes.take(objects)

    @cached_property
    def _planes(self) -> Planes:
        return Planes.of(self.columns, np.arange(self.size))


class Wildcards(Equality):
    """A missing cell matches anything. That is not transitive, so blocks overlap."""

    partitions = False

    def tells_apart(self, column: Column, x: Objects, y: Objects) -> Flags:
        return super().tells_apart(column, x, y) & ~(column.is_missing[x] | column.is_missing[y])

    @cached_property
    def _planes(self) -> Planes:
        known = bitsets.from_columns([~column.is_missing for column in self.columns], self.size)
        return Planes(Planes.of(self.columns, np.arange(self.size)).bits, known)
