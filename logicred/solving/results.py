"""Results: frozen records that say what was asked and what was proved."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property
from typing import Any, overload

import numpy as np

from logicred.discernibility.function import latex_form, sympy_form
from logicred.engines.problem import Problem
from logicred.errors import InputError, require_count
from logicred.kinds.kind import Kind
from logicred.runtime import markup
from logicred.runtime.deadline import Stop
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.sets.tally import Tally
from logicred.tables.names import Names, attribute_set
from logicred.tables.table import Missing

_REASONS = {
    "limit": "stopped at the limit",
    "timeout": "time ran out",
    "interrupt": "interrupted",
    "workers": "the workers went away",
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """What every result has.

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
        """The answer in one line.

        Returns
        -------
        str
            The line.
        """
        raise NotImplementedError

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        """The details under the summary.

        Parameters
        ----------
        most : int or None, default 20
            How many items of each list to show, or None for all.

        Returns
        -------
        Iterable[str]
            The lines.
        """
        return []

    def to_frame(self, backend: str = "pandas") -> Any:
        """The answer as a data frame.

        Parameters
        ----------
        backend : str, default 'pandas'
            "pandas", "polars" or "pyarrow".

        Returns
        -------
        object
            The frame.
        """
        return markup.data_frame(self._columns(), backend)

    def _columns(self) -> dict[str, Any]:
        """By default one row, of the fields that hold a plain value or a set of names."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {"summary": [self.summary()]} | {
            name: [list(value) if isinstance(value, tuple) else value]
            for name, value in values.items()
            if isinstance(value, str | int | tuple | None) and name != "notes"
        }

    @property
    def caveat(self) -> str:
        """Words that say why the answer is incomplete, or none."""
        return f" (incomplete: {_REASONS[self.stopped]})" if self.stopped else ""

    def __repr__(self) -> str:
        setting = f"; {self.kind}, missing = {self.missing}" if self.kind else ""
        return f"<{type(self).__name__}: {self.summary()}{setting}>"

    def __str__(self) -> str:
        return "\n".join([self.summary(), *self.lines(), *self._note_lines()])

    def _note_lines(self) -> list[str]:
        return [f"Note: {markup.printable(note)}" for note in self.notes]

    def _repr_html_(self) -> str:
        setting = f"{self.kind}, missing = {self.missing}" if self.kind else ""
        return markup.html_grid(
            setting, [self.summary()], ([line] for line in [*self.lines(), *self._note_lines()])
        )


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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Enumerated(Result):
    """What a list and a count of reducts share.

    Attributes
    ----------
    attributes : tuple[str, ...]
        The names of all attributes.
    core : tuple[str, ...] or None
        The true core whatever the filters, or None if the work ended before it was known.
    filters : Filters
        Which reducts were asked for.
    engine : str
        The engine that ran.
    """

    attributes: tuple[str, ...]
    core: tuple[str, ...] | None
    filters: Filters
    engine: str

    @property
    def complete(self) -> bool:
        """Whether this covers every reduct that meets the filters."""
        return self.stopped is None

    @property
    def tally(self) -> Tally:
        """The counts, as arrays."""
        raise NotImplementedError

    @property
    def total(self) -> int:
        """The number of reducts."""
        return self.tally.total

    @property
    def by_size(self) -> dict[int, int]:
        """The number of reducts of each size that occurs."""
        return {size: count for size, count in enumerate(self.tally.by_size.tolist()) if count}

    @property
    def by_attribute(self) -> dict[str, int]:
        """The number of reducts that hold each attribute."""
        return dict(zip(self.attributes, self.tally.by_attribute.tolist(), strict=True))

    def summary(self) -> str:
        return f"{markup.counted(self.total, 'reduct')}{self.filters}{self.caveat}"

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        return [f"Core: {'not known' if self.core is None else markup.braces(self.core)}"]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ReductCount(Enumerated):
    """How many reducts there are: in `total`, `by_size` and `by_attribute`.

    Attributes
    ----------
    counted : Tally
        The counts, as arrays.
    """

    counted: Tally

    @property
    def tally(self) -> Tally:
        return self.counted

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        sizes = ", ".join(f"{count:,} of size {size}" for size, count in self.by_size.items())
        return [*super().lines(), *([f"Sizes: {sizes}"] if sizes else [])]

    def _columns(self) -> dict[str, Any]:
        """One row for each attribute, with the number of reducts that hold it."""
        return {"attribute": list(self.attributes), "reducts": self.tally.by_attribute.tolist()}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Reducts(Enumerated, Sequence[tuple[str, ...]]):
    """A sequence of reducts, each a tuple of names, by size and then in column order.

    A list of more than a million that was cut short is ordered by size alone.

    Attributes
    ----------
    packed : ndarray of uint64
        The reducts, as bits.
    """

    packed: Packed

    def __len__(self) -> int:
        return len(self.packed)

    @overload
    def __getitem__(self, index: int) -> tuple[str, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[str, ...]]: ...
    def __getitem__(self, index: int | slice) -> tuple[str, ...] | list[tuple[str, ...]]:
        if isinstance(index, slice):
            return bitsets.to_names(self.packed[index], self.attributes)
        return bitsets.to_names(self.packed[[index]], self.attributes)[0]

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        for chunk in bitsets.chunks(self.packed):
            yield from bitsets.to_names(chunk, self.attributes)

    def __contains__(self, names: object) -> bool:
        if isinstance(names, str) or not isinstance(names, Iterable):
            return False
        asked = set(names)
        row = bitsets.from_flags(np.array([[name in asked for name in self.attributes]], np.bool_))
        return asked <= set(self.attributes) and bool((self.packed == row).all(axis=1).any())

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Reducts) and other.attributes == self.attributes:
            return np.array_equal(self.packed, other.packed)
        if not isinstance(other, Sequence):
            return NotImplemented
        return len(self) == len(other) and list(self) == list(other)

    @property
    def total(self) -> int:
        return len(self)

    @cached_property
    def tally(self) -> Tally:
        width = len(self.attributes)
        tallies = (Tally.of(chunk, width) for chunk in bitsets.chunks(self.packed))
        return sum(tallies, Tally.none(width))

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        yield from super().lines()
        yield from markup.listing(
            self, most, lambda one: markup.braces(one) if one else "{} (the empty set)"
        )

    def to_sympy(self) -> Any:
        """The reducts as a DNF. Without filters, it equals the discernibility function.

        Returns
        -------
        object
            The SymPy expression.
        """
        return sympy_form(self._whole(), self.attributes, conjunctive=False)

    def to_latex(self) -> str:
        """The reducts as a DNF for LaTeX's math mode.

        Returns
        -------
        str
            The formula.
        """
        return latex_form(self._whole(), self.attributes, conjunctive=False)

    def _columns(self) -> dict[str, Any]:
        """One row for each reduct and one Boolean column for each attribute."""
        flags = bitsets.to_flags(self.packed, len(self.attributes))
        return dict(zip(self.attributes, flags.T, strict=True))

    def _whole(self) -> Packed:
        if not self.complete:
            raise InputError(
                "The list is incomplete, so its formula would be false. List them all."
            )
        return self.packed


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MinimumReduct(Result):
    """The cheapest reduct found.

    Attributes
    ----------
    attributes : tuple[str, ...] or None
        The reduct. It is None if none was found or, unless the search `stopped`, none exists.
    cost : int or Fraction or None
        Its total cost.
    lower_bound : int or Fraction or None
        No reduct that meets the filters costs less.
    optimal : bool
        Whether it was proved cheapest.
    optima : tuple[tuple[str, ...], ...] or None
        Every cheapest reduct, if that was asked for. It is whole unless the search `stopped`.
    filters : Filters
        Which reducts were considered.
    engine : str
        The engine that ran last.
    """

    attributes: tuple[str, ...] | None
    cost: int | Fraction | None
    lower_bound: int | Fraction | None
    optimal: bool
    optima: tuple[tuple[str, ...], ...] | None
    filters: Filters
    engine: str

    is_one_set = True

    def summary(self) -> str:
        if self.attributes is None:
            if self.stopped:
                return f"No reduct{self.filters} was found{self.caveat}"
            return f"There is no reduct{self.filters}"
        found = f"{markup.braces(self.attributes)}, cost {markup.decimal(self.cost)}"
        if self.optimal:
            return f"Minimum reduct{self.filters}: {found}, proved optimal"
        bound = f"none costs less than {markup.decimal(self.lower_bound)}"
        return f"Best reduct found{self.filters}: {found}, not proved optimal; {bound}{self.caveat}"

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        if not self.optima:
            return []
        heading = f"{markup.counted(len(self.optima), 'optimum', 'optima')}{self.caveat}"
        return [heading, *markup.listing(self.optima, most, markup.braces)]

    def _columns(self) -> dict[str, Any]:
        found = self.optima or (() if self.attributes is None else (self.attributes,))
        return {
            "attributes": [list(one) for one in found],
            "cost": [float(self.cost or 0)] * len(found),
            "optimal": [self.optimal] * len(found),
        }
