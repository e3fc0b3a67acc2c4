"""The absorbed CNF by comparing every pair of rows, without ever holding all the pairs."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from logicred.kinds.pairs import RequiredPairs, Tile
from logicred.runtime import deadline, workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.sets.clauses import Clauses
from logicred.tables.spans import Spans

Rows: TypeAlias = tuple[int, int]
Sides: TypeAlias = tuple[Any, Any]
"""The planes of a tile's left and right objects."""

_NUMPY_PAIRS = 400_000
"""Up to this many pairs, times words, NumPy is done before Numba would have loaded."""

_SIEVE = 256
_PAIRS_PER_PIECE = 1 << 24
_SURVIVORS_PER_PIECE = 1 << 15


@dataclass(frozen=True, eq=False)
class _Scanned:
    """What a piece found in its rows from `first` up to `reached`. It was to go on to `end`."""

    survivors: Clauses
    sieve: Packed
    first: int
    reached: int
    end: int


def scan(pairs: RequiredPairs, known: Clauses) -> Clauses:
    """All absorbed clauses, given some that are already known."""
    words = bitsets.words_for(pairs.width)
    small = pairs.count * words <= _NUMPY_PAIRS * workers.wait_for("scan", words)
    if small or pairs.relation.planes(pairs.objects[:1]) is None:
        found = pairs.entries()
    else:
        found = _survivors(pairs, lambda: known.sets[:_SIEVE])
    # Absorbing only when the pile has doubled keeps its cost in step with the result.
    pile: list[Clauses] = []
    piled = 0
    for clauses in found:
        pile.append(clauses)
        piled += len(clauses)
        if piled > max(2 * len(known), _SURVIVORS_PER_PIECE // 2):
            known, pile, piled = known.absorb(pile), [], 0
    return known.absorb(pile)


def shortest_entries(pairs: RequiredPairs, most: int) -> Clauses:
    """The shortest non-empty entries of the matrix, not absorbed."""
    kept, count, too_long = [Clauses.none(pairs.width)], 0, pairs.width + 1
    for tile in pairs.tiles():
        for rows, partners, sets in pairs.relation.compare(tile.left, tile.right, tile.start):
            flat = sets.reshape(-1, sets.shape[2])
            sizes = bitsets.sizes(flat)
            short = np.flatnonzero((sizes < too_long) & (sizes > 0))
            if not len(short):
                continue
            row, partner = np.divmod(short, max(1, sets.shape[1]))
            wanted = partners.start + partner >= tile.start[rows][row]
            objects = [tile.left[rows][row[wanted]], tile.right[partners][partner[wanted]]]
            kept.append(Clauses(flat[short[wanted]], np.stack(objects, axis=1)))
            count += len(kept[-1])
            if count > 2 * most:
                kept, count = [Clauses.joined(kept).shortest(most)], most
                too_long = int(bitsets.sizes(kept[0].sets[-1:])[0])
    return Clauses.joined(kept).shortest(most)


def _survivors(pairs: RequiredPairs, shortest: Callable[[], Packed]) -> Iterator[Clauses]:
    """The entries that pass a sieve of clauses. Each piece hands its sieve on to the next.

    Pieces count in the order of their rows. So a clause keeps the first pair that yields it,
    however many threads there are.
    """
    sieve, seeded, done = shortest(), shortest(), 0

    def prepare(tile: Tile, planes: Sides, rows: Rows) -> Callable[[], _Scanned]:
        nonlocal sieve, seeded
        if not np.array_equal(seeded, shortest()):
            sieve = seeded = shortest()
        return partial(_scan_piece, tile, planes, rows, sieve)

    words = bitsets.words_for(pairs.width)
    for tile in pairs.tiles():
        left = pairs.relation.planes(tile.left)
        planes = left, left if tile.right is tile.left else pairs.relation.planes(tile.right)
        queue = deque(workers.ranges(len(tile.right) - tile.start, _PAIRS_PER_PIECE // words))
        name = "scan of spans" if isinstance(left, Spans) else "scan"
        ahead: dict[int, _Scanned] = {}
        next_row = 0
        for piece in workers.spread(queue, partial(prepare, tile, planes), (name, words)):
            if piece.reached < piece.end:
                queue.appendleft((piece.reached, piece.end))
            done += int((len(tile.right) - tile.start[piece.first : piece.reached]).sum())
            deadline.check(f"comparing rows, {done / pairs.count:.0%}")
            ahead[piece.first] = piece
            while in_order := ahead.pop(next_row, None):
                next_row, sieve = in_order.reached, in_order.sieve
                yield in_order.survivors


def _scan_piece(tile: Tile, planes: Sides, rows: Rows, sieve: Packed) -> _Scanned:
    from logicred.discernibility import scan_kernel
    from logicred.discernibility.scan_kernel import BATCH, Sets

    words, (left, right) = sieve.shape[1], planes

    def flat(sets: Packed | None) -> Sets:
        return Sets.blank(0, words) if sets is None else Sets(sets.reshape(-1, words))

    room = Sets.starting_with(sieve, _SIEVE)
    found = Sets.blank(_SURVIVORS_PER_PIECE // room.segments + len(tile.right), words)
    pairs = np.empty((len(found), 2), np.intp)
    job, batch = (tile.start, *rows, room, len(sieve)), Sets.blank(BATCH, words)
    if isinstance(left, Spans):
        spans = left.accepts, right.stands
        done = scan_kernel.sift_spans(spans, job, batch, batch.rows, found, pairs)
    else:
        sides = flat(left.bits), flat(right.bits), flat(left.known), flat(right.known)
        if room.segments > 1:
            done = scan_kernel.sift_wide_pairs(sides, job, found, pairs)
        else:
            done = scan_kernel.sift_pairs(sides, job, batch, found, pairs)
    count, held, reached = done
    objects = [tile.left[pairs[:count, 0]], tile.right[pairs[:count, 1]]]
    clauses = Clauses(found.packed[:count].copy(), np.stack(objects, axis=1))
    return _Scanned(clauses, room.packed[:held], rows[0], reached, rows[1])
