"""What a set of attributes must reach, in the forms that engines can search without clauses."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class ExactTerms(NamedTuple):
    """The fractions that the floats of `Thresholds` stand for, in a form that a kernel can read.

    The row of the pair (x, y) has the terms ``abs(cells[a, x] - cells[a, y]) ** power /
    denominators[a]``, and the need ``needs[x, 0] / needs[x, 1]``. The last axis of those three
    arrays holds the digits of an integer in base 2¹⁶, lowest first.

    Coarse attributes and needs are multiples of one fraction that is far above the margin, so a
    close call among those alone is a tie. A tie fails if the need must be passed `strictly`.
    """

    pairs: NDArray[np.intp]
    cells: NDArray[np.uint16]
    denominators: NDArray[np.uint16]
    needs: NDArray[np.uint16]
    coarse_attributes: NDArray[np.bool_]
    coarse_needs: NDArray[np.bool_]
    power: int
    strictly: bool


@dataclass(frozen=True, eq=False)
class Thresholds:
    """A set holds if, in each row, the `terms` of its attributes add up to more than the `needs`.

    These are floats, so a sum within `margin` of its need is a *close call*, which the `exact`
    terms decide. A term is 0 only if it is exactly 0.
    """

    terms: NDArray[np.float64]
    needs: NDArray[np.float64]
    margin: float
    exact: ExactTerms


@dataclass(frozen=True, eq=False)
class LossLimit:
    """A set holds if its blocks lose at most `sure` by the `measure`, and fails past the `limit`.

    `codes` is by attribute and row. Rows are sorted by their `classes`, and stand for as many
    objects as their `weights` say.
    """

    codes: NDArray[Any]
    classes: NDArray[Any]
    weights: NDArray[Any]
    measure: str
    sure: float
    limit: float
