"""The proof of a minimum from below: a compiled search for the hitting sets within a budget.

The search can be left at any time and resumed, and its clauses may grow meanwhile: what fewer
clauses refuted stays refuted. A frame holds the chosen attributes and the candidates.
"""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial

import numpy as np

from logicred.engines.frames import Frontier
from logicred.engines.problem import Engine
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers, Packed

WORK_PER_PIECE = 30_000_000
_HITS_PER_PIECE = 4096
_KEPT = np.array([16, 16, 256, 1024, 4096, 16384, 32768])


class Bound:
    """A search among the `candidates` for sets that hold those to `include`, under whole `weights`.

    The kernel tries attributes in the order of their bits, so they are renumbered to put those
    first that meet most clauses for their weight. Later branches do without them.
    """

    def __init__(
        self, clauses: Packed, weights: Sequence[int], include: int, candidates: int
    ) -> None:
        self._width, prices = len(weights), np.array(weights, np.int64)
        merit = bitsets.frequencies(clauses[:4096], self._width) / (prices + 0.01)
        used = np.array(list(bitsets.members(include | candidates)), np.intp)
        ranked = used[np.argsort(-merit[used], kind="stable")]
        self._source = np.full(64 * bitsets.words_for(len(used)), -1)
        self._source[np.arange(len(used)) ^ 63] = ranked
        self._place = np.full(self._width, -1)
        self._place[ranked] = np.arange(len(used)) ^ 63
        self._weights = np.where(self._source >= 0, prices[self._source], max(weights))
        self._clauses = bitsets.selected(clauses, self._source)
        self._root = bitsets.selected(
            bitsets.pack([include, candidates], self._width), self._source
        )[None]
        self._frontier = Frontier(self._root[:0])
        self.budget, self.only_minimal, self.done = -1, False, 0

    @property
    def is_exhausted(self) -> bool:
        return not self._frontier

    def restart(self, budget: int) -> None:
        """Begin anew with a larger budget. It may be lowered at any time."""
        self.budget, self._frontier = budget, Frontier(self._root)

    def add(self, clauses: Packed) -> None:
        together = np.concatenate([self._clauses, bitsets.selected(clauses, self._source)])
        self._clauses = together[np.argsort(bitsets.sizes(together), kind="stable")]

    def run(self, accept: Callable[[int], bool]) -> Generator[None, None, None]:
        """Hand each set that meets all clauses to `accept`, and pause after each piece.

        To refuse a set, `accept` first adds a clause that the set misses. The search then goes on
        below it.
        """
        frontier, kernel = self._frontier, (ENGINE.name, self._clauses.shape[1])

        def prepare(frames: Packed, work: int) -> Callable[[], tuple[Packed, Packed]]:
            hits = min(_HITS_PER_PIECE, 4 + 4 * self.done) if self.only_minimal else 4
            return partial(
                _piece,
                self._clauses,
                self._weights,
                self.budget,
                self.only_minimal,
                frames,
                work,
                hits,
            )

        with closing(frontier.run(prepare, WORK_PER_PIECE, kernel)) as results:
            for hits, frames in results:
                sets = bitsets.unpack(bitsets.selected(hits[:, 0], self._place))
                refused = np.array([not accept(each) for each in sets], np.bool_)
                frontier.finish(np.concatenate([frames, hits[refused]]))
                self.done += 1
                yield


def _piece(
    clauses: Packed, weights: Integers, budget: int, only_minimal: bool, frames: Packed, work: int,
    most_hits: int,
) -> tuple[Packed, Packed]:  # fmt: skip
    from logicred.engines.bound_kernel import FIELDS, LEVELS, Sets, search_within

    words, kept = clauses.shape[1], np.minimum(_KEPT, len(clauses) + 1)
    pending = Sets.starting_with(frames.reshape(-1, words), 2 * (len(frames) + 4 * LEVELS))
    hits = Sets.blank(2 * most_hits, words)
    count, left = search_within(
        Sets(clauses), weights, budget, only_minimal, kept, pending, len(frames), work, hits,
        Sets.blank(8 * kept[-1] + 1024, words), Sets.blank(FIELDS * (LEVELS + 1), words),
    )  # fmt: skip
    return hits.packed[: 2 * count].reshape(-1, 2, words).copy(), pending.packed[
        : 2 * left
    ].reshape(-1, 2, words).copy()


ENGINE = Engine("bound")
