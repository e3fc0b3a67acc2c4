"""The criterion that objects stay far enough from all their rivals, where gaps add up.

A pair may need several attributes together, so it has no single clause. To learn a clause from a
set that fails on a pair, add attributes for as long as the pair still fails. The attributes that
remain outside are the clause.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from logicred.kinds.criterion import Criterion, Evidence, Form
from logicred.sets import bitsets
from logicred.sets.bitsets import Floats, Integers
from logicred.sets.clauses import Clauses
from logicred.sets.thresholds import ExactTerms, Thresholds
from logicred.tables.distances import Distances
from logicred.tables.gaps import BigIntegers, chunks

_OBJECTS_PER_FAILURE = 64
_MOST_TERMS = 1 << 24
_LARGEST_TERM = 4  # any term above 1 meets a need alone; this cap gave the quickest searches


@dataclass(frozen=True, eq=False)
class Separation(Criterion):
    """Each object's rivals must lie at a distance of its need or more or, if `strictly`, beyond it.

    A need is above 0 and at most 1, or None for an object outside the positive region.
    """

    distances: Distances
    needs: Sequence[Fraction | None]
    strictly: bool

    monotone = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "width", len(self.distances.axes))

    @property
    def form(self) -> Form:
        """Products are no sums, and too many terms cannot be held. Those leave only the test."""
        distances = self.distances
        if distances.rule == "product" or distances.count * self.width > _MOST_TERMS:
            return "test"
        return "sums"

    def preserves(self, attributes: int) -> bool:
        return not len(self._failing(attributes, 1))

    def failure(self, attributes: int) -> Evidence | None:
        if not len(pairs := self._failing(attributes, 1)):
            return None
        x, y = pairs[0].tolist()
        return Evidence((x, y), bitsets.unpack(self._clauses(attributes, pairs[:1]).sets)[0])

    def missed(self, attributes: int) -> Clauses:
        return self._clauses(attributes, self._failing(attributes, _OBJECTS_PER_FAILURE))

    def needed(self, attributes: int) -> dict[int, Evidence]:
        return {at: Evidence(each.pair) for at, each in super().needed(attributes).items()}

    def gains(self, attributes: int) -> Integers:
        """How many failing pairs each attribute would separate, or else clauses it would meet."""
        if not len(missed := self.missed(attributes)):
            return np.zeros(self.width, np.int64)
        held, distances = list(bitsets.members(attributes)), self.distances
        settled, objects = np.zeros(self.width, np.int64), np.flatnonzero(self._needs >= 0)
        for pairs in distances.close(held, objects, self._limits[objects]):
            terms = distances.terms(distances.gaps(pairs))
            totals = distances.total(terms + terms[:, held].sum(axis=1, keepdims=True))
            settled += (totals > self._limits[pairs[:, :1]]).sum(axis=0)
        settled[held] = 0
        return settled if settled.any() else bitsets.frequencies(missed.sets, self.width)

    @cached_property
    def thresholds(self) -> Thresholds:
        distances = self.distances
        objects = np.flatnonzero(self._needs >= 0)
        lists = distances.close([], objects, np.zeros(len(objects)))
        pairs = np.concatenate([np.zeros((0, 2), np.intp), *lists])
        # A pair is listed from both of its objects, and the greater need implies the lesser.
        ranks = np.argsort(sorted(range(distances.size), key=lambda x: (self.needs[x] or 0, -x)))
        pairs = pairs[ranks[pairs[:, 0]] > ranks[pairs[:, 1]]]
        terms = np.empty((len(pairs), self.width))
        for some in chunks(len(pairs)):
            terms[some] = np.minimum(distances.terms(distances.gaps(pairs[some])), _LARGEST_TERM)
        if self._close_calls_are_ties:
            return Thresholds(terms, self._limits[pairs[:, 0]], 0, self._exact_terms(pairs, 0))
        # A search keeps running sums of a row's terms, and each step rounds them once more.
        margin = self._margin + 2.3e-16 * self.width * float(terms.sum(axis=1).max(initial=0))
        return Thresholds(terms, self._needs[pairs[:, 0]], margin, self._exact_terms(pairs, margin))

    def _exact_terms(self, pairs: Integers, margin: float) -> ExactTerms:
        axes, size = self.distances.axes, self.distances.size
        cells = np.zeros((self.width, size), object)
        for at, axis in enumerate(axes):
            if axis.scale:
                numerators = axis.numbers.numerators[axis.column.codes]
                cells[at] = (numerators - axis.numbers.ordered[0]) * axis.step.numerator
        denominators = [axis.step.denominator**self.distances.power for axis in axes]
        needs = [(need or 0).as_integer_ratio() for need in self.needs]
        common, most = 1, 1 / (4 * margin) if margin else math.inf
        for denominator in sorted(denominators):
            if (multiple := math.lcm(common, denominator)) < most:
                common = multiple
        return ExactTerms(
            np.ascontiguousarray(pairs),
            _digits(cells),
            _digits(np.array(denominators, object)),
            _digits(np.array(needs, object)),
            np.array([common % each == 0 for each in denominators], np.bool_),
            np.array([math.lcm(common, each) < most for _, each in needs], np.bool_),
            self.distances.power,
            self.strictly,
        )

    @cached_property
    def _needs(self) -> Floats:
        return np.array([-np.inf if need is None else float(need) for need in self.needs])

    @property
    def _margin(self) -> float:
        return 2 * self.distances.margin  # a need may itself be a float distance

    @property
    def _close_calls_are_ties(self) -> bool:
        """Whether distances lie on a grid that is coarser than the margin. Needs lie on it too."""
        return self.distances.grid > 4 * self._margin

    @cached_property
    def _limits(self) -> Floats:
        """A pair fails up to this distance, if close calls are ties."""
        return self._needs + (2 * self._margin if self.strictly else -2 * self._margin)

    @cached_property
    def _failing_below(self) -> Floats:
        """A pair surely fails if its float distance is less than this."""
        return self._limits if self._close_calls_are_ties else self._needs - self._margin

    def _failing(self, attributes: int, most: int) -> Integers:
        """One failing pair for each of at `most` this many objects. Empty if the set preserves."""
        held, distances = list(bitsets.members(attributes)), self.distances
        sure = self._failing_below
        for nearest in distances.approaching(held):
            if len(objects := np.flatnonzero(nearest < sure)):
                objects = objects[
                    np.argsort(nearest[objects] - sure[objects], kind="stable")[:most]
                ]
                pairs = next(distances.close(held, objects, nearest[objects]))
                return pairs[np.sort(np.unique(pairs[:, 0], return_index=True)[1])]
        if self._close_calls_are_ties:
            return np.zeros((0, 2), np.intp)
        doubtful = np.flatnonzero(nearest <= self._needs + self._margin)
        failing = (
            (x, y)
            for x, y, distance in distances.settled(held, doubtful, nearest)
            if distance < (self.needs[x] or 0) or (self.strictly and distance == self.needs[x])
        )
        return np.array(list(islice(failing, most)), np.intp).reshape(-1, 2)

    def _clauses(self, attributes: int, pairs: Integers) -> Clauses:
        """A clause for each pair: the attributes left after adding the smallest terms that fit."""
        distances, held = self.distances, list(bitsets.members(attributes))
        terms = distances.terms(distances.gaps(pairs))
        start = terms[:, held].sum(axis=1, keepdims=True)
        terms[:, held] = 0
        order = terms.argsort(axis=1)
        totals = distances.total(start + np.take_along_axis(terms, order, 1).cumsum(axis=1))
        outside = np.empty(terms.shape, np.bool_)
        np.put_along_axis(outside, order, totals >= self._failing_below[pairs[:, :1]], 1)
        return Clauses(bitsets.from_flags(outside & (terms > 0)), pairs)


def _digits(integers: BigIntegers) -> NDArray[np.uint16]:
    """The digits of integers from 0 up in base 2¹⁶, along one more axis and lowest first."""
    flat = integers.ravel()
    length = flat.max(initial=0).bit_length() // 16 + 1
    data = b"".join(
        each.to_bytes(2 * length, "little") for some in chunks(len(flat)) for each in flat[some]
    )
    return np.frombuffer(data, "<u2").astype(np.uint16).reshape(*integers.shape, length)
