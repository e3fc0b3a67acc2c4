"""An answer as data, from which JSON, CSV and data frames derive."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Record:
    """Named values and one table. Only the part that is asked for is worked out.

    `values` gives the members of JSON. One that is an iterator is written item by item. `rows` is
    the table, header first, for CSV and for a frame. A saved CSV has to be read back as claims, so
    a few results have a `frame` of other columns, which suit analysis better.
    """

    values: Callable[[], dict[str, Any]]
    rows: Iterable[Sequence[object]]
    frame: Callable[[], dict[str, Any]] | None = None

    def columns(self) -> dict[str, Any]:
        if self.frame:
            return self.frame()
        header, *rows = self.rows
        return {str(name): [row[at] for row in rows] for at, name in enumerate(header)}


@dataclass(frozen=True, eq=False)
class Numbering:
    """How objects are numbered: from 0 or, given each one's row in a file, as data rows from 1."""

    source_rows: NDArray[Any] | None = None

    @property
    def first(self) -> int:
        return 0 if self.source_rows is None else 1

    def one(self, index: int) -> int:
        return index if self.source_rows is None else int(self.source_rows[index]) + 1

    def many(self, objects: Iterable[int] | None) -> list[int] | None:
        return None if objects is None else list(map(self.one, objects))

    def pair(self, pair: Sequence[int]) -> str:
        noun = "objects" if self.source_rows is None else "rows"
        return f"{noun} {self.one(pair[0])} and {self.one(pair[1])}"


def fields_of(instance: Any, *properties: str) -> dict[str, Any]:
    """A dataclass's public fields and these properties, without those that every result has."""
    names = [each.name for each in fields(instance) if not each.name.startswith("_")]
    shared = ("kind", "missing", "notes")
    return {name: getattr(instance, name) for name in (*names, *properties) if name not in shared}


def flags_of(chosen: Iterable[str], names: Sequence[str]) -> list[int]:
    """A set as CSV has it: a 0 or a 1 for each name."""
    members = set(chosen)
    return [int(name in members) for name in names]
