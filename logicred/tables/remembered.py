"""The values of a user's score, in a table of fixed size that a kernel can read.

A score depends only on small whole numbers, so the class counts and the object's own class are
the digits of one key. Counts too large for their digit are not remembered.
"""

import math
from typing import NamedTuple

import numpy as np

from logicred.sets.bitsets import Integers
from logicred.tables.gaps import Floats

NO_KEY = -1

_MOST_BITS = 21
_GOLDEN = 0x9E3779B97F4A7C15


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

    @property
    def room(self) -> float:
        """How many values may be put in before looking one up gets slow."""
        return len(self.keys) // 2 if self.multiplier == _GOLDEN else math.inf
