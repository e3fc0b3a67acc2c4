"""Distances between objects. Floats filter, and integers settle close calls.

A *rule* combines the gaps on some attributes: their "sum", the sum of their "squares", their
"maximum", or one less the "product" of their similarities.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from logicred.runtime import deadline, workers
from logicred.sets.bitsets import Flags, Floats, Integers
from logicred.tables.column import Column
from logicred.tables.gaps import Axis, BigIntegers
from logicred.tables.kernel_inputs import Layout
from logicred.tables.partition import refine

RULES = ("sum", "squares", "maximum", "product")

_CELLS_PER_PIECE = 1 << 27
_CELLS_PER_LIST = 1 << 21
_CLOSE_CALLS_PER_PIECE = 1 << 14
_FEW_VALUES = 1000
_LEAST_GAP = 1e-150  # its square is still above 0


class Distances:
    """A float distance of up to 1 is within `margin` of the exact one. Larger ones decide alike.

    A *rival* of an object is one of another class. Objects are sorted by class inside, so that the
    rivals of each come in one or two runs.
    """

    def __init__(self, axes: Sequence[Axis], decision: Column, rule: str) -> None:
        self.axes, self.rule, self.size = axes, rule, len(decision.codes)
        self.power = 2 if rule == "squares" else 1
        self._order = np.argsort(decision.codes, kind="stable")
        self._position = self._order.argsort()
        self._labels = decision.codes[self._order]
        self._start = np.searchsorted(self._labels, self._labels, "right")
        self._places = np.array([axis.places[self._order] for axis in axes]).reshape(
            len(axes), self.size
        )
        errors = sum(1 + axis.magnitude for axis in axes)
        self.margin = 8e-15 * (1 + errors) * (1 + 1e-15 * errors)

    @property
    def count(self) -> int:
        """The number of pairs of different classes."""
        return int((self.size - self._start).sum())

    @cached_property
    def grid(self) -> Fraction:
        """A fraction of which every distance is a multiple, or 0 if it is finer than the margin."""
        return self._grid_of(self.axes)

    def _grid_of(self, axes: Sequence[Axis]) -> Fraction:
        if self.rule == "product":
            return Fraction(0)
        denominator = 1
        for axis in axes:
            denominator = math.lcm(denominator, axis.step.denominator**self.power)
            if denominator > 1 / self.margin:
                return Fraction(0)
        return Fraction(1, denominator)

    def approaching(self, attributes: Sequence[int]) -> Iterator[Floats]:
        """Each object's distance to its nearest rival so far, after each share of the pairs."""
        places, unlike = self._places[list(attributes)], self._unlike[list(attributes)]
        nearest = np.full(self.size, np.inf)

        def prepare(rows: tuple[int, int]) -> Callable[[], Floats]:
            return partial(_nearest_piece, places, unlike, self.rule, self._start, *rows)

        costs = (self.size - self._start) * (len(places) + 2)
        queue = deque(workers.ranges(costs, _CELLS_PER_PIECE))
        pieces = len(queue)
        for done, found in enumerate(workers.spread(queue, prepare, ("nearest", 1))):
            deadline.check(f"comparing rows, {done / pieces:.0%}" if pieces > 1 else "")
            nearest = np.minimum(nearest, found)
            yield nearest[self._position]

    def nearest(self, attributes: Sequence[int]) -> Floats:
        return deque(self.approaching(attributes), maxlen=1)[0]

    def close(
        self, attributes: Sequence[int], objects: Integers, cutoffs: Floats
    ) -> Iterator[Integers]:
        """The pairs of each object with the rivals within its cutoff, in batches."""
        places, unlike = self._places[list(attributes)], self._unlike[list(attributes)]
        rows, done = self._position[objects], 0
        step = max(1, _CELLS_PER_PIECE // (self.size * (len(places) + 2)))
        room = self.size + min(_CELLS_PER_LIST // max(1, len(self.axes)), len(rows) * self.size)
        while done < len(rows):
            deadline.check()
            some = slice(done, done + step)
            piece = partial(
                _close_piece,
                places,
                unlike,
                self.rule,
                self._labels,
                rows[some],
                cutoffs[some],
                room,
            )
            pairs, count = workers.run(piece, ("close", 1))
            done += count
            yield self._order[pairs]

    def settled(
        self, attributes: Sequence[int], objects: Integers, nearest: Floats
    ) -> Iterator[tuple[int, int, Fraction]]:
        """Each of these objects, its nearest rival, and their exact distance."""
        if not len(objects):
            return
        blocks = refine(np.zeros(self.size, np.int64), self._ranks[list(attributes)] + 1)
        for pairs in self.close(attributes, objects, nearest[objects] + 2 * self.margin):
            # Identical rivals are equally far, so one of each block will do.
            keys = pairs[:, 0] * self.size + blocks[pairs[:, 1]]
            pairs = pairs[np.unique(keys, return_index=True)[1]]
            if self.rule == "product":
                pairs = self._most_similar(attributes, pairs)
            numerators, denominator = self._exact(attributes, pairs)
            for first, end in pairwise([*_first_of_each(pairs).tolist(), len(pairs)]):
                deadline.check()
                x, y = pairs[least := first + numerators[first:end].argmin()].tolist()
                yield x, y, Fraction(numerators[least], denominator)

    def layout(self, members: int, strict: bool) -> Layout:
        labels = self._labels.astype(np.int64)
        starts = np.append(0, np.cumsum(np.bincount(labels)))
        ranks, rule = self._ranks.take(self._order, axis=1), RULES.index(self.rule)
        grid = float(self.grid)
        return Layout(self._places, ranks, labels, starts, rule, members, strict, self.margin, grid)

    def class_counts(self, attributes: Sequence[int], layout: Layout) -> Integers:
        """For each object, exactly how many of each class its granule holds."""
        grid = float(self._grid_of([self.axes[at] for at in attributes]))
        layout = layout._replace(places=self._places[list(attributes)], grid=grid)
        counts, done = np.zeros((self.size, len(layout.starts) - 1), np.int64), 0
        step = max(1, _CELLS_PER_PIECE // (self.size * (len(attributes) + 8)))
        while done < self.size:
            rows = done, min(done + step, self.size)
            pairs, done = workers.run(partial(_count_piece, layout, *rows, counts), ("count", 1))
            if len(pairs):
                x, y = pairs[self._belong(attributes, layout, pairs, counts)].T
                np.add.at(counts, (x, layout.labels[y]), 1)
        return counts[self._position]

    def _belong(
        self, attributes: Sequence[int], layout: Layout, pairs: Integers, counts: Integers
    ) -> Flags:
        """Which close calls lie in their first object's granule, given those that surely do."""
        numerators, denominator = self._exact(attributes, self._order[pairs])
        if not layout.members:
            return numerators < denominator if layout.strict else numerators <= denominator
        firsts, distances = _first_of_each(pairs), numerators.tolist()
        lacking = layout.members - counts[pairs[firsts, 0]].sum(axis=1)
        runs = zip(pairwise([*firsts.tolist(), len(pairs)]), lacking.tolist(), strict=True)
        edges = [sorted(distances[first:end])[count - 1] for (first, end), count in runs]
        return numerators <= np.array(edges, object).repeat(np.diff(firsts, append=len(pairs)))

    def exact(self, attributes: Sequence[int], x: int, y: int) -> Fraction:
        """The distance of two objects, where an infinite gap counts as `FAR`."""
        numerators, denominator = self._exact(attributes, np.array([[x, y]]))
        return Fraction(numerators[0], denominator)

    def gaps(self, pairs: Integers) -> Floats:
        """The float gaps of each pair on every attribute. They are 0 where the exact ones are."""
        x, y = self._position[pairs.T]
        gaps = np.maximum(abs(self._places[:, x] - self._places[:, y]), _LEAST_GAP)
        return np.where(self._differ(pairs), gaps, 0).T

    def terms(self, gaps: Floats) -> Floats:
        """What each gap adds to a sum, which `total` then turns into the distance."""
        if self.rule == "product":
            return -np.log1p(-np.minimum(gaps, np.nextafter(1, 0)))
        return gaps * gaps if self.rule == "squares" else gaps

    def total(self, sums: Floats) -> Floats:
        return -np.expm1(-sums) if self.rule == "product" else sums

    @cached_property
    def _unlike(self) -> Floats:
        """For the product rule, the float gap past which a similarity is surely 0, by attribute.

        Where the steps are coarse, a gap within the margin of 1 is 1. Ties come from columns of few
        values, so the steps of the others are not worked out.
        """
        unlike = np.full(len(self.axes), 1 + self.margin)
        for at, axis in enumerate(self.axes if self.rule == "product" else ()):
            if len(axis.column.values) < _FEW_VALUES and axis.step.denominator < 0.5 / self.margin:
                unlike[at] = 1 - self.margin
        return unlike

    @cached_property
    def _ranks(self) -> Integers:
        return np.array([axis.ranks for axis in self.axes], np.int32).reshape(-1, self.size)

    def _differ(self, pairs: Integers) -> Flags:
        """By attribute and pair, whether the gap is above 0."""
        mine, theirs = self._ranks[:, pairs[:, 0]], self._ranks[:, pairs[:, 1]]
        return (mine != theirs) & (mine >= 0) & (theirs >= 0)

    def _exact(self, attributes: Sequence[int], pairs: Integers) -> tuple[BigIntegers, int]:
        """The distances of the pairs, as numerators over one denominator."""
        differ = self._differ(pairs)
        matter = [at for at in attributes if differ[at].any()]
        denominators = [self.axes[at].step.denominator ** self.power for at in matter]
        common = math.prod(denominators) if self.rule == "product" else math.lcm(*denominators)
        distances = np.zeros(len(pairs), object)
        for at, denominator in zip(matter, denominators, strict=True):
            deadline.check()
            some = differ[at]
            gaps, before = self.axes[at].exact_gaps(*pairs[some].T), distances[some]
            if self.rule == "product":
                # Each denominator is a factor of `common`, so the division leaves nothing over.
                gaps[gaps > denominator] = denominator
                distances[some] = before + (common - before) // denominator * gaps
            else:
                combine = np.maximum if self.rule == "maximum" else np.add
                distances[some] = combine(before, gaps**self.power * (common // denominator))
        return distances, common

    def _most_similar(self, attributes: Sequence[int], pairs: Integers) -> Integers:
        """The pairs whose product of similarities may be the greatest of their first object.

        On many attributes most products are tiny, and as distances they all look like 1.
        """
        alike = 1 - self.gaps(pairs)[:, list(attributes)]
        with np.errstate(divide="ignore"):
            least, most = (
                np.log((alike + error).clip(0)).sum(axis=1) for error in (-self.margin, self.margin)
            )
        firsts = _first_of_each(pairs)
        assured = np.maximum.reduceat(least, firsts).repeat(np.diff(firsts, append=len(pairs)))
        return pairs[most + 1e-6 >= assured]


def _first_of_each(pairs: Integers) -> Integers:
    """Where the pairs of each object begin."""
    return np.flatnonzero(np.diff(pairs[:, 0], prepend=-1))


def _nearest_piece(
    places: Floats, unlike: Floats, rule: str, start: Integers, first: int, end: int
) -> Floats:
    from logicred.tables.distances_kernel import find_nearest

    nearest = np.full(len(start), np.inf)
    find_nearest(places, unlike, RULES.index(rule), start, first, end, nearest)
    return nearest


def _count_piece(layout: Layout, first: int, end: int, counts: Integers) -> tuple[Integers, int]:
    from logicred.tables.distances_kernel import count_granules

    pairs = np.empty((len(counts) + _CLOSE_CALLS_PER_PIECE, 2), np.intp)
    count, done = count_granules(layout, first, end, counts, pairs)
    return pairs[:count], done


def _close_piece(
    places: Floats,
    unlike: Floats,
    rule: str,
    labels: Integers,
    rows: Integers,
    cutoffs: Floats,
    room: int,
) -> tuple[Integers, int]:
    from logicred.tables.distances_kernel import find_close

    pairs = np.empty((room, 2), np.intp)
    count, done = find_close(places, unlike, RULES.index(rule), labels, rows, cutoffs, pairs)
    return pairs[:count], done
