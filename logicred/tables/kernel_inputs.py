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
    of `members`, it holds that number of nearest objects instead, and all that tie with the last.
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
    """A hash table. A key has two words, each the counts times a row of `weights`.

    The object's own class is added to the first word.
    """

    keys: Integers
    values: Floats
    weights: Integers
    caps: Integers
    multiplier: np.uint64
    shift: np.uint64

    @classmethod
    def for_classes(cls, totals: tuple[int, ...]) -> "KnownScores":
        """An empty table. If every key has a slot of its own, near counts lie near each other."""
        cap = max(totals, default=0)
        while (weights := _weights([min(each, cap) for each in totals])) is None:
            cap = cap * 3 // 4
        caps = np.minimum(np.array(totals, np.int64), cap)
        needed = (max(1, len(totals)) * math.prod((caps + 1).tolist())).bit_length()
        bits = min(needed, _MOST_BITS)
        multiplier = 1 << 64 - bits if needed == bits else _GOLDEN
        keys, values = np.full((1 << bits, 2), NO_KEY), np.full(1 << bits, np.nan)
        return cls(keys, values, weights, caps, np.uint64(multiplier), np.uint64(64 - bits))

    def has_room_for(self, count: int) -> bool:
        """Whether looking up a key stays quick once the table holds `count` keys."""
        return bool(self.multiplier != _GOLDEN or count < len(self.keys) * 3 // 4)


def _weights(caps: list[int]) -> Integers | None:
    """The place value of each class's count in one of the two words, or None if they do not fit."""
    weights, word, place = np.zeros((2, len(caps)), np.int64), 0, len(caps)
    for label, cap in enumerate(caps):
        if place * (cap + 1) >= 1 << 62:
            word, place = word + 1, 1
        if word == len(weights):
            return None
        weights[word, label] = place
        place *= cap + 1
    return weights
