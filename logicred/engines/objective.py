"""Exact costs as whole-number weights that a floating-point solver can be trusted with.

Costs too far apart for one grid are rounded down to a coarse one, so a bound on the weight stays a
bound on the cost. Once the least weight W is known, the objective can be *refined*: a new variable
takes the excess of the weight over W, and with the remainders of the costs it makes the next
objective, on a far finer grid. A few rounds make any costs exact.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

_EXACT_WEIGHT = 10_000_000  # up to this, the solver's tolerances cannot add up to one unit
_ROUNDED_WEIGHT = 100_000  # these may come to stand in a constraint, which is less forgiving


def grid_unit(costs: Sequence[Fraction], exact: int, rounded: int) -> Fraction:
    """The unit that makes all costs whole, if they stay within `exact`; else one for `rounded`."""
    distinct = set(costs)
    denominator = math.lcm(*(cost.denominator for cost in distinct))
    divisor = Fraction(math.gcd(*(int(cost * denominator) for cost in distinct)), denominator)
    dearest = max(distinct, default=Fraction(0))
    if dearest <= divisor * exact:
        return divisor or Fraction(1)
    return math.ceil(dearest / divisor / rounded) * divisor


@dataclass(frozen=True)
class Objective:
    """A set costs `floor` plus the `costs` of its attributes and of each round's excess."""

    costs: tuple[Fraction, ...]
    floor: Fraction = Fraction(0)
    rounds: tuple[tuple[tuple[int, ...], int], ...] = ()
    """The weights of each earlier round, and their least total."""

    @cached_property
    def unit(self) -> Fraction:
        return grid_unit(self.costs, _EXACT_WEIGHT, _ROUNDED_WEIGHT)

    @cached_property
    def weights(self) -> tuple[int, ...]:
        return tuple(cost // self.unit for cost in self.costs)

    def least_cost(self, weight: float) -> Fraction | float:
        return math.inf if math.isinf(weight) else self.floor + int(weight) * self.unit

    def refined(self, least: int) -> "Objective":
        """The same costs on a finer grid, given that no set weighs less than this."""
        remainders = tuple(cost % self.unit for cost in self.costs)
        if not any(remainders):
            return self
        floor = self.floor + least * self.unit
        return Objective((*remainders, self.unit), floor, (*self.rounds, (self.weights, least)))
