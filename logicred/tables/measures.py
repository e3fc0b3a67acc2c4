"""The five built-in scores. Each is written here, and nowhere else.

On any granule, a score gives one object's loss from the granule's `size`, from how many of those
are in its `own` class, and from the number of `leaders`: the commonest classes if its own is among
them, and otherwise 0. `logs` has the logarithm of each count.

On blocks the same losses are summed a block at a time. Each class count c of a block becomes a
*term*. What the block has `kept` is the sum of those terms, or the largest. Its loss follows from
that, from its `size` b, and from what it would keep if it were `pure`, which is the term of b.

The formulas are plain arithmetic, so the same ones run on NumPy's arrays, on exact amounts, and
inside the compiled searches.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from logicred.errors import unknown
from logicred.sets.bitsets import Integers
from logicred.tables.amounts import Amount


@dataclass(frozen=True)
class Score:
    """``loss(size, pure, kept)`` never falls as a block gains an object, and is 0 if it is pure.

    Floats hold a loss exactly if it is a whole number. Any other score has an `exact_term`, and
    its loss must be linear in `pure` and `kept`.

    `of_object` never rises with the object's own class, and never falls with another. If it
    `grows_with_granule`, it is monotone on every granule that shrinks as attributes are added.
    """

    name: str
    term: Callable[[Any], Any]
    loss: Callable[[Any, Any, Any], Any]
    of_object: Callable[[Any, Any, Any, Any], Any]
    keeps_largest: bool = False
    exact_term: Callable[[int], Amount] | None = None
    grows_with_granule: bool = False
    is_in_halves: bool = False
    is_logarithm: bool = False

    def summed(self, counts: Integers, classes: Integers) -> Amount:
        """The exact loss of objects of these classes, whose granules have these class counts."""
        sizes, own = counts.sum(axis=1), counts[np.arange(len(classes)), classes]
        if self.is_logarithm:
            return Amount.logarithm_of_ratio(sizes, own)
        most = counts.max(axis=1, initial=0)
        leaders = np.where(own == most, (counts == most[:, None]).sum(axis=1), 0)
        cases = Counter(
            zip(*(each[own < sizes].tolist() for each in (sizes, own, leaders)), strict=True)
        )
        losses = (
            times * self.of_object(Fraction(size), mine, Fraction(tied), None)
            for (size, mine, tied), times in cases.items()
        )
        return Amount.of(sum(losses))


SCORES = {
    score.name: score
    for score in (
        Score(
            "majority",
            term=lambda count: count,
            keeps_largest=True,
            loss=lambda size, pure, kept: pure - kept,
            of_object=lambda size, own, leaders, logs: 1 - 1 / leaders if leaders else 1,
        ),
        Score(
            "positive",
            term=lambda count: count,
            keeps_largest=True,
            loss=lambda size, pure, kept: pure * (kept < pure),  # an `if` would not take arrays
            of_object=lambda size, own, leaders, logs: 1 if own < size else 0,
            grows_with_granule=True,
            is_in_halves=True,
        ),
        Score(
            "pairs",
            term=lambda count: count * count,
            loss=lambda size, pure, kept: (pure - kept) / 2,
            of_object=lambda size, own, leaders, logs: (size - own) / 2,
            grows_with_granule=True,
            is_in_halves=True,
        ),
        Score(
            "gini",
            term=lambda count: count * count,
            exact_term=lambda count: Amount.of(count * count),
            loss=lambda size, pure, kept: (pure - kept) / size,
            of_object=lambda size, own, leaders, logs: (size - own) / size,
        ),
        Score(
            "entropy",
            term=lambda count: count * np.log(np.maximum(count, 1)),
            exact_term=lambda count: Amount.logarithm(count) * count,
            loss=lambda size, pure, kept: pure - kept,
            of_object=lambda size, own, leaders, logs: logs[size] - logs[own],
            is_logarithm=True,
        ),
    )
}


def score_named(name: str) -> Score:
    if name not in tuple(SCORES):
        raise unknown("measure", name, SCORES)
    return SCORES[name]
