"""Exact costs as whole-number weights that are small enough for a floating-point solver.

HiGHS discards a branch whose bound passes the best weight less 1, plus a tolerance. That is safe
only while rounding errors in the *total* weight stay far below the tolerance, and the tolerance
times the total stays far below 1. So it never sees totals beyond `SAFE_TOTAL`.

Finer costs are rounded down to a grid, so that a bound on the weight is a bound on the cost. Once
the least weight W is known, the objective is *refined*: a new variable takes the excess of the
weight over W, and together with the remainders of the costs it makes the next objective, on a far
finer grid. The rounds are added up in fractions, and a few make any costs exact.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

SAFE_TOTAL = 100_000


def common_unit(costs: Sequence[Fraction]) -> Fraction:
    """The greatest fraction of which all costs are whole multiples, or 1 if all are 0."""
    distinct = set(costs)
    numerator = math.gcd(*(cost.numerator for cost in distinct))
    return Fraction(numerator or 1, math.lcm(*(cost.denominator for cost in distinct)))


@dataclass(frozen=True)
class Round:
    """An earlier objective: its weights, the least total of any set, and the most useful excess."""

    weights: tuple[int, ...]
    least: int
    most_excess: int


@dataclass(frozen=True)
class Objective:
    """A set costs `floor`, plus the `costs` of its attributes and of its excess in each round.

    Sets that cost more than `ceiling` are of no use. They may be ruled out, or count as cheaper
    than they are, though still above it.
    """

    costs: tuple[Fraction, ...]
    ceiling: Fraction
    floor: Fraction = Fraction(0)
    rounds: tuple[Round, ...] = ()

    @cached_property
    def unit(self) -> Fraction:
        """The cost that a weight of 1 stands for.

        The unit of the dearer costs is taken if all remainders together come to less, since a
        solver is quickest on small weights. One tiny cost then does not scale up all the others.
        """
        room = self.ceiling - self.floor
        counts = Counter(cost for cost in self.costs if 0 < cost <= room)
        unit = Fraction(0)
        for cost in sorted(counts, reverse=True):
            if unit == (unit := common_unit([unit, cost])):
                continue
            if room > unit * SAFE_TOTAL:
                finest = common_unit(list(counts))  # so that the remainders are whole in it too
                return math.ceil(room / SAFE_TOTAL / finest) * finest
            if sum(each % unit * count for each, count in counts.items()) < unit:
                break
        return unit or min(filter(None, self.costs), default=Fraction(1))

    @cached_property
    def weights(self) -> tuple[int, ...]:
        too_dear = (self.ceiling - self.floor) // self.unit + 1
        return tuple(min(cost // self.unit, too_dear) for cost in self.costs)

    def least_cost(self, weight: float) -> Fraction | float:
        """What a set of at least this weight costs at least."""
        return math.inf if math.isinf(weight) else self.floor + int(weight) * self.unit

    def refined(self, least: int, ceiling: Fraction) -> "Objective":
        """The same costs on a finer grid, given that no set weighs less than `least`."""
        pairs = zip(self.costs, self.weights, strict=True)
        remainders = [cost - weight * self.unit for cost, weight in pairs]
        if not any(0 < each <= ceiling - self.floor for each in remainders):
            return self
        floor = self.floor + least * self.unit
        this_round = Round(self.weights, least, most_excess=(ceiling - floor) // self.unit)
        finer = Objective((*remainders, self.unit), ceiling, floor, (*self.rounds, this_round))
        return finer if finer.unit < self.unit else self
