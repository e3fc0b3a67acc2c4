"""Real numbers that are sums of logarithms of primes, with rational factors, held exactly.

Those logarithms are independent over the fractions. So two such numbers are equal only if all their
factors are, and otherwise enough digits tell which is the greater.
"""

import math
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache, cached_property
from typing import TypeAlias

import numpy as np

from logicred.sets.bitsets import Integers

Number: TypeAlias = int | Fraction | float
Rational: TypeAlias = int | Fraction

_PLAIN = 1
_PLACES = 60


@dataclass(frozen=True)
class Amount:
    """For each prime the factor of its logarithm, and under the key 1 a plain fraction."""

    factors: dict[int, Rational]

    @classmethod
    def of(cls, number: Rational) -> "Amount":
        return cls({_PLAIN: number})

    @classmethod
    def logarithm(cls, number: int) -> "Amount":
        primes = _primes(number)
        return cls({prime: primes.count(prime) for prime in primes})

    @classmethod
    def logarithm_of_ratio(cls, above: Integers, below: Integers) -> "Amount":
        """The logarithm of the product of some whole numbers over the product of others."""
        span = 1 + int(max(above.max(initial=0), below.max(initial=0)))
        powers = np.bincount(above, minlength=span) - np.bincount(below, minlength=span)
        factors: dict[int, Rational] = {}
        for number, power in zip(
            np.flatnonzero(powers).tolist(), powers[powers != 0].tolist(), strict=True
        ):
            for prime in _primes(number):
                factors[prime] = factors.get(prime, 0) + power
        return cls(factors)

    def __add__(self, other: "Amount") -> "Amount":
        mine, theirs = self.factors, other.factors
        return Amount({key: mine.get(key, 0) + theirs.get(key, 0) for key in mine | theirs})

    def __sub__(self, other: "Amount") -> "Amount":
        return self + other * -1

    def __mul__(self, factor: Rational) -> "Amount":
        return Amount({key: own * factor for key, own in self.factors.items()})

    def __truediv__(self, divisor: int) -> "Amount":
        return self * Fraction(1, divisor)

    def compared(self, other: "Amount") -> int:
        """-1, 0 or 1, as this is less than, equal to or more than the other."""
        difference = {key: own for key, own in (self - other).factors.items() if own}
        if difference.keys() <= {_PLAIN}:
            plain = difference.get(_PLAIN, 0)
            return (plain > 0) - (plain < 0)
        digits = 30
        while True:
            with localcontext(prec=digits):
                terms = [
                    (Decimal(key).ln() or 1) * own.numerator / Decimal(own.denominator)
                    for key, own in difference.items()
                ]
                total = sum(terms, Decimal())
                error = sum(abs(term) for term in terms) * Decimal(10) ** (10 - digits)
                if abs(total) > error:
                    return 1 if total > 0 else -1
            digits *= 2

    @cached_property
    def value(self) -> Number:
        """The number itself if it is a fraction, and otherwise as `rounded_up` gives it."""
        if any(own for key, own in self.factors.items() if key != _PLAIN):
            # Each logarithm is off by less than one in its last place.
            above = sum(
                own * (_logarithm(key) + (1 if own > 0 else -1))
                for key, own in self.factors.items()
            )
            return rounded_up(Fraction(above, 10**_PLACES))
        plain = self.factors.get(_PLAIN, 0)
        return int(plain) if plain.denominator == 1 else plain


@dataclass(frozen=True)
class Inexact:
    """A loss that a user's function gave as a float."""

    value: float


Loss: TypeAlias = Amount | Inexact


def rounded_up(loss: Number) -> float:
    """The least float whose decimal text is not below the loss, so that it passes as `max_loss`."""
    nearest = float(loss)
    if isinstance(loss, float) or Fraction(repr(nearest)) >= loss:
        return nearest
    return math.nextafter(nearest, math.inf)


@cache
def _logarithm(key: int) -> int:
    """What a factor under this key multiplies, in units of the last decimal place."""
    with localcontext(prec=_PLACES + 10):
        return round((Decimal(key).ln() or Decimal(1)).scaleb(_PLACES))


@cache
def _primes(number: int) -> tuple[int, ...]:
    """The prime factors, with repeats."""
    for divisor in range(2, math.isqrt(number) + 1):
        if number % divisor == 0:
            return divisor, *_primes(number // divisor)
    return (number,) if number > 1 else ()
