"""The minimal sets that reach thresholds, by a compiled search that needs no clauses.

The kernel works in floats, and settles close calls in integers.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from logicred.engines.engine import ListingEngine
from logicred.engines.frontier import Frontier
from logicred.engines.problem import Problem
from logicred.kinds.separation import Separation
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.sets.thresholds import Thresholds

_WORK_PER_PIECE = 100_000_000
_FIRST_BATCH = 64
_CELLS_PER_BATCH = 1 << 21


def minimal_models(problem: Problem) -> Iterator[Packed]:
    assert isinstance(problem.criterion, Separation)
    thresholds, width = problem.criterion.thresholds, problem.width
    if problem.include.bit_count() > problem.max_size:
        return
    frontier = Frontier(bitsets.pack([problem.include, problem.candidates], width)[None])
    batch = _FIRST_BATCH

    def prepare(frames: Packed, work: int) -> Callable[[], tuple[Packed, Packed]]:
        return partial(_piece, thresholds, problem.max_size, frames, work, batch)

    for found, frames in frontier.run(prepare, _WORK_PER_PIECE, (ENGINE.name, 1)):
        frontier.finish(frames)
        if len(found) == batch:
            batch = max(batch, min(8 * batch, _CELLS_PER_BATCH // (width + 1)))
        yield found


def _piece(
    thresholds: Thresholds, max_size: int, frames: Packed, work: int, batch: int
) -> tuple[Packed, Packed]:
    from logicred.engines.depth_kernel import Ledger, descend

    count, width = thresholds.terms.shape
    words, room = frames.shape[2], 6 * count + 1024
    pending = np.empty((len(frames) + 2 * width + 8, 2, width), np.bool_)
    flags = bitsets.to_flags(frames.reshape(-1, words), width)
    pending[: len(frames)] = flags.reshape(len(frames), 2, width)
    found = np.empty((batch, width), np.bool_)
    rows, sums = np.empty(room, np.uint32), np.empty((room, 3))
    ledger = Ledger(thresholds.terms, float(thresholds.margin), rows, sums)
    written, left = descend(
        ledger, thresholds.needs, thresholds.exact, max_size, pending, len(frames), work, found
    )
    unfinished = bitsets.from_flags(pending[:left].reshape(2 * left, width))
    return bitsets.from_flags(found[:written]), unfinished.reshape(-1, 2, words)


ENGINE = ListingEngine(
    name="depth",
    forms=("sums",),
    needs="a Euclidean, Manhattan or Łukasiewicz kind, and at most 16 million pairs × attributes",
    sets=minimal_models,
)
