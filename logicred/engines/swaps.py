"""Upper bounds on a minimum, by local search. The caller adds the clauses that an answer misses."""

from functools import partial
from typing import Any

import numpy as np

from logicred.runtime import workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed

MAX_CLAUSES = 1 << 15


class Swaps:
    """A local search under integer `weights`, from a first set. It can be left and resumed."""

    def __init__(self, weights: list[int], start: int, seed: int) -> None:
        self._width, self._weights = len(weights), np.array(weights, np.int64)
        self._rows = bitsets.no_sets(self._width)
        self._columns = np.zeros((self._width, 0), np.uint64)
        self._penalties = np.zeros(0, np.int64)
        self._current = np.zeros(self._width + 1, np.int64)
        self._current[: start.bit_count()] = list(bitsets.members(start))
        self._moved = np.zeros(self._width, np.int64)
        self._state = np.array([start.bit_count(), seed, -1, -1])

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, clauses: Packed) -> None:
        """Take more clauses, none of them empty."""
        first = len(self._rows) // 64
        self._rows = np.concatenate([self._rows, clauses])
        self._penalties = np.append(self._penalties, np.ones(len(clauses), np.int64))
        words = bitsets.from_flags(bitsets.to_flags(self._rows[64 * first :], self._width).T)
        self._columns = np.concatenate([self._columns[:, :first], words], axis=1)

    def run(self, budget: int, work: int) -> tuple[int | None, int]:
        """A set within the budget that meets the clauses so far, or None, and the work left."""
        # The piece works on copies, since it may outlive a time limit.
        arrays = tuple(map(np.copy, (self._penalties, self._current, self._moved, self._state)))
        left = workers.run(partial(self._piece, arrays, budget, work), ("swap", 1))
        self._penalties, self._current, self._moved, self._state = arrays
        found = None if left < 0 else bitsets.set_of(self._current[: self._state[0]].tolist())
        return found, left

    def _piece(self, arrays: Any, budget: int, work: int) -> int:
        from logicred.engines.swaps_kernel import Incidence, Sets, swap

        (count, words), stride = self._rows.shape, self._columns.shape[1]
        rows, columns = Sets(self._rows.reshape(-1, 1)), Sets(self._columns.reshape(-1, 1))
        clauses = Incidence(rows, words, count, columns, stride, Sets.blank(stride + 1, 1))
        return swap(clauses, arrays, self._weights, budget, work)
