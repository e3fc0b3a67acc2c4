"""What every kind has: a name, parameters, and a criterion for each table."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from typing import Any, Literal, Self

from logicred.kinds.criterion import Criterion, Pair
from logicred.runtime.markup import braces
from logicred.tables.losses import Number
from logicred.tables.notes import column_notes
from logicred.tables.table import DecisionTable


@dataclass(frozen=True)
class Figures:
    """The numbers behind a verdict. `Verification` describes each."""

    degrees: dict[tuple[str, ...], Fraction] = field(default_factory=dict)
    losses: dict[tuple[str, ...], Number] = field(default_factory=dict)
    threshold: Number | None = None
    block: tuple[int, ...] = ()
    block_classes: dict[Hashable, int] = field(default_factory=dict)


class Kind(ABC):
    """What a reduct must keep. A subclass says so in `criterion`.

    If it is a dataclass, results show its fields as its parameters.
    """

    reads_shares = False
    by_dependency = False
    """Whether a set preserves exactly if it has the dependency degree of all attributes."""
    cuts_first = True
    """Whether measurements should be cut into intervals before this kind sees them."""
    scales: Mapping[str, Fraction] | None = None
    """What each numeric attribute's gaps were measured in, for a kind that measures them."""

    @property
    def name(self) -> str:
        """The class name in kebab case."""
        return name_of(type(self))

    @property
    def parameters(self) -> dict[str, object]:
        """The fields of a kind that is a dataclass, by name."""
        if not is_dataclass(self):
            return {}
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def __str__(self) -> str:
        settings = ", ".join(f"{name} = {_shown(value)}" for name, value in self.parameters.items())
        return f"{self.name} ({settings})" if settings else self.name

    @abstractmethod
    def criterion(self, table: DecisionTable) -> Criterion:
        """Which sets of the table's attributes preserve.

        Parameters
        ----------
        table : DecisionTable
            The decision table.

        Returns
        -------
        Criterion
            The criterion, usually from `required_pairs`.
        """

    def checked(self, table: DecisionTable) -> Self:
        """This kind in the table's own terms, or an error if it does not fit the table.

        Parameters
        ----------
        table : DecisionTable
            The decision table.

        Returns
        -------
        Kind
            The kind to use on this table.
        """
        table.require_decision()
        return self

    def notes(self, table: DecisionTable, chosen: Collection[str] = ()) -> tuple[str, ...]:
        """What a reader of an answer should know.

        Parameters
        ----------
        table : DecisionTable
            The decision table.
        chosen : Collection[str], optional
            The attributes that the answer names.

        Returns
        -------
        tuple[str, ...]
            The notes.
        """
        return (*table.notes, *column_notes(table, chosen))

    def witness(self, table: DecisionTable, pair: Pair) -> Pair:
        """The objects to show for a pair of rows that must be told apart.

        Parameters
        ----------
        table : DecisionTable
            The decision table.
        pair : tuple[int, int]
            Two objects.

        Returns
        -------
        tuple[int, int]
            The same two, or others with their rows.
        """
        return pair

    def describe(self, table: DecisionTable, attributes: Sequence[str], pair: Pair) -> str:
        """Why these attributes leave two objects together, where equal cells are not the reason.

        Parameters
        ----------
        table : DecisionTable
            The decision table.
        attributes : Sequence[str]
            The names of the attributes.
        pair : tuple[int, int]
            The two objects.

        Returns
        -------
        str
            The reason in words, or no text.
        """
        return ""

    def figures(
        self, table: DecisionTable, criterion: Criterion, chosen: int, reduct: int | None
    ) -> Figures:
        """The numbers to show with a verdict, where they are the evidence.

        Parameters
        ----------
        table : DecisionTable
            The decision table.
        criterion : Criterion
            What this kind made of it.
        chosen : int
            The set that was judged.
        reduct : int or None
            A reduct inside it, or None if it does not preserve.

        Returns
        -------
        Figures
            Degrees or losses, or by default none.
        """
        return Figures()


@dataclass(frozen=True)
class Option:
    """How the command line sets a parameter: as text, as names of classes, or as a data row."""

    flag: str
    metavar: str
    help: str
    takes: Literal["text", "classes", "row"] = "text"


def option(typed: Option, **settings: Any) -> Any:
    """A field of a kind that the command line can set."""
    return field(metadata={"option": typed}, **settings)


def options_of(kind: type[Kind]) -> dict[str, Option]:
    own: tuple[Any, ...] = fields(kind) if is_dataclass(kind) else ()
    return {each.name: each.metadata["option"] for each in own if "option" in each.metadata}


def _shown(value: object) -> object:
    if isinstance(value, dict):
        return braces(f"{name}: {each}" for name, each in value.items())
    return braces(value) if isinstance(value, tuple) else value


def name_of(kind: type[Kind]) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "-", kind.__name__).lower()
