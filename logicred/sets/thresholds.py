"""What a set of attributes must reach, in the forms that engines can search without clauses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Thresholds:
    """A set holds if, in each row, the `terms` of its attributes add up to more than the `needs`.

    These are floats, so a sum within `margin` of its need decides nothing.
    """

    terms: NDArray[np.float64]
    needs: NDArray[np.float64]
    margin: float


@dataclass(frozen=True, eq=False)
class LossLimit:
    """A set holds if its blocks lose at most `sure` by the `measure`, and fails past the `limit`.

    `codes` is by attribute and row. Rows are sorted by their `classes`, and stand for so many
    objects as their `weights` say.
    """

    codes: NDArray[Any]
    classes: NDArray[Any]
    weights: NDArray[Any]
    measure: str
    sure: float
    limit: float
