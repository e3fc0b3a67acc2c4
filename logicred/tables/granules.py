"""The granule of each object under a set of attributes, as exact counts by class.

A granule is a block, a tolerance class, a neighbourhood, or the k nearest objects with all that tie
with the k-th. It always holds its own object.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from logicred.sets.bitsets import Integers
from logicred.tables.column import Column
from logicred.tables.distances import Distances
from logicred.tables.gaps import Numbers, axes_of
from logicred.tables.kernel_inputs import Layout
from logicred.tables.partition import refine, span_of
from logicred.tables.table import DecisionTable


@dataclass(frozen=True, eq=False)
class Granules:
    """The objects up to the distance 1 or, if `strict`, below it.

    If `nearest` is some k above 0, a granule holds the k nearest objects instead, with all ties.
    Without `scales` every gap is 0 or infinite, which gives blocks or tolerance classes.
    """

    table: DecisionTable
    scales: Mapping[str, Fraction] | None = None
    rule: str = "maximum"
    strict: bool = False
    nearest: int = 0

    @classmethod
    def within(
        cls,
        table: DecisionTable,
        scales: Mapping[str, Fraction],
        rule: str,
        radius: Fraction,
        strict: bool,
    ) -> "Granules":
        if radius:
            return cls(table, {name: each * radius for name, each in scales.items()}, rule, strict)
        # Half the least difference of two numbers puts all unequal ones beyond the distance 1.
        numeric = (each for each in table.columns if each.is_numeric)
        return cls(
            table, {each.name: Fraction(1, 2 * Numbers(each).denominator) for each in numeric}
        )

    @classmethod
    def of_nearest(
        cls, table: DecisionTable, scales: Mapping[str, Fraction], rule: str, k: int
    ) -> "Granules":
        """One factor on all scales changes no order, and brings each finite distance within 1."""
        widest = [
            Numbers(each).range / scales[each.name]
            for each in table.columns
            if each.is_numeric and scales[each.name]
        ]
        factor = math.ceil(sum(widest))
        if rule == "squares":
            factor = math.isqrt(math.ceil(sum(each**2 for each in widest))) + 1
        enlarged = {name: each * max(1, factor) for name, each in scales.items()}
        return cls(table, enlarged, rule, nearest=k)

    @property
    def are_blocks(self) -> bool:
        return self.scales is None and self.table.relation.partitions

    @cached_property
    def decision(self) -> Column:
        """The classes that occur, coded in sorted order, which no order of the rows changes."""
        column = self.table.require_decision()
        present: list[Any] = list(column.present_values())
        present.sort(key=lambda name: (0, name) if isinstance(name, Real) else (1, str(name)))
        position = {name: at for at, name in enumerate(present)}
        by_code = np.array([position.get(name, 0) for name in column.values], np.int32)
        return Column(column.name, by_code[column.codes], tuple(present))

    @property
    def classes(self) -> Integers:
        return self.decision.codes

    @cached_property
    def layout(self) -> Layout:
        members = min(self.nearest + 1, len(self.table)) if self.nearest else 0
        return self._distances.layout(members, self.strict)

    def counts(self, attributes: Sequence[int]) -> Integers:
        """For each object, how many of each class its granule holds."""
        size, classes = len(self.table), span_of(self.classes)
        if attributes and size and not self.are_blocks:
            return self._distances.class_counts(attributes, self.layout)
        columns = (self.table.columns[at].codes for at in attributes)
        blocks = refine(np.zeros(size, np.int64), columns)
        cells = np.bincount(blocks * classes + self.classes, minlength=span_of(blocks) * classes)
        return cells.reshape(span_of(blocks), classes)[blocks]

    @cached_property
    def _distances(self) -> Distances:
        axes = axes_of(self.table, self.scales or {})
        return Distances(axes, self.decision, self.rule)
