"""The measures of what a block loses of the decision. Each is written here, and nowhere else.

A measure turns each class count c of a block into a *term*. What the block has `kept` is the sum of
those terms, or the largest. Its loss follows from that, from its `size` b, and from what it would
keep if it were `pure`, which is the term of b.

The formulas are plain arithmetic, so the same ones run on NumPy's arrays, on exact amounts, and
inside the compiled search.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from logicred.errors import unknown
from logicred.tables.amounts import Amount


@dataclass(frozen=True)
class Measure:
    """``loss(size, pure, kept)`` never falls as a block gains an object, and is 0 if it is pure.

    Floats hold a loss exactly if it is a whole number. Any other measure has an `exact_term`, and
    its loss must be linear in `pure` and `kept`.
    """

    name: str
    term: Callable[[Any], Any]
    loss: Callable[[Any, Any, Any], Any]
    keeps_largest: bool = False
    exact_term: Callable[[int], Amount] | None = None


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            "majority",
            term=lambda count: count,
            keeps_largest=True,
            loss=lambda size, pure, kept: pure - kept,
        ),
        Measure(
            "positive",
            term=lambda count: count,
            keeps_largest=True,
            loss=lambda size, pure, kept: pure * (kept < pure),  # an `if` would not take arrays
        ),
        Measure(
            "pairs",
            term=lambda count: count * count,
            loss=lambda size, pure, kept: (pure - kept) / 2,
        ),
        Measure(
            "gini",
            term=lambda count: count * count,
            exact_term=lambda count: Amount.of(count * count),
            loss=lambda size, pure, kept: (pure - kept) / size,
        ),
        Measure(
            "entropy",
            term=lambda count: count * np.log(np.maximum(count, 1)),
            exact_term=lambda count: Amount.logarithm(count) * count,
            loss=lambda size, pure, kept: pure - kept,
        ),
    )
}


def measure_named(name: str) -> Measure:
    if name not in tuple(MEASURES):
        raise unknown("measure", name, MEASURES)
    return MEASURES[name]
