"""Sums that a set of attributes must reach, as a family of clauses says what it must meet."""

from dataclasses import dataclass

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
