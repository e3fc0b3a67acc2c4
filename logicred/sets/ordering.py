"""Gather batches of sets into one list, by size and then in column order, within a memory limit."""

from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from logicred.errors import TooMany
from logicred.runtime import workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed

MAX_BYTES = 512 << 20
_ALWAYS_SORTED = 1_000_000


class TooLongAList(TooMany):
    """The sets are past `MAX_BYTES`."""


class SetsBySize:
    """Sets filed by size as they arrive, so that each size can be sorted on its own."""

    def __init__(self, width: int) -> None:
        self._words = bitsets.words_for(width)
        self._parts: defaultdict[int, list[Packed]] = defaultdict(list)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, batch: Packed) -> None:
        self._count += len(batch)
        if 8 * self._words * self._count > MAX_BYTES:
            raise TooLongAList(
                f"There are more than {MAX_BYTES // (8 * self._words):,} reducts, and a list is "
                f"limited to {MAX_BYTES >> 20} MiB."
            )
        if not len(batch):
            return
        sizes = bitsets.sizes(batch)
        if (sizes[1:] < sizes[:-1]).any():
            order = np.argsort(sizes, kind="stable")
            batch, sizes = batch[order], sizes[order]
        for part in np.split(batch, np.flatnonzero(sizes[1:] != sizes[:-1]) + 1):
            self._parts[int(bitsets.sizes(part[:1])[0])].append(part)

    def ordered(self, *, hurry: bool) -> Packed:
        """All the sets. In a hurry, a long list is ordered by size alone."""
        groups = [parts for _, parts in sorted(self._parts.items())]
        ends = np.cumsum([0, *(sum(map(len, parts)) for parts in groups)])
        result = np.empty((ends[-1], self._words), np.uint64)
        long = len(result) > _ALWAYS_SORTED
        places = np.split(result, ends[1:-1])
        with ThreadPoolExecutor(workers.current().jobs) as threads:
            each = threads.map if long else map
            list(each(lambda parts, place: np.concatenate(parts, out=place), groups, places))
            if long and self._words == 1 and workers.current().jobs > 1:
                places = [half for halves in each(_halves, places) for half in halves]
            if not (hurry and long):
                list(each(_sort, sorted(places, key=len, reverse=True)))
        return result


def _halves(sets: Packed) -> list[Packed]:
    """Two parts that can be sorted apart."""
    np.invert(sets, out=sets)[:, 0].partition(len(sets) // 2)
    return np.split(np.invert(sets, out=sets), [len(sets) // 2])


def _sort(sets: Packed) -> None:
    if sets.shape[1] == 1:  # within one size, column order is descending order
        np.invert(sets, out=sets)[:, 0].sort()
        np.invert(sets, out=sets)
    else:
        sets[:] = bitsets.ordered(sets)
