"""The absorbed CNF by comparing every pair of rows, without ever holding all the pairs."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from logicred.discernibility.cnf import Clauses
from logicred.discernibility.separation import Separation, Tile
from logicred.runtime import deadline, workers
from logicred.sets.bitsets import Packed

Rows: TypeAlias = tuple[int, int]

SMALL = 400_000
"""Up to this many pairs, times words, NumPy is done before Numba would have loaded."""

_SIEVE = 256
_PAIRS_PER_PIECE = 1 << 24
_SURVIVORS_PER_PIECE = 1 << 15


def scan(separation: Separation, known: Clauses) -> Clauses:
    """All absorbed clauses, given some that are already known."""
    words = separation.words
    if separation.pair_count * words <= SMALL * workers.wait_for("scan", words):
        found = separation.entries()
    else:
        found = _survivors(separation, lambda: known.sets[:_SIEVE])
    # Absorbing only when the pile has doubled keeps its cost in step with the result.
    pile: list[Clauses] = []
    piled = 0
    for clauses in found:
        pile.append(clauses)
        piled += len(clauses)
        if piled > max(2 * len(known), _SURVIVORS_PER_PIECE // 2):
            known, pile, piled = known.absorb(pile), [], 0
    return known.absorb(pile)


def _survivors(separation: Separation, shortest: Callable[[], Packed]) -> Iterator[Clauses]:
    """The entries that pass a sieve of clauses. Each piece hands its sieve on to the next."""
    sieve, seeded, done = shortest(), shortest(), 0

    def prepare(tile: Tile, rows: Rows) -> Callable[[], tuple[Clauses, Packed, Rows, int]]:
        nonlocal sieve, seeded
        if not np.array_equal(seeded, shortest()):
            sieve = seeded = shortest()
        return partial(_scan_piece, tile, rows, sieve)

    for tile in separation.tiles():
        queue = deque(_pieces(tile, _PAIRS_PER_PIECE * workers.piece_scale()))
        results = workers.spread(queue, partial(prepare, tile), ("scan", separation.words))
        for clauses, sieve, (first, end), compared in results:  # noqa: B007, read by prepare
            if first < end:
                queue.appendleft((first, end))
            done += compared
            deadline.check(f"comparing rows, {done / separation.pair_count:.0%}")
            yield clauses


def _pieces(tile: Tile, word_pairs: int) -> list[Rows]:
    work = np.cumsum(len(tile.right) - tile.start) * tile.left.bits.shape[2]
    cuts = [0, *(np.flatnonzero(np.diff(work // word_pairs)) + 1).tolist(), len(work)]
    return list(pairwise(cuts))


def _scan_piece(tile: Tile, rows: Rows, sieve: Packed) -> tuple[Clauses, Packed, Rows, int]:
    from logicred.discernibility.scan_kernel import BLOCK, Sets, sift_pairs

    words = sieve.shape[1]

    def flat(sets: Packed | None) -> Sets:
        return Sets.blank(0, words) if sets is None else Sets(sets.reshape(-1, words))

    room = Sets.blank(_SIEVE, words)
    room.packed[: len(sieve)] = sieve
    found = Sets.blank(_SURVIVORS_PER_PIECE + len(tile.right), words)
    pairs = np.empty((len(found), 2), np.intp)
    count, held, reached = sift_pairs(
        flat(tile.left.bits), flat(tile.right.bits), flat(tile.left.known), flat(tile.right.known),
        tile.start, *rows, room, len(sieve), Sets.blank(BLOCK, words), found, pairs,
    )  # fmt: skip
    objects = [tile.left_objects[pairs[:count, 0]], tile.right_objects[pairs[:count, 1]]]
    clauses = Clauses(found.packed[:count].copy(), np.stack(objects, axis=1))
    compared = int((len(tile.right) - tile.start[rows[0] : reached]).sum())
    return clauses, room.packed[:held], (reached, rows[1]), compared
