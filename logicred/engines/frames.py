"""The part of a search tree that is still to do, shared out among the workers.

A *frame* is a node with branches still to take: a few sets, of which the first is the chosen one. A
piece of work is a stack of frames. It runs for a while and hands back those that it left.
"""

from collections import deque
from collections.abc import Callable, Generator
from typing import TypeVar

import numpy as np

from logicred.runtime import workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed

T = TypeVar("T")

_PIECES_PER_WORKER = 4
_SHORT = 16


class Frontier:
    """The pieces that wait or run. A run that ends early, by a deadline too, loses none."""

    def __init__(self, frames: Packed) -> None:
        self._waiting: deque[Packed] = deque([frames] if len(frames) else [])
        self._running: deque[Packed] = deque()

    def __len__(self) -> int:
        return len(self._waiting) + len(self._running)

    def run(
        self, prepare: Callable[[Packed, int], Callable[[], T]], work: int, kernel: tuple[str, int]
    ) -> Generator[T, None, None]:
        """The result of each piece, made from its frames and its work. `finish` must follow each.

        While there are too few pieces to keep all workers busy, they are short.
        """
        work = work * workers.piece_scale() // (1 + kernel[1] // 4)

        def start(frames: Packed) -> Callable[[], T]:
            self._running.append(frames)
            return prepare(frames, work // _SHORT + 1 if 2 * len(self) <= self._wanted else work)

        try:
            yield from workers.spread(self._waiting, start, kernel, _PIECES_PER_WORKER)
        finally:
            self._waiting.extendleft(reversed(self._running))
            self._running.clear()

    def finish(self, left: Packed) -> None:
        """Put what the oldest piece left in its place. The shallowest frames hold most work."""
        self._running.popleft()
        left = left[np.argsort(bitsets.sizes(left[:, 0]), kind="stable")]
        alone = max(0, min(self._wanted - len(self), len(left)) - 1)
        self._waiting.extend(np.split(left, range(1, alone + 1)) if len(left) else ())

    @property
    def _wanted(self) -> int:
        jobs = workers.current().jobs
        return _PIECES_PER_WORKER * jobs if jobs > 1 else 1
