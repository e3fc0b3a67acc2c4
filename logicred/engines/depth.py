"""The minimal sets that reach thresholds, by a compiled search that needs no clauses.

The kernel works in floats. Whatever it finds doubtful is settled by the problem's exact test.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from logicred.engines.frames import Frontier
from logicred.engines.problem import Engine, Problem
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Packed
from logicred.sets.thresholds import Thresholds

_WORK_PER_PIECE = 100_000_000
_FIRST_BATCH = 64
_CELLS_PER_BATCH = 1 << 21


def minimal_models(problem: Problem) -> Iterator[Packed]:
    thresholds, holds, width = problem.thresholds, problem.holds, problem.width
    assert thresholds is not None
    assert holds is not None
    if problem.include.bit_count() > problem.max_size:
        return
    candidates = (1 << width) - 1 & ~(problem.include | problem.exclude)
    frontier = Frontier(bitsets.pack([problem.include, candidates], width)[None])
    batch = _FIRST_BATCH

    def prepare(frames: Packed, work: int) -> Callable[[], tuple[Packed, Flags, Packed]]:
        return partial(_piece, thresholds, problem.max_size, frames, work, batch)

    for found, doubtful, frames in frontier.run(prepare, _WORK_PER_PIECE, (ENGINE.name, 1)):
        sure, more = ~doubtful, []
        for at in np.flatnonzero(doubtful).tolist():
            chosen, free = bitsets.unpack(found[at])
            if holds(chosen):
                sure[at] = not any(holds(chosen ^ 1 << each) for each in bitsets.members(chosen))
            elif chosen.bit_count() < problem.max_size:
                for each in bitsets.members(free):
                    more += [chosen | 1 << each, (free := free ^ 1 << each)]
        frontier.finish(
            np.concatenate([frames, bitsets.pack(more, width).reshape(-1, *frames.shape[1:])])
        )
        if len(found) == batch:
            batch = max(batch, min(8 * batch, _CELLS_PER_BATCH // (width + 1)))
        yield found[sure, 0]


def _piece(
    thresholds: Thresholds, max_size: int, frames: Packed, work: int, batch: int
) -> tuple[Packed, Flags, Packed]:
    from logicred.engines.depth_kernel import descend

    count, width = thresholds.terms.shape
    words, room = frames.shape[2], 6 * count + 1024
    pending = np.empty((len(frames) + 2 * width + 8, 2, width), np.bool_)
    pending[: len(frames)] = bitsets.to_flags(frames.reshape(-1, words), width).reshape(
        len(frames), 2, width
    )
    found, doubtful = np.empty((batch, 2, width), np.bool_), np.empty(batch, np.bool_)
    written, left = descend(
        thresholds.terms, thresholds.needs, float(thresholds.margin), max_size, pending,
        len(frames), work, found, doubtful, np.empty(room, np.uint32), np.empty((room, 3)),
    )  # fmt: skip

    def packed(flags: Flags) -> Packed:
        return bitsets.from_flags(flags.reshape(2 * len(flags), width)).reshape(-1, 2, words)

    return packed(found[:written]), doubtful[:written], packed(pending[:left])


ENGINE = Engine("depth", minimal_models, takes_clauses=False)
