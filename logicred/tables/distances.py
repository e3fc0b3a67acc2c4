"""Distances between objects of different classes. Floats filter, and fractions settle close calls.

A *rule* combines the gaps on some attributes: their "sum", the sum of their "squares", their
"maximum", or one less the "product" of their similarities.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from logicred.runtime import deadline, workers
from logicred.sets.bitsets import Integers
from logicred.tables.column import Column
from logicred.tables.gaps import Axis, Floats, Gap
from logicred.tables.partition import refine

RULES = ("sum", "squares", "maximum", "product")

_CELLS_PER_PIECE = 1 << 27
_CELLS_PER_LIST = 1 << 21


class Distances:
    """A float distance of up to `reach` is within `margin` of the exact one.

    Objects are sorted by class inside, so that the rivals of each come in one or two runs.
    """

    def __init__(self, axes: Sequence[Axis], decision: Column, rule: str, reach: float) -> None:
        self.axes, self.rule, self.size = axes, rule, len(decision.codes)
        self._order = np.argsort(decision.codes, kind="stable")
        self._place, self._classes = self._order.argsort(), decision.codes
        self._labels = decision.codes[self._order]
        self._start = np.searchsorted(self._labels, self._labels, "right")
        self._places = np.array([axis.places[self._order] for axis in axes]).reshape(
            len(axes), self.size
        )
        errors = sum(1 + axis.magnitude for axis in axes)
        self.margin = 4e-15 * (1 + errors) * (1 + reach) * (1 + 1e-15 * errors)

    @property
    def count(self) -> int:
        """The number of pairs of different classes."""
        return int((self.size - self._start).sum())

    @cached_property
    def grid(self) -> Fraction:
        """Every distance is a multiple of this, or it is 0 where that would be too fine to help."""
        denominator = 1
        for axis in self.axes if self.rule != "product" else ():
            denominator = math.lcm(
                denominator, axis.step.denominator ** (1 + (self.rule == "squares"))
            )
            if denominator * self.margin > 1:
                return Fraction(0)
        return Fraction(self.rule != "product", denominator)

    def approaching(self, attributes: Sequence[int]) -> Iterator[Floats]:
        """Each object's distance to the nearest rival seen so far. The last has seen them all."""
        places, nearest = self._places[list(attributes)], np.full(self.size, np.inf)

        def prepare(rows: tuple[int, int]) -> Callable[[], Floats]:
            return partial(_nearest_piece, places, self.rule, self._start, *rows)

        costs = (self.size - self._start) * (len(places) + 2)
        queue = deque(workers.ranges(costs, _CELLS_PER_PIECE))
        pieces = len(queue)
        for done, found in enumerate(workers.spread(queue, prepare, ("nearest", 1))):
            deadline.check(f"comparing rows, {done / pieces:.0%}" * (pieces > 1))
            nearest = np.minimum(nearest, found)
            yield nearest[self._place]

    def nearest(self, attributes: Sequence[int]) -> Floats:
        return deque(self.approaching(attributes), maxlen=1)[0]

    def close(
        self, attributes: Sequence[int], objects: Integers, cutoffs: Floats
    ) -> Iterator[Integers]:
        """The pairs of each object with the rivals within its cutoff, in batches."""
        places, rows, done = self._places[list(attributes)], self._place[objects], 0
        step = max(1, _CELLS_PER_PIECE // (self.size * (len(places) + 2)))
        room = self.size + min(_CELLS_PER_LIST // max(1, len(self.axes)), len(rows) * self.size)
        while done < len(rows):
            some = slice(done, done + step)
            piece = partial(
                _close_piece, places, self.rule, self._labels, rows[some], cutoffs[some], room
            )
            pairs, count = workers.run(piece, ("close", 1))
            done += count
            yield self._order[pairs]

    def settled(
        self, attributes: Sequence[int], objects: Integers, nearest: Floats
    ) -> Iterator[tuple[int, int, Gap]]:
        """Each of these objects, its nearest rival, and their exact distance."""
        columns = [self.axes[at].column.codes for at in attributes]
        blocks = refine(np.zeros(self.size, np.int64), columns) if len(objects) else objects
        for pairs in self.close(attributes, objects, nearest[objects] + 2 * self.margin):
            for own in np.split(pairs, np.flatnonzero(np.diff(pairs[:, 0])) + 1):
                deadline.check()
                x, rivals = int(own[0, 0]), own[:, 1]
                if self.rule == "product" and not len(
                    rivals := self._most_similar(attributes, own)
                ):
                    yield x, int(own[0, 1]), Fraction(1)
                    continue
                if len(rivals) > 1:
                    rivals = rivals[np.unique(blocks[rivals], return_index=True)[1]]
                distance, y = min((self.exact(attributes, x, y), y) for y in rivals.tolist())
                yield x, y, distance

    def _most_similar(self, attributes: Sequence[int], pairs: Integers) -> Integers:
        """The rivals whose product may be the greatest, and above 0.

        On many attributes most products are 0 or tiny, and as distances they all look like 1.
        """
        alike = 1 - self.gaps(pairs)[:, list(attributes)]
        possible = alike.min(axis=1, initial=1) > -self.margin
        with np.errstate(divide="ignore"):
            least, most = (
                np.log((alike[possible] + error).clip(0)).sum(axis=1)
                for error in (-self.margin, self.margin)
            )
        return pairs[possible, 1][most + 1e-6 >= least.max(initial=-np.inf)]

    def gaps(self, pairs: Integers) -> Floats:
        """The float gaps of each pair on every attribute."""
        x, y = self._place[pairs.T]
        return np.nan_to_num(abs(self._places[:, x] - self._places[:, y])).T

    def terms(self, gaps: Floats) -> Floats:
        """What the gaps add to a distance, in a form that `total` can sum."""
        if self.rule == "product":
            return -np.log(np.maximum(1 - gaps, 1e-300))
        return gaps * gaps if self.rule == "squares" else gaps

    def total(self, sums: Floats) -> Floats:
        return -np.expm1(-sums) if self.rule == "product" else sums

    def exact(self, attributes: Sequence[int], x: int, y: int) -> Gap:
        gaps = [gap for at in attributes if (gap := self.axes[at].gap(x, y))]
        if self.rule == "product":
            return 1 - math.prod((max(0, 1 - gap) for gap in gaps), start=Fraction(1))
        if self.rule == "maximum":
            return max(gaps, default=Fraction(0))
        return sum((gap * gap for gap in gaps) if self.rule == "squares" else gaps, Fraction(0))


def _nearest_piece(places: Floats, rule: str, start: Integers, first: int, end: int) -> Floats:
    from logicred.tables.distances_kernel import find_nearest

    nearest = np.full(len(start), np.inf)
    find_nearest(places, RULES.index(rule), start, first, end, nearest)
    return nearest


def _close_piece(
    places: Floats, rule: str, labels: Integers, rows: Integers, cutoffs: Floats, room: int
) -> tuple[Integers, int]:
    from logicred.tables.distances_kernel import find_close

    pairs = np.empty((room, 2), np.intp)
    count, done = find_close(places, RULES.index(rule), labels, rows, cutoffs, pairs)
    return pairs[:count], done
