"""What results share. Each is frozen, and says what was asked and what was proved.

Under its one-line `summary`, a result has one `_layout`, from which text, HTML and LaTeX derive,
and one `_record`, from which JSON, CSV and frames derive.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any, TypeVar, overload

from logicred.engines.problem import Problem
from logicred.errors import InputError, require_count
from logicred.kinds.kind import Kind
from logicred.runtime import layout, markup
from logicred.runtime.deadline import Stop
from logicred.runtime.layout import Heading, Part, View
from logicred.runtime.record import Numbering, Record, fields_of
from logicred.sets import bitsets
from logicred.tables.names import Names, attribute_set
from logicred.tables.table import Missing

Item = TypeVar("Item")

_REASONS = {
    "limit": "stopped at the limit",
    "timeout": "time ran out",
    "interrupt": "interrupted",
    "workers": "the workers went away",
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """What every result has. Two are equal if they say the same.

    Attributes
    ----------
    kind : Kind or None
        What was kept, or None for clauses that came from no table.
    missing : str or None
        The reading of missing cells, or None likewise.
    stopped : str or None
        Why the work ended early: "limit", "timeout", "interrupt" or "workers".
    notes : tuple[str, ...]
        What a reader of the answer should know.
    """

    kind: Kind | None
    missing: Missing | None
    stopped: Stop | None = None
    notes: tuple[str, ...] = ()

    def summary(self) -> str:
        """The answer in one line."""
        raise NotImplementedError

    def _layout(self, view: View) -> Iterable[Part]:
        """The details under the summary."""
        return ()

    def _record(self, numbering: Numbering) -> Record:
        """The answer as data. By default its fields."""
        return Record(lambda: fields_of(self), (), self._one_row)

    def lines(self, most: int | None = markup.SHOWN) -> list[str]:
        """The details under the summary, with up to `most` items of each list, or all for None."""
        return list(layout.lines_of(self._layout(View(most=most)), "text"))

    def to_frame(self, backend: str = "pandas") -> Any:
        """The answer as a data frame of "pandas", "polars" or "pyarrow"."""
        return markup.data_frame(self._record(Numbering()).columns(), backend)

    @property
    def caveat(self) -> str:
        """Words that say why the answer is incomplete, or none."""
        return f" (incomplete: {_REASONS[self.stopped]})" if self.stopped else ""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result) or type(other) is not type(self):
            return NotImplemented
        return self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash(self.summary())

    def _compared(self) -> list[object]:
        """What equality goes by. A result adds what it says through fields that do not compare."""
        own = (getattr(self, each.name) for each in fields(self) if each.compare)
        return [self.summary(), *own]

    def __repr__(self) -> str:
        setting = f"; {self.kind}" if self.kind else ""
        setting += f", missing = {self.missing}" if self.kind and self.missing else ""
        return f"<{type(self).__name__}: {self.summary()}{setting}>"

    def __str__(self) -> str:
        return "\n".join([*self._document(View()), *self._note_lines()])

    def _repr_html_(self) -> str:
        return "".join(self._document(View("html")))

    def _document(self, view: View) -> Iterator[str]:
        """The layout with what surrounds it in each form."""
        parts = self._layout(view)
        if view.form == "text":
            return chain([self.summary()], layout.lines_of(parts, "text"))
        named = {"Kind": self.kind, "Missing cells": self.missing}
        setting = " ".join(f"{name}: {value}." for name, value in named.items() if value)
        parts = chain(parts, filter(None, [setting, *self._note_lines()]))
        if view.form == "html":
            return iter([layout.as_html(Heading(self.summary()), *parts)])
        return layout.lines_of(parts, "latex")

    def _note_lines(self) -> list[str]:
        return [f"Note: {markup.printable(note)}" for note in self.notes]

    def _one_row(self) -> dict[str, Any]:
        """A frame of the fields that hold a plain value or a set of names."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {"summary": [self.summary()]} | {
            name: [list(value) if isinstance(value, tuple) else value]
            for name, value in values.items()
            if isinstance(value, str | int | tuple | None) and name != "notes"
        }


class ResultSequence(Result, Sequence[Item]):
    """A result that is a sequence."""

    @property
    def complete(self) -> bool:
        """Whether these are all that were asked for."""
        return self.stopped is None

    @property
    def _items(self) -> Sequence[Item]:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | Sequence[Item]:
        return self._items[index]


@dataclass(frozen=True)
class Filters:
    """Which reducts were asked for."""

    max_size: int | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, names: Sequence[str], max_size: int | None, include: Names, exclude: Names
    ) -> "Filters":
        """A caller's filters, checked against the attributes."""
        require_count("max_size", max_size)
        wanted, unwanted = attribute_set(include, names), attribute_set(exclude, names)
        if both := bitsets.names_of(wanted & unwanted, names):
            raise InputError(f"{markup.braces(both)} cannot be in both `include` and `exclude`.")
        return cls(max_size, bitsets.names_of(wanted, names), bitsets.names_of(unwanted, names))

    def problem(self, names: Sequence[str]) -> Problem:
        """The same in the engines' terms."""
        width = len(names)
        size = width if self.max_size is None else min(int(self.max_size), width)
        include, exclude = (attribute_set(each, names) for each in (self.include, self.exclude))
        return Problem(width, size, bitsets.no_sets(width), include, exclude)

    def __str__(self) -> str:
        size = "" if self.max_size is None else f" of size at most {self.max_size}"
        include = f" with {markup.braces(self.include)}" if self.include else ""
        return size + include + (f" without {markup.braces(self.exclude)}" if self.exclude else "")
