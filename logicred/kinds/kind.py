"""Kinds of reduct: what a set of attributes must keep.

A kind sorts the objects into groups and says which groups must be told apart. Most kinds give each
block a label, read from its class counts, and ask that different labels be told apart. That is
exact because a merged block's class shares are a weighted mean of its parts' shares, and the shares
with a given label form a convex set: merging equal labels keeps the label, and merging different
ones changes it for at least one part.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field, fields, is_dataclass, replace
from fractions import Fraction
from typing import Self, TypeAlias

import numpy as np

from logicred.errors import InputError
from logicred.runtime.markup import braces
from logicred.sets.bitsets import Flags, Integers
from logicred.tables.approximations import cut, upper_cut
from logicred.tables.cells import Exact, threshold
from logicred.tables.notes import telling_columns
from logicred.tables.partition import (
    Counts,
    first_objects,
    partition_of,
    profiles_of,
    refine,
    tolerance,
)
from logicred.tables.table import DecisionTable, require_table

Apart: TypeAlias = Callable[[int], Flags]
Classes: TypeAlias = Hashable | Iterable[Hashable]

FREE = -1
"""The group of an object that need not be told apart from any other."""

OWN_LABEL = object()
"""The label of a block that must be told apart from every other block."""


@dataclass(frozen=True, eq=False)
class Groups:
    """Each object's group, and its block of identical rows.

    Different groups must be told apart, unless `apart` is given: ``apart(g)[h]`` then says so for
    groups g and h. `numbers` gives the group of each label, for kinds that have labels.
    """

    labels: Integers
    blocks: Integers
    apart: Apart | None = None
    numbers: dict[Hashable, int] = field(default_factory=dict)


class Kind(ABC):
    """What a reduct must keep."""

    @property
    def name(self) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "-", type(self).__name__).lower()

    @property
    def parameters(self) -> dict[str, object]:
        if not is_dataclass(self):
            return {}
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def __str__(self) -> str:
        settings = ", ".join(
            f"{name} = {braces(value) if isinstance(value, tuple) else value}"
            for name, value in self.parameters.items()
        )
        return f"{self.name} ({settings})" if settings else self.name

    def checked(self, table: DecisionTable) -> Self:
        """This kind in the table's own terms, or an error if it does not fit the table."""
        table.require_decision()
        return self

    def notes(self, table: DecisionTable, chosen: Collection[str] = ()) -> tuple[str, ...]:
        """What a reader of an answer should know. `chosen` are the attributes of that answer."""
        return (*table.notes, *telling_columns(table, chosen))

    @abstractmethod
    def groups(self, table: DecisionTable) -> Groups:
        """Sort the objects into the groups that a reduct must tell apart."""

    def _require_disjoint_blocks(self, table: DecisionTable) -> None:
        if table.missing == "any":
            raise InputError(
                f"The kind {self.name} reads class shares, which have no discernibility matrix "
                'once blocks overlap, as they do under `missing="any"`. Use `missing="value"` or '
                '`missing="drop"`, or the kind generalized-decision.'
            )


class LabelKind(Kind):
    """A kind that keeps each object's label. A subclass need only say what the label is."""

    @abstractmethod
    def label(self, counts: Counts) -> Hashable:
        """The label of a block that holds so many objects of each class."""

    def groups(self, table: DecisionTable) -> Groups:
        self._require_disjoint_blocks(table)
        return self._labelled(table)

    def _labelled(self, table: DecisionTable) -> Groups:
        blocks = partition_of(table)
        profiles = profiles_of(table, blocks)
        numbers: dict[Hashable, int] = {OWN_LABEL: 0}
        numbered = [numbers.setdefault(self.label(each), len(numbers)) for each in profiles.counts]
        labels = np.array(numbered, np.int64)[profiles.index]
        return Groups(np.where(labels, labels, len(numbers) + blocks), blocks, numbers=numbers)


