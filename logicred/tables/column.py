"""One column of a table: an integer code for each object, and the value that each code means."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logicred.errors import InputError
from logicred.sets.bitsets import Flags, Integers
from logicred.tables.cells import value_of


@dataclass(frozen=True, eq=False)
class Column:
    """Objects have equal values exactly when they have equal codes. None is the missing value.

    A column that was read from a file keeps the text of its cells in `as_written`.
    """

    name: str
    codes: NDArray[np.int32]
    values: tuple[Hashable, ...]
    as_written: "Column | None" = None

    @classmethod
    def of(cls, name: str, cells: Iterable[Any]) -> "Column":
        """Encode Python values as they are. None, NaN, NaT and pandas' NA are missing."""
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "biufU":
            distinct, codes = np.unique(cells, return_inverse=True)
            raw = cls(name, codes.astype(np.int32), tuple(distinct.tolist()))
        else:
            index: dict[Hashable, int] = {}
            try:
                numbered = [index.setdefault(cell, len(index)) for cell in cells]
            except TypeError as error:
                raise InputError(
                    f"Column {name!r} must hold single values such as numbers or text ({error})."
                ) from None
            raw = cls(name, np.array(numbered, np.int32), tuple(index))
        return raw.recoded(map(_plain, raw.values))

    def recoded(self, values: Iterable[Hashable]) -> "Column":
        """Give each code a new value. Codes that get equal values merge."""
        values = tuple(values)
        if len(set(values)) == len(values):
            return Column(self.name, self.codes, values)
        index: dict[Hashable, int] = {}
        merged = [index.setdefault(value, len(index)) for value in values]
        return Column(self.name, np.array(merged, np.int32)[self.codes], tuple(index))

    def take(self, objects: Integers | Flags) -> "Column":
        written = self.as_written and self.as_written.take(objects)
        return Column(self.name, self.codes[objects], self.values, written)

    def compacted(self) -> "Column":
        """The same cells, without the values that no object has."""
        used, codes = np.unique(self.codes, return_inverse=True)
        values = tuple(self.values[code] for code in used.tolist())
        return replace(self, codes=codes.astype(np.int32), values=values)

    def cells(self) -> list[Hashable]:
        return [self.values[code] for code in self.codes.tolist()]

    def present_values(self) -> tuple[Hashable, ...]:
        """The values that some object has, in order of first appearance."""
        return tuple(self.values[code] for code in dict.fromkeys(self.codes.tolist()))

    def interpret(self, value: Hashable) -> Hashable:
        """A value from Python in this column's terms: in a file's column, "4" means 4."""
        if self.as_written is None or not isinstance(value, str) or value in self._index:
            return value
        return value_of(value)

    @cached_property
    def _index(self) -> frozenset[Hashable]:
        return frozenset(self.values)

    @cached_property
    def is_missing(self) -> Flags:
        return self.codes == (self.values.index(None) if None in self.values else -1)

    @property
    def is_numeric(self) -> bool:
        values = [value for value in self.present_values() if value is not None]
        return bool(values) and all(
            isinstance(value, Real | Decimal) and not isinstance(value, bool) for value in values
        )


def _plain(value: Any) -> Hashable:
    try:
        if value != value:
            return None
    except TypeError:  # pandas' NA will not say whether it equals itself
        return None
    return value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
