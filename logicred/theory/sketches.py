"""Small tables as nested tuples, which are cheap to enumerate, compare and shrink.

Each attribute is a *scale*, a tuple of columns from fine to coarse. In an ordinary table every
scale has one column.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, islice, pairwise, permutations, product
from typing import NamedTuple, TypeAlias

import numpy as np

from logicred.multiscale.table import MultiScaleTable
from logicred.tables.column import Column
from logicred.tables.table import DecisionTable

Cells: TypeAlias = tuple[int, ...]
Scale: TypeAlias = tuple[Cells, ...]

_ROW_ORDERS_TRIED = 720  # trying fewer than all only skips fewer tables


class Sketch(NamedTuple):
    scales: tuple[Scale, ...]
    decisions: Cells


@dataclass(frozen=True)
class Space:
    """The values, classes and levels that tables may have. Without `levels` they are ordinary."""

    values: int
    classes: int
    levels: int | None

    def table(self, sketch: Sketch) -> DecisionTable | MultiScaleTable:
        scales = tuple(
            tuple(_column(f"a{number}", cells, self.values) for cells in scale)
            for number, scale in enumerate(sketch.scales, 1)
        )
        columns, rows = tuple(each[0] for each in scales), np.arange(len(sketch.decisions))
        finest = DecisionTable(columns, _column("d", sketch.decisions, self.classes), "value", rows)
        return finest if self.levels is None else MultiScaleTable(finest, scales)

    def all_of(self, objects: int, attributes: int, *, symmetric: bool) -> Iterator[Sketch]:
        """Every table of this shape or, if `symmetric`, one or more up to order and names."""
        if not symmetric:
            for scales in product(list(self._scales(objects)), repeat=attributes):
                for decisions in product(range(self.classes), repeat=objects):
                    yield Sketch(scales, decisions)
            return
        plain = sorted({tuple(map(_renamed, scale)) for scale in self._scales(objects)})
        classes = sorted(set(map(_renamed, product(range(self.classes), repeat=objects))))
        orders = list(islice(permutations(range(objects)), _ROW_ORDERS_TRIED))
        for decisions in classes:
            images = {order: _renamed(tuple(decisions[at] for at in order)) for order in orders}
            if min(images.values()) < decisions:
                continue
            keeping = [order for order in orders if images[order] == decisions]
            for scales in combinations_with_replacement(plain, attributes):
                if all(_reordered(scales, order) >= scales for order in keeping):
                    yield Sketch(scales, decisions)

    def random(self, objects: int, attributes: int, rng: random.Random) -> Sketch:
        """A table with any number of the values and classes, in which rows often repeat."""
        values, classes = (rng.randint(min(2, most), most) for most in (self.values, self.classes))
        rows = rng.choice([range(objects), rng.choices(range(objects), k=objects)])

        def scale() -> Scale:
            cells = rng.choices(range(values), k=objects)
            columns = [tuple(cells[row] for row in rows)]
            for _ in range(rng.randrange(self.levels or 1)):
                parents = rng.choices(range(self.values), k=self.values)
                columns.append(tuple(parents[value] for value in columns[-1]))
            return tuple(columns)

        decisions = tuple(rng.choices(range(classes), k=objects))
        return Sketch(tuple(scale() for _ in range(attributes)), decisions)

    def _scales(self, objects: int) -> Iterator[Scale]:
        scales: list[Scale] = [(cells,) for cells in product(range(self.values), repeat=objects)]
        yield from scales
        for _ in range((self.levels or 1) - 1):
            scales = [(*scale, coarse) for scale in scales for coarse in self._coarser(scale[-1])]
            yield from scales

    def _coarser(self, cells: Cells) -> Iterator[Cells]:
        plain = _renamed(cells)
        for parents in product(range(self.values), repeat=max(plain) + 1):
            yield tuple(parents[value] for value in plain)


def smaller(sketch: Sketch) -> Iterator[Sketch]:
    """The sketch with one object, attribute or level less, or with one value lowered to 0."""
    scales, decisions = sketch
    for at in range(len(decisions) if len(decisions) > 1 else 0):
        cut = tuple(tuple(cells[:at] + cells[at + 1 :] for cells in scale) for scale in scales)
        yield Sketch(cut, decisions[:at] + decisions[at + 1 :])
    for at, scale in enumerate(scales):
        if len(scales) > 1:
            yield Sketch(scales[:at] + scales[at + 1 :], decisions)
        for level, cells in enumerate(scale):
            for stand_in in [(), *((each,) for each in _lowered(cells))]:
                simpler = scale[:level] + stand_in + scale[level + 1 :]
                if simpler and _nests(simpler):
                    yield Sketch((*scales[:at], simpler, *scales[at + 1 :]), decisions)
    yield from (Sketch(scales, each) for each in _lowered(decisions))


def _lowered(cells: Cells) -> Iterator[Cells]:
    return ((*cells[:at], 0, *cells[at + 1 :]) for at, value in enumerate(cells) if value)


def _nests(scale: Scale) -> bool:
    return all(
        len(set(zip(fine, coarse, strict=True))) == len(set(fine))
        for fine, coarse in pairwise(scale)
    )


def _renamed(cells: Cells) -> Cells:
    """The same partition, with values numbered in order of first appearance."""
    names: dict[int, int] = {}
    return tuple([names.setdefault(value, len(names)) for value in cells])


def _reordered(scales: tuple[Scale, ...], order: Cells) -> tuple[Scale, ...]:
    moved = (
        tuple(_renamed(tuple(cells[at] for at in order)) for cells in scale) for scale in scales
    )
    return tuple(sorted(moved))


def _column(name: str, cells: Cells, values: int) -> Column:
    """All values are declared, so that a claim may name a class that this table lacks."""
    return Column(name, np.array(cells, np.int32), tuple(range(values)))
