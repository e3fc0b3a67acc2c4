"""The compiled search for minimal hitting sets, cut into pieces for threads and clusters.

A piece is a stack of *frames*, each a node of the search tree with branches still to take: the
chosen attributes, the candidates, and the branches. A piece works for a while and returns its sets
with the frames that it left. Those are split whenever a worker would otherwise be idle.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from logicred.engines.problem import Engine, Problem
from logicred.runtime import workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.sets.clauses import core_of
from logicred.sets.tally import Tally

T = TypeVar("T")

_FIRST_BATCH = 64
_LARGEST_BATCH = 1 << 17
_WORK_PER_PIECE = 20_000_000


def minimal_models(problem: Problem) -> Iterator[Packed]:
    return _explore(problem, np.copy)


def tallies(problem: Problem) -> Iterator[Tally]:
    """Count the sets where they are found, so that workers send back only the counts."""
    return _explore(problem, partial(Tally.of, width=problem.width))


def _explore(problem: Problem, digest: Callable[[Packed], T]) -> Iterator[T]:
    if problem.is_plainly_impossible():
        return
    if not len(problem.clauses):
        yield digest(bitsets.pack([0], problem.width))
        return
    words = problem.clauses.shape[1]
    largest = _LARGEST_BATCH * workers.piece_scale() // words
    work = _WORK_PER_PIECE * workers.piece_scale() // words
    batch, rarity = _FIRST_BATCH, _rarity(problem)

    def prepare(frames: Packed) -> Callable[[], tuple[T, Packed]]:
        return partial(_explore_piece, problem, rarity, frames, batch, work, digest)

    queue = deque(_root(problem))
    for result, frames in workers.spread(queue, prepare, (ENGINE.name, words)):
        # The shallowest frame holds most of what is left. Small jobs are not worth sharing.
        if (
            len(frames) > 1
            and workers.current().jobs > 1
            and batch == largest
            and len(queue) < workers.current().jobs
        ):
            queue.extend([frames[:1], frames[1:]])
        elif len(frames):
            queue.append(frames)
        batch = min(8 * batch, largest)
        yield result


def _root(problem: Problem) -> list[Packed]:
    """The first piece. The core and the included attributes are chosen from the start."""
    forced = problem.include | core_of(problem.clauses)
    if forced.bit_count() > problem.max_size or problem.max_size == 0:
        return []
    met = bitsets.restricted(problem.clauses, forced)
    if core_of(met) != forced:
        return []
    shortest = problem.clauses[[bitsets.sizes(problem.clauses).argmin()]]
    branches = forced & -forced or bitsets.union(shortest)
    candidates = bitsets.union(problem.clauses) & ~(forced | branches)
    return [bitsets.pack([forced & ~branches, candidates, branches], problem.width)[None]]


def _rarity(problem: Problem) -> Packed:
    """For each of the top binary digits of an attribute's rank by frequency, those that have 0."""
    sample = problem.clauses[:: 1 + len(problem.clauses) // 2048]
    ranks = bitsets.frequencies(sample, problem.width).argsort(kind="stable").argsort()
    sixteenths = 16 * ranks // problem.width
    return bitsets.from_flags(sixteenths & np.array([[8], [4], [2], [1]]) == 0)


def _explore_piece(
    problem: Problem,
    rarity: Packed,
    frames: Packed,
    batch: int,
    work: int,
    digest: Callable[[Packed], T],
) -> tuple[T, Packed]:
    from logicred.engines.search_kernel import LEVELS, Sets, explore

    clauses, width = problem.clauses, problem.width
    words = clauses.shape[1]
    pending = Sets.blank(3 * (len(frames) + width + 1), words)
    pending.packed[: 3 * len(frames)] = frames.reshape(-1, words)
    found = Sets.blank(batch + width, words)
    count, left = explore(
        Sets(clauses), Sets(rarity), problem.max_size, pending, len(frames), work, found, batch,
        Sets.blank(8 * len(clauses) + 4096, words), Sets.blank(3 * LEVELS, words),
        np.empty((LEVELS, width + 4), np.intp),
    )  # fmt: skip
    return digest(found.packed[:count]), pending.packed[: 3 * left].reshape(left, 3, words).copy()


ENGINE = Engine("search", minimal_models, tallies, max_width=64 * workers.MAX_COMPILED_WORDS)
