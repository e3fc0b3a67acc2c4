"""Gather batches of sets into one list, by size and then in column order, within a memory limit."""

from collections import defaultdict

import numpy as np

from logicred.errors import TooMany
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed

MAX_BYTES = 512 << 20
_ALWAYS_SORTED = 1_000_000


class SetsBySize:
    """Sets filed by size as they arrive, which is when they are still in the cache."""

    def __init__(self, width: int) -> None:
        self._words = bitsets.words_for(width)
        self._parts: defaultdict[int, list[Packed]] = defaultdict(list)
        self._count = 0

    def add(self, batch: Packed) -> None:
        self._count += len(batch)
        if 8 * self._words * self._count > MAX_BYTES:
            raise TooMany(
                f"There are more than {MAX_BYTES // (8 * self._words):,} reducts, and a list is "
                f"limited to {MAX_BYTES >> 20} MiB. Counts and streams are not."
            )
        sizes = bitsets.sizes(batch)
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            self._parts[size].append(batch.compress(sizes == size, axis=0))

    def ordered(self, *, hurry: bool) -> Packed:
        """All the sets. In a hurry, a long list is ordered by size alone."""
        count = sum(len(part) for parts in self._parts.values() for part in parts)
        result = np.empty((count, self._words), np.uint64)
        start = 0
        for _, parts in sorted(self._parts.items()):
            sets = result[start : start + sum(map(len, parts))]
            np.concatenate(parts, out=sets)
            start += len(sets)
            if hurry and len(result) > _ALWAYS_SORTED:
                continue
            if self._words == 1:  # within one size, column order is descending order
                np.invert(sets, out=sets)[:, 0].sort()
                np.invert(sets, out=sets)
            else:
                sets[:] = bitsets.ordered(sets)
        return result
