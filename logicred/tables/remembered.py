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
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from logicred.sets.bitsets import Floats, Integers
from logicred.tables.amounts import Number
from logicred.tables.gaps import chunks
from logicred.tables.set_losses import asked

ScoreFunction: TypeAlias = Callable[[tuple[int, ...], int, tuple[int, ...]], object]

NO_KEY = -1

_MOST_BITS = 20
_GOLDEN = 0x9E3779B97F4A7C15
_CALLS_PER_CHECK = 256


class KnownScores(NamedTuple):
    """A hash table. A key is the own class plus the counts times their `weights`."""

    keys: Integers
    values: Floats
    weights: Integers
    caps: Integers
    multiplier: np.uint64
    shift: np.uint64

    @classmethod
    def for_classes(cls, totals: tuple[int, ...]) -> "KnownScores":
        """An empty table. If every key has a slot of its own, near counts lie near each other."""
        classes, cap = max(1, len(totals)), max(totals, default=0)
        while classes * math.prod(min(each, cap) + 1 for each in totals) >= 1 << 62:
            cap = cap * 3 // 4
        caps = np.minimum(np.array(totals, np.int64), cap)
        weights = classes * np.cumprod(np.append(1, caps + 1))
        needed = int(weights[-1]).bit_length()
        bits = min(needed, _MOST_BITS)
        multiplier = 1 << 64 - bits if needed == bits else _GOLDEN
        keys, values = np.full(1 << bits, NO_KEY), np.full(1 << bits, np.nan)
        return cls(keys, values, weights[:-1], caps, np.uint64(multiplier), np.uint64(64 - bits))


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
        has_key = (counts <= known.caps).all(axis=1)
        keys = np.where(has_key, counts @ known.weights + own, NO_KEY - np.arange(len(own)))
        keys, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
        with self._lock:
            values = _as_floats(self.values(counts[first], own[first]))
            self._saved += len(keys)
            if known.multiplier != _GOLDEN or self._saved < len(known.keys) // 2:
                remember(known, keys[keys >= 0], values[keys >= 0])
        return values[inverse]

    def _checked(self, rows: list[tuple[int, ...]], own: list[int]) -> list[Number]:
        """Plain numbers from 0 up are checked in bulk, and anything else call by call."""
        try:
            values: list[Any] = list(map(self._function, rows, own, repeat(self._totals)))
            plain = set(map(type, values)) <= {bool, int, float, np.float64, Fraction}
            if plain and all(map(operator.ge, values, repeat(0))):
                return values
        except Exception:  # it is raised again below, with the counts that caused it
            pass
        return list(map(self._asked, rows, own))

    def _asked(self, counts: tuple[int, ...], own: int) -> Number:
        def words() -> tuple[str, str]:
            return self._name, f"counts={counts}, own={own}, totals={self._totals}"

        return asked(self._function, (counts, own, self._totals), words, least=0)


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
