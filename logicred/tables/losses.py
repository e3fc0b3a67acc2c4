"""What a partition loses of the decision, by five measures, in floats and exactly.

Entropy is a sum of logarithms of primes, with rational factors. Those logarithms are independent
over the fractions, so two losses are equal only if all factors are, and otherwise enough digits
part
them.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logicred.errors import InputError, unknown
from logicred.sets.bitsets import Integers, members
from logicred.tables.names import Names, attribute_set
from logicred.tables.partition import refine, span_of
from logicred.tables.table import DecisionTable, require_table

MEASURES = ("majority", "positive", "pairs", "gini", "entropy")

Number: TypeAlias = int | Fraction | float


@dataclass(frozen=True)
class Amount:
    """A real number: for each prime the factor of its logarithm, and under 1 a plain fraction."""

    factors: dict[int, Fraction]

    @classmethod
    def of(cls, number: int | Fraction) -> "Amount":
        return cls({1: Fraction(number)})

    def towards(self, other: "Amount", share: Fraction) -> "Amount":
        """The number that lies this share of the way to the other."""
        mine, theirs = self.factors, other.factors
        return Amount(
            {
                key: (1 - share) * mine.get(key, 0) + share * theirs.get(key, 0)
                for key in mine | theirs
            }
        )

    def compared(self, other: "Amount") -> int:
        """-1, 0 or 1, as this is less than, equal to or more than the other."""
        mine, theirs = self.factors, other.factors
        gaps = {key: gap for key in mine | theirs if (gap := mine.get(key, 0) - theirs.get(key, 0))}
        digits = 30
        while gaps.keys() - {1}:
            with localcontext(prec=digits):
                terms = [
                    (Decimal(key).ln() or 1) * gap.numerator / Decimal(gap.denominator)
                    for key, gap in gaps.items()
                ]
                if abs(total := sum(terms, Decimal())) > sum(abs(each) for each in terms) * Decimal(
                    10
                ) ** (10 - digits):
                    return 1 if total > 0 else -1
            digits *= 2
        return (gaps.get(1, 0) > 0) - (gaps.get(1, 0) < 0)

    @property
    def value(self) -> Number:
        """The number itself if it is a fraction, and otherwise the nearest float."""
        if any(factor for key, factor in self.factors.items() if key > 1):
            return math.fsum(factor * (math.log(key) or 1) for key, factor in self.factors.items())
        plain = self.factors.get(1, Fraction(0))
        return int(plain) if plain.denominator == 1 else plain


class Losses:
    """The losses of a table under one measure. Without a decision, a row's class is its block."""

    def __init__(self, table: DecisionTable, measure: str) -> None:
        require_measure(measure)
        require_losses(table)
        self.measure, self.columns, self.size = measure, table.columns, len(table)
        self.classes = (
            table.decision_column.codes if table.decision_column else table.relation.identical
        )

    def blocks(self, attributes: Iterable[int], start: Integers | None = None) -> Integers:
        blocks = np.zeros(self.size, np.int64) if start is None else start
        return refine(blocks, (self.columns[at].codes for at in attributes))

    def of_blocks(self, blocks: Integers) -> NDArray[Any]:
        """Each block's loss, in floats."""
        sizes, counts, homes = self._counted(blocks)
        if self.measure == "entropy":
            return np.bincount(homes, counts * np.log(sizes[homes] / counts), len(sizes))
        if self.measure == "majority":
            most = np.zeros_like(sizes)
            np.maximum.at(most, homes, counts)
            return (sizes - most).astype(np.float64)
        conflicts = np.bincount(homes, counts * (sizes[homes] - counts), len(sizes))
        if self.measure == "positive":
            return sizes * np.sign(conflicts)
        return conflicts / (2 if self.measure == "pairs" else sizes.clip(1))

    def of(self, attributes: int) -> Amount:
        return self.exact(self.blocks(members(attributes)))

    def exact(self, blocks: Integers) -> Amount:
        if self.measure not in ("gini", "entropy"):
            return Amount.of(round(self.of_blocks(blocks).sum()))
        sizes, counts, homes = self._counted(blocks)
        if self.measure == "gini":
            by_size = np.bincount(sizes[homes], counts * (sizes[homes] - counts))
            return Amount.of(
                sum(Fraction(int(by_size[size]), size) for size in np.flatnonzero(by_size).tolist())
            )
        powers = np.bincount(sizes, sizes) - np.bincount(counts, counts, sizes.max() + 1)
        factors: defaultdict[int, int] = defaultdict(int)
        for base in np.flatnonzero(powers).tolist():
            for prime in _primes(base):
                factors[prime] += int(powers[base])
        return Amount({prime: Fraction(factor) for prime, factor in factors.items()})

    @cached_property
    def least(self) -> Amount:
        """The loss of all attributes."""
        return self.exact(self.blocks(range(len(self.columns))))

    def _counted(self, blocks: Integers) -> tuple[Integers, Integers, Integers]:
        """The size of each block, the count of each class in each, and the block of each count."""
        cells = refine(blocks, [self.classes])
        homes = np.empty(span_of(cells), np.int64)
        homes[cells] = blocks
        counts = np.bincount(cells)
        return np.bincount(blocks), counts[counts > 0], homes[counts > 0]


def loss(
    table: DecisionTable, attributes: Names | None = None, measure: str = "majority"
) -> Number:
    """What these attributes lose of the decision, summed over their blocks.

    A block of b objects with the class counts c loses, by "majority", b − max c; by "positive", b
    if it is mixed; by "pairs", (b² − Σc²) / 2; by "gini", b − Σc² / b; and by "entropy", Σ c log(b
    / c).

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    attributes : str, int or iterable of them, optional
        The attributes, by name or position or as a mask. By default all.
    measure : str, default 'majority'
        The measure.

    Returns
    -------
    Number
        The loss: exact, but for entropy a float.

    Examples
    --------
    >>> loss(lr.DecisionTable.from_arrays([[0], [0], [0], [1]], list("nnyy")), measure="gini")
    Fraction(4, 3)
    """
    require_table(table)
    losses = Losses(table, measure)
    blocks = losses.blocks(
        members(
            attribute_set(table.attributes if attributes is None else attributes, table.attributes)
        )
    )
    return (
        float(losses.of_blocks(blocks).sum())
        if measure == "entropy"
        else losses.exact(blocks).value
    )


def require_measure(measure: str) -> None:
    if measure not in MEASURES:
        raise unknown("measure", measure, MEASURES)


def require_losses(table: DecisionTable) -> None:
    table.require_unweighted("A loss")
    if table.missing == "any":
        raise InputError(
            'A loss needs disjoint blocks, and under `missing="any"` they overlap. Use '
            '`missing="value"` or `missing="drop"`.'
        )


@cache
def _primes(number: int) -> tuple[int, ...]:
    """The prime factors, with repeats."""
    for divisor in range(2, math.isqrt(number) + 1):
        if number % divisor == 0:
            return divisor, *_primes(number // divisor)
    return (number,) * (number > 1)