@dataclass(frozen=True)
class Indiscernibility(LabelKind):
    """Keep every block. The reducts are the table's keys; the decision plays no part."""

    def checked(self, table: DecisionTable) -> Self:
        return self

    def notes(self, table: DecisionTable, chosen: Collection[str] = ()) -> tuple[str, ...]:
        notes = list(super().notes(table, chosen))
        if table.decision is not None:
            notes.append(
                f"Keys leave the decision {table.decision!r} out. To count it as an attribute, "
                "read the table with `decision=None`."
            )
        if repeats := len(table) - 1 - int(partition_of(table).max(initial=-1)):
            notes.append(
                f"Keys ignore duplicate rows, and the table has {repeats:,}. A key tells apart "
                "only the rows that differ."
            )
        return tuple(notes)

    def label(self, counts: Counts) -> Hashable:
        return OWN_LABEL

    def groups(self, table: DecisionTable) -> Groups:
        blocks = partition_of(table)
        return Groups(blocks, blocks)


@dataclass(frozen=True)
class PositiveRegion(LabelKind):
    """Keep the objects whose block holds one class: Pawlak's relative reduct."""

    def label(self, counts: Counts) -> Hashable:
        return frozenset(counts) if len(counts) == 1 else frozenset()

    def groups(self, table: DecisionTable) -> Groups:
        if table.blocks_overlap:
            return _guarded(table, lambda classes: len(classes) == 1)
        return self._labelled(table)


@dataclass(frozen=True)
class GeneralizedDecision(LabelKind):
    """Keep the set of classes in each object's block."""

    def label(self, counts: Counts) -> Hashable:
        return frozenset(counts)

    def groups(self, table: DecisionTable) -> Groups:
        if table.blocks_overlap:
            return _guarded(table, lambda classes: True)
        return self._labelled(table)


@dataclass(frozen=True)
class DiscerniblePairs(LabelKind):
    """Keep every pair of objects of different classes told apart, if it was."""

    def label(self, counts: Counts) -> Hashable:
        return frozenset(counts) if len(counts) == 1 else OWN_LABEL

    def groups(self, table: DecisionTable) -> Groups:
        if table.blocks_overlap:
            return Groups(table.require_decision().codes, partition_of(table))
        return self._labelled(table)


