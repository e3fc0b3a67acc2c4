"""Which attributes say more of the classes than chance does, by minimum description length.

Every loss falls as blocks split, even at random. A code length does not: each row's class is coded
from the classes met so far in its block, so each block pays for learning its own shares, and a
split is worth that only if it predicts. Missing cells count as a value here.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import NormalDist

import numpy as np

from logicred.runtime import deadline
from logicred.sets.bitsets import Floats, Integers
from logicred.tables.partition import first_objects, refine, span_of
from logicred.tables.planes import codes_of
from logicred.tables.table import DecisionTable

_CELLS_PER_STEP = 1 << 16
_CELLS_FOR_PAIRS = 1 << 23
_PATIENCE = 3
_STANDARD_ERRORS = 2
_FALSE_TRENDS = 0.0005
_LEAST_VARIANCE = 0.5


class ClassCode:
    """The length in nats of a table's classes, given some attributes by their positions."""

    def __init__(self, table: DecisionTable) -> None:
        self.columns, self.classes = table.columns, table.require_decision().codes
        self.prior = 1 / len(np.unique(self.classes))
        earlier = np.arange(len(table))
        self._of_size = np.append(0, np.log(earlier + 1).cumsum())
        self._of_count = np.append(0, np.log(earlier + self.prior).cumsum())
        # Among many attributes, one fits by luck. So each pays for its name, and for its place.
        self._of_name = 2 * math.log(max(1, len(self.columns)))

    def blocks(self, attributes: Sequence[int]) -> Integers:
        whole = np.zeros(len(self.classes), np.int64)
        return refine(whole, (self.columns[at].codes for at in attributes))

    def length(self, attributes: Sequence[int]) -> float:
        own = self._of_blocks(self.blocks(attributes), self.classes).sum()
        return round(float(own) + len(attributes) * self._of_name, 7)

    def shortest(self) -> tuple[list[int], list[int]]:
        """The set with the shortest code that a greedy search finds, and the rest, best first."""
        path = self._greedy_path()
        best = min((path[:size] for size in range(1, len(path) + 1)), key=self.length, default=path)
        while len(best) > 1:
            smaller = list(min(combinations(best, len(best) - 1), key=self.length))
            if self.length(smaller) > self.length(best):
                break
            best = smaller
        rest = dict.fromkeys([*path, *range(len(self.columns))])
        return best, [at for at in rest if at not in best]

    def informative(self, best: Sequence[int], rest: Sequence[int]) -> list[int]:
        """The best set with those of the rest that are related to the classes beyond chance.

        A shift that many small blocks share shortens no code, as each would pay to learn it, so it
        is tested for. Attributes that may only echo the others stay unless they clearly fit noise.
        """
        chosen, left = list(best), list(rest)
        least = NormalDist().inv_cdf(1 - _FALSE_TRENDS / max(1, len(left)))
        while left:
            blocks = self.blocks(chosen)
            trends = [self._trend(blocks, self.columns[at].codes) for at in left]
            if max(trends) < least:
                break
            chosen.append(left.pop(int(np.argmax(trends))))
        whole = self.blocks([])
        echoes = [at for at in left if self._trend(whole, self.columns[at].codes) >= least]
        return sorted(chosen if self.only_fits_noise(echoes, chosen) else chosen + echoes)

    def only_fits_noise(self, rest: Sequence[int], best: Sequence[int]) -> bool:
        """Whether rows that are left out are predicted clearly worse if `rest` splits `best` too.

        A row is predicted by the others in its smallest block that has any.
        """
        blocks, before = self.blocks([]), np.full(len(self.classes), self.prior)
        after = before
        for size, at in enumerate([*best, *rest], 1):
            blocks = refine(blocks, [self.columns[at].codes])
            cells = refine(blocks, [self.classes])
            others, alike = np.bincount(blocks)[blocks] - 1, np.bincount(cells)[cells] - 1
            if not others.any():
                break
            after = np.where(others > 0, alike / np.maximum(others, 1), after)
            if size <= len(best):
                before = after
        worse = (1 - after) ** 2 - (1 - before) ** 2
        return bool(worse.sum() > _STANDARD_ERRORS * math.sqrt((worse**2).sum()))

    def _trend(self, blocks: Integers, codes: Integers) -> float:
        """A χ² of values against classes within blocks, after Mantel and Haenszel, as a z-score."""
        sizes = np.bincount(blocks)[blocks]
        split = refine(blocks, [codes])
        weights = (sizes - np.bincount(split)[split]) / np.maximum(sizes - 1, 1)
        squares = []
        for each in np.unique(self.classes):
            deadline.check("telling signal from noise")
            shares = np.bincount(blocks, is_own := self.classes == each)[blocks] / sizes
            variances = np.bincount(codes, weights * shares * (1 - shares))
            # A cell that expects hardly any row is far from normal, so it is left out.
            kept = variances >= _LEAST_VARIANCE
            if kept.sum() > 1:
                squares.append(np.bincount(codes, is_own - shares)[kept] ** 2 / variances[kept])
        if not squares:
            return 0
        freedom = max(1, sum(len(each) - 1 for each in squares) * (1 - 1 / len(squares)))
        spread = 2 / (9 * freedom)  # Wilson and Hilferty: the cube root of a χ² is nearly normal
        return float((np.concatenate(squares).mean() ** (1 / 3) - 1 + spread) / math.sqrt(spread))

    def _greedy_path(self) -> list[int]:
        """It starts from the best pair where that is affordable, since a XOR hides each half."""
        varied = [at for at, column in enumerate(self.columns) if np.ptp(column.codes)]
        path: list[int] = []
        if len(varied) > 1 and len(varied) ** 2 * len(self.classes) <= _CELLS_FOR_PAIRS:
            pairs = ([at, self._next([at], varied[n + 1 :])] for n, at in enumerate(varied[:-1]))
            path = sorted(min(pairs, key=self.length), key=lambda at: self.length([at]))
        lengths = [self.length(path[:size]) for size in range(len(path) + 1)]
        while rest := [at for at in varied if at not in path]:
            blocks, best = self.blocks(path), int(np.argmin(lengths))
            is_pure = span_of(refine(blocks, [self.classes])) == span_of(blocks)
            patience = _PATIENCE if best else len(self.classes).bit_length()
            if is_pure or len(path) - best >= patience:
                break
            path.append(self._next(path, rest))
            lengths.append(self.length(path))
        return path

    def _next(self, chosen: Sequence[int], candidates: Sequence[int]) -> int:
        """The candidate that leaves the shortest code. Many are counted as one table."""
        blocks, rows = self.blocks(chosen), np.arange(len(self.classes))
        step = 1 + _CELLS_PER_STEP // len(rows)
        lengths: list[float] = []
        for first in range(0, len(candidates), step):
            deadline.check("telling signal from noise")
            codes = codes_of([self.columns[at] for at in candidates[first : first + step]], rows)
            owners = np.repeat(np.arange(len(codes)), len(rows))
            split = refine(owners, [np.tile(blocks, len(codes)), codes.ravel()])
            of_blocks = self._of_blocks(split, np.tile(self.classes, len(codes)))
            lengths.extend(np.bincount(owners[first_objects(split)], of_blocks).round(7))
        return candidates[int(np.argmin(lengths))]

    def _of_blocks(self, blocks: Integers, classes: Integers) -> Floats:
        cells = refine(blocks, [classes])
        saved = np.bincount(blocks[first_objects(cells)], self._of_count[np.bincount(cells)])
        return self._of_size[np.bincount(blocks)] - saved
