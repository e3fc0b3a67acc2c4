"""What the kernels for granules read: the table's layout, and the scores that are known."""

import math
from typing import NamedTuple

import numpy as np

from logicred.sets.bitsets import Floats, Integers

FINITE = 2.0
"""Where the nearest objects are sought, finite distances are at most 1, and others above this."""

NO_KEY = -1

_MOST_BITS = 20
_GOLDEN = 0x9E3779B97F4A7C15


class Layout(NamedTuple):
    """Granules as kernels read them, with the objects sorted by class.

    A granule holds the objects up to the distance 1 or, if `strict`, below it. If it has a number
    of `members`, it holds so many nearest instead, and all that tie with the last.
    """

    places: Floats
    ranks: Integers
    labels: Integers
    starts: Integers
    rule: int
    members: int
    strict: bool
    margin: float
    grid: float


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

    def has_room_for(self, count: int) -> bool:
        """Whether looking up a key stays quick with so many in the table."""
        return bool(self.multiplier != _GOLDEN or count < len(self.keys) // 2)