@dataclass(frozen=True)
class Distribution(LabelKind):
    """Keep the exact share of every class in each object's block."""

    def label(self, counts: Counts) -> Hashable:
        divisor = math.gcd(*counts.values())
        return frozenset((name, count // divisor) for name, count in counts.items())


@dataclass(frozen=True)
class MaximumDistribution(LabelKind):
    """Keep the most frequent classes in each object's block, ties included."""

    def label(self, counts: Counts) -> Hashable:
        most = max(counts.values())
        return frozenset(name for name, count in counts.items() if count == most)


@dataclass(frozen=True, init=False)
class _WithPrecision(Kind):
    beta: Fraction

    def __init__(self, beta: Exact) -> None:
        object.__setattr__(self, "beta", threshold(beta, "beta"))


class VariablePrecision(_WithPrecision, LabelKind):
    """Keep the classes with a share of at least β in each object's block.

    >>> print(VariablePrecision(0.8))
    variable-precision (beta = 4/5)
    """

    def label(self, counts: Counts) -> Hashable:
        return cut(counts, self.beta)


class UpperDistribution(_WithPrecision, LabelKind):
    """Keep the classes with a share above 1 − β in each object's block."""

    def label(self, counts: Counts) -> Hashable:
        return upper_cut(counts, self.beta)


class BetaDependency(_WithPrecision):
    """Keep Ziarko's β-dependency degree. It is not monotone, so subsets are searched instead."""

    def groups(self, table: DecisionTable) -> Groups:
        raise InputError(
            "The kind beta-dependency has no discernibility matrix, because a superset of a set "
            "that keeps the degree may lose it. List or verify its reducts instead, or use the "
            "kind variable-precision."
        )


@dataclass(frozen=True, init=False)
class ThetaLocal(LabelKind):
    """Keep, for each chosen class, the objects in whose block it has a share of at least θ."""

    theta: Fraction
    classes: tuple[Hashable, ...]

    def __init__(self, theta: Exact, classes: Classes) -> None:
        object.__setattr__(self, "theta", threshold(theta, "theta"))
        object.__setattr__(self, "classes", class_list(classes))

    def checked(self, table: DecisionTable) -> Self:
        return type(self)(self.theta, [table.class_named(name) for name in self.classes])

    def label(self, counts: Counts) -> Hashable:
        return cut(counts, self.theta).intersection(self.classes)


@dataclass(frozen=True, init=False)
class ThetaTargets(Kind):
    """The θ-local reduct of explicit targets: keep each set of objects a union of blocks.

    A target must be a union of the table's blocks in which one class always has a share of at
    least θ. Were classes mixed, the reduced rules could fall below θ.
    """

    theta: Fraction
    targets: tuple[tuple[int, ...], ...] = field(repr=False)

    def __init__(self, theta: Exact, targets: Iterable[Iterable[int]]) -> None:
        object.__setattr__(self, "theta", threshold(theta, "theta"))
        try:
            object.__setattr__(self, "targets", tuple(map(tuple, targets)))
        except TypeError:
            raise InputError("`targets` must be sets of objects, as in [[0, 1], [4]].") from None

    def groups(self, table: DecisionTable) -> Groups:
        self._require_disjoint_blocks(table)
        blocks = partition_of(table)
        profiles = profiles_of(table, blocks)
        labels: Integers = np.zeros(len(table), np.int64)
        for number, target in enumerate(self.targets):
            inside = np.isin(np.arange(len(table)), table.objects(target))
            if len(strays := np.flatnonzero(np.isin(blocks, blocks[inside]) & ~inside)):
                raise InputError(
                    f"Target {number} is not a union of blocks: it lacks object {strays[0]}, "
                    "which has the same row as one of its objects."
                )
            cuts = [cut(profiles.counts[at], self.theta) for at in set(profiles.index[inside])]
            if cuts and not frozenset.intersection(*cuts):
                raise InputError(
                    f"No one class has a share of at least {self.theta} in every block of target "
                    f"{number}. Make one target per class, from blocks that reach `theta`."
                )
            labels = refine(labels, [inside.astype(np.int64)])
        return Groups(labels, blocks)


@dataclass(frozen=True)
class ObjectLocal(Kind):
    """Keep the generalized decision of one object."""

    index: int

    def checked(self, table: DecisionTable) -> Self:
        table.objects([self.index])
        return super().checked(table)

    def groups(self, table: DecisionTable) -> Groups:
        classes = table.require_decision().codes
        block = next(tolerance(table, np.array([self.index])))
        return around(self.index, ~np.isin(classes, classes[block]), partition_of(table))


def around(index: int, others: Flags, blocks: Integers) -> Groups:
    """The groups that tell one object apart from some others, and ask nothing more."""
    labels = np.where(others, 1, FREE)
    labels[index] = 0
    return Groups(labels, blocks)


def kind_for(table: DecisionTable, kind: Kind | None) -> Kind:
    """The kind, checked against the table. The default depends on whether there is a decision."""
    require_table(table)
    if kind is None:
        return PositiveRegion() if table.decision_column else Indiscernibility()
    if not isinstance(kind, Kind):
        raise InputError(f"`kind` must be a kind such as PositiveRegion(), not {kind!r}.")
    return kind.checked(table)


def class_list(classes: Classes) -> tuple[Hashable, ...]:
    """One class or several, as a tuple."""
    if isinstance(classes, str) or not isinstance(classes, Iterable):
        return (classes,)
    if not (chosen := tuple(classes)):
        raise InputError("`classes` is empty. Name at least one class.")
    return chosen


def _guarded(table: DecisionTable, guards: Callable[[Counts], bool]) -> Groups:
    """Groups for overlapping blocks: a guarded object's block must not gain a class."""
    decision = table.require_decision()
    blocks = partition_of(table)
    profiles = profiles_of(table, blocks)
    numbers: dict[frozenset[Hashable] | None, int] = {}
    numbered = [
        numbers.setdefault(frozenset(counts) if guards(counts) else None, len(numbers))
        for counts in profiles.counts
    ]
    guard = np.array(numbered)[profiles.index]
    code_of = {name: code for code, name in enumerate(decision.values)}
    unguarded = np.array([held is None for held in numbers])
    allowed = np.array(
        [
            number * len(code_of) + code_of[name]
            for held, number in numbers.items()
            for name in held or ()
        ]
    )
    groups = Groups(refine(guard, [decision.codes]), blocks)
    first = first_objects(groups.labels)
    guard, own = guard[first], decision.codes[first]

    def refuses(number: Integers, code: Integers) -> Flags:
        return ~(unguarded[number] | np.isin(number * len(code_of) + code, allowed))

    return replace(groups, apart=lambda g: refuses(guard[g], own) | refuses(guard, own[g]))
