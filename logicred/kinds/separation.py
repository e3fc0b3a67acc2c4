"""The criterion that objects stay far enough from all their rivals, where gaps add up.

No single attribute need settle a pair, so a pair has no one clause. A set that fails on a pair is
grown for as long as it still does, and what stays outside is a clause.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from logicred.kinds.criterion import Criterion, Evidence
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers
from logicred.sets.clauses import Clauses
from logicred.sets.thresholds import Thresholds
from logicred.tables.distances import Distances
from logicred.tables.gaps import Floats

_OBJECTS_PER_FAILURE = 64
_MOST_TERMS = 1 << 24


@dataclass(frozen=True, eq=False)
class Separation(Criterion):
    """Each object's rivals must lie at a distance of its need or more or, if `strictly`, beyond it.

    `needs` are floats, and -1 where an object has none. `exact_need` gives the fraction.
    """

    distances: Distances
    needs: Floats
    exact_need: Callable[[int], Fraction]
    strictly: bool
    grid: Fraction
    """Distances and needs are multiples of this, or it is 0."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "width", len(self.distances.axes))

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
        """How many failing pairs each attribute would settle. If none does, how near it comes."""
        if not len(missed := self.missed(attributes)):
            return np.zeros(self.width, np.int64)
        held, distances = list(bitsets.members(attributes)), self.distances
        settled, objects = np.zeros(self.width, np.int64), np.flatnonzero(self.needs >= 0)
        for pairs in distances.close(held, objects, self._limits[objects]):
            terms = distances.terms(distances.gaps(pairs))
            totals = distances.total(terms + terms[:, held].sum(axis=1, keepdims=True))
            settled += (totals > self._limits[pairs[:, :1]]).sum(axis=0)
        settled[held] = 0
        return settled if settled.any() else bitsets.frequencies(missed.sets, self.width)

    @cached_property
    def thresholds(self) -> Thresholds | None:
        distances, everything = self.distances, range(self.width)
        if distances.rule == "product" or distances.count * self.width > _MOST_TERMS:
            return None
        objects = np.flatnonzero(self.needs >= 0)
        lists = distances.close([], objects, np.zeros(len(objects)))
        x, y = np.concatenate([np.zeros((0, 2), np.intp), *lists]).T
        firmer = (self.needs[x] > self.needs[y]) | ((self.needs[x] == self.needs[y]) & (x < y))
        alike = self.strictly | self._ties_are_exact | (self.needs[x] == 1)
        pairs = np.stack([x, y], axis=1)[
            firmer | (~alike & (abs(self.needs[x] - self.needs[y]) <= 2 * self._margin))
        ]
        terms, needs = distances.terms(distances.gaps(pairs)), self.needs[pairs[:, 0]]
        np.minimum(terms, needs[:, None] + 1, out=terms)
        if self._ties_are_exact:
            return Thresholds(terms, self._limits[pairs[:, 0]], 0)
        # The pair that sets an object's need meets it only with every attribute on which it
        # differs.
        tight, forced = np.zeros(len(pairs), np.bool_), set()
        for at in np.flatnonzero(terms.sum(axis=1) <= needs + self._margin).tolist():
            deadline.check()
            one, other = pairs[at].tolist()
            if distances.exact(everything, one, other) == self.exact_need(one):
                tight[at] = True
                forced |= {each for each in everything if distances.axes[each].gap(one, other)}
        units = np.arange(self.width) == np.array(sorted(forced), np.intp)[:, None]
        terms = np.concatenate([units, terms[~tight]])
        needs = np.append([0.5] * len(units), needs[~tight])
        return Thresholds(terms, needs, self._margin)

    @property
    def _margin(self) -> float:
        return 2 * self.distances.margin  # a need may itself be a float distance

    @property
    def _ties_are_exact(self) -> bool:
        """Whether distances are so coarse that a close call can only be a tie."""
        return self.grid > 4 * self._margin

    @cached_property
    def _limits(self) -> Floats:
        """A pair fails up to this distance, if close calls are ties."""
        return self.needs + (2 * self._margin if self.strictly else -2 * self._margin)

    def _failing(self, attributes: int, most: int) -> Integers:
        """Pairs that fail, of up to so many objects: none exactly if the set preserves."""
        held, distances = list(bitsets.members(attributes)), self.distances
        sure = self._limits if self._ties_are_exact else self.needs - self._margin
        for nearest in distances.approaching(held):
            if len(objects := np.flatnonzero(nearest < sure)):
                objects = objects[
                    np.argsort(nearest[objects] - sure[objects], kind="stable")[:most]
                ]
                pairs = next(distances.close(held, objects, nearest[objects]))
                return pairs[np.sort(np.unique(pairs[:, 0], return_index=True)[1])]
        doubtful = np.flatnonzero(
            (nearest <= self.needs + self._margin) & (not self._ties_are_exact)
        )
        for x, y, distance in distances.settled(held, doubtful, nearest):
            if distance < self.exact_need(x) or (self.strictly and distance == self.exact_need(x)):
                return np.array([[x, y]])
        return np.zeros((0, 2), np.intp)

    def _clauses(self, attributes: int, pairs: Integers) -> Clauses:
        """Each pair still fails with the attributes that add least. The others are its clause."""
        distances, held = self.distances, list(bitsets.members(attributes))
        terms = distances.terms(distances.gaps(pairs))
        start = terms[:, held].sum(axis=1, keepdims=True)
        terms[:, held] = 0
        order = terms.argsort(axis=1)
        totals = distances.total(start + np.take_along_axis(terms, order, 1).cumsum(axis=1))
        sure = self._limits if self._ties_are_exact else self.needs - self._margin
        outside = np.empty(terms.shape, np.bool_)
        np.put_along_axis(outside, order, totals >= sure[pairs[:, :1]], 1)
        outside[:, held] = False
        for row, at in zip(*np.nonzero(outside & (terms == 0)), strict=True):
            outside[row, at] = bool(distances.axes[at].gap(*pairs[row]))
        return Clauses(bitsets.from_flags(outside), pairs)
