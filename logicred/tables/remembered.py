"""A user's score in plain Python, whose values a kernel can read once they are known.

A score depends only on small whole numbers. So the object's own class and the class counts are the
digits of one key into a hash table of fixed size. Counts too large for their digit have no key.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from threading import Lock
from typing import Any, TypeAlias

import numpy as np

from logicred.sets.bitsets import Floats, Integers
from logicred.tables.amounts import Number
from logicred.tables.gaps import chunks
from logicred.tables.kernel_inputs import NO_KEY, KnownScores
from logicred.tables.set_losses import LARGEST, asked

ScoreFunction: TypeAlias = Callable[[tuple[int, ...], int, tuple[int, ...]], object]

_CALLS_PER_CHECK = 256


class UsersScore:
    """The score of this `name`, on a table with these `totals` by class."""

    def __init__(self, function: ScoreFunction, name: str, totals: tuple[int, ...]) -> None:
        self._function, self._name, self._totals = function, name, totals
        self._saved, self._lock = 0, Lock()

    @cached_property
    def known(self) -> KnownScores:
        return KnownScores.for_classes(self._totals)

    def values(self, counts: Integers, own: Integers) -> list[Number]:
        """The scores of objects of these classes, whose granules have these counts."""
        values: list[Number] = []
        for some in chunks(len(own), _CALLS_PER_CHECK):
            rows = list(zip(*counts[some].T.tolist(), strict=True))
            values += self._checked(rows, own[some].tolist())
        return values

    def learned(self, counts: Integers, own: Integers) -> Floats:
        """The same as floats, which the table then holds while it has room. Threads take turns."""
        from logicred.tables.sweep_kernel import remember

        known = self.known
        has_key = np.asarray((counts <= known.caps).all(axis=1))
        keys = counts @ known.weights.T
        keys[:, 0] = np.where(has_key, keys[:, 0] + own, NO_KEY - np.arange(len(own)))
        first, inverse = _distinct(keys)
        keys, has_key = keys[first], has_key[first]
        with self._lock:
            values = _as_floats(self.values(counts[first], own[first]))
            self._saved += int(has_key.sum())
            if known.has_room_for(self._saved):
                remember(known, keys[has_key], values[has_key])
        return values[inverse]

    def _checked(self, rows: list[tuple[int, ...]], own: list[int]) -> list[Number]:
        """Plain numbers in the usual range are checked in bulk, and anything else call by call."""
        try:
            values: list[Any] = list(map(self._function, rows, own, repeat(self._totals)))
            plain = set(map(type, values)) <= {bool, int, float, np.float64, Fraction}
            if plain and all(map(operator.ge, values, repeat(0))) and max(values) <= LARGEST:
                return values
        except Exception:  # it is raised again below, with the counts that caused it
            pass
        return list(map(self._asked, rows, own))

    def _asked(self, counts: tuple[int, ...], own: int) -> Number:
        def words() -> tuple[str, str]:
            return self._name, f"counts={counts}, own={own}, totals={self._totals}"

        return asked(self._function, (counts, own, self._totals), words, least=0)


def _distinct(keys: Integers) -> tuple[Integers, Integers]:
    """The position of one copy of each key, and for each key which of those it equals."""
    order = np.lexsort(keys.T)
    is_new = np.append(True, np.diff(keys[order], axis=0).any(axis=1))
    inverse = np.empty(len(keys), np.int64)
    inverse[order] = np.cumsum(is_new) - 1
    return order[is_new], inverse


def _as_floats(values: list[Number]) -> Floats:
    """NaN, which leaves a score in doubt, where a float would not hold it to sixteen digits."""
    if set(map(type, values)) <= {float, np.float64}:
        return np.array(values, np.float64)
    return np.array(
        [
            _held(*each.as_integer_ratio()) if not isinstance(each, float) else each
            for each in values
        ]
    )


def _held(above: int, below: int) -> float:
    return above / below if abs(above.bit_length() - below.bit_length()) < 900 else math.nan
