"""Losses that add up a score over the objects, each by the class counts of its granule.

No score is below 0, so a set can be given up once some of its objects have lost too much. The
compiled *sweep* does that for batches of subsets. It only filters: whatever it leaves in doubt is
worked out exactly, so no answer depends on its order or on what it has remembered.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from itertools import chain, islice
from threading import Event
from typing import NamedTuple, TypeAlias

import numpy as np

from logicred.runtime import deadline, workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Floats, Integers
from logicred.tables.amounts import Amount, Inexact, Loss
from logicred.tables.gaps import chunks
from logicred.tables.granules import Granules
from logicred.tables.kernel_inputs import KnownScores, Layout
from logicred.tables.measures import SCORES, Score
from logicred.tables.partition import first_objects, refine
from logicred.tables.remembered import ScoreFunction, UsersScore
from logicred.tables.set_losses import SETS_REMEMBERED, SetLosses

_Branch: TypeAlias = tuple[tuple[int, ...], int, int, int]
"""The sets that begin with a prefix and go on with one of a range, and their number."""

_KERNEL = ("sweep", 1)
_NO_SCORES = KnownScores.for_classes(())
_MOST_SETS_PER_PIECE = 1 << 15
_DISTANCES_PER_PIECE = 1 << 33  # if no set is given up, some tenths of a second
_MOST_ROWS_OF_BLOCKS = 5000  # past these, splitting blocks is quicker than comparing rows
_PIECES_PER_THREAD = 4  # their times differ widely, and results are taken in order
_QUESTIONS_AT_ONCE = 1 << 12


class _Subsets(NamedTuple):
    """The sets of a size that have the first `held` of the attributes, and hold none `avoided`."""

    attributes: Sequence[int]
    size: int
    held: int = 0
    avoided: Sequence[int] = ()


class _Bounded(NamedTuple):
    """Sets as rows of members, each with a bound that is its loss unless it is `doubtful`."""

    sets: Integers
    totals: Floats
    doubtful: Flags

    def where(self, wanted: Integers) -> "_Bounded":
        return _Bounded(self.sets[wanted], self.totals[wanted], self.doubtful[wanted])


class GranuleLosses(SetLosses):
    """The losses under a built-in score, or under a user's of some `name`."""

    def __init__(
        self,
        granules: Granules,
        score: Score | ScoreFunction,
        name: str,
        monotone: bool,
        tolerance: float,
    ) -> None:
        self.granules, self.monotone, self.tolerance = granules, monotone, tolerance
        self.width, self.size = len(granules.table.columns), len(granules.table)
        self._totals = tuple(np.bincount(granules.classes).tolist())
        self.score = score if isinstance(score, Score) else UsersScore(score, name, self._totals)
        self._exact = lru_cache(SETS_REMEMBERED)(self._summed)
        self._costs = np.ones(self.size)

    @property
    def can_sweep(self) -> bool:
        return self.size > 0 and not (self.granules.are_blocks and self.size > _MOST_ROWS_OF_BLOCKS)

    @property
    def floor(self) -> Loss:
        return self.of_all if self.monotone else Amount.of(0)

    def of(self, attributes: int) -> Loss:
        return self._exact(attributes)

    def with_each(self, attributes: int, most: float = math.inf) -> Floats:
        if not self.can_sweep:
            return super().with_each(attributes)
        others = list(bitsets.members(bitsets.every(self.width) & ~attributes))
        after, held = np.full(self.width, np.inf), list(bitsets.members(attributes))
        doubtful: set[int] = set()
        for some in chunks(len(others), self._sets_per_piece):
            sets: Integers = np.array([[*held, at] for at in others[some]], np.int32)
            if most < math.inf:
                sets = self._bounded(np.argsort(-self._costs), most * (1 + 1e-8) + 1e-7, sets).sets
            # One order of the objects keeps the roundings the same on every run.
            found = self._bounded(np.arange(self.size), math.inf, sets)
            after[sets[:, -1]] = found.totals
            doubtful.update(sets[found.doubtful, -1].tolist())
        # Only the least must be right. The others may stay at their bounds.
        while close := [at for at in doubtful if after[at] <= after.min() * (1 + 1e-8)]:
            doubtful.difference_update(close)
            after[close] = [self.of(attributes | 1 << at).value for at in close]
        return self._rounded(after)

    def ever_better(self, size: int, loss: Loss) -> Iterator[tuple[int, Loss]]:
        if not (size and self.can_sweep):
            yield from super().ever_better(size, loss)
        elif not self.is_least(loss):

            def limit() -> float:
                return self._band(loss, strictly=True)[1]

            def is_enough(chosen: int) -> bool:
                return self.compared(self.of(chosen), loss) < 0

            subsets = _Subsets(self._strongest_first, size)
            for found, _ in self._swept(subsets, limit, is_enough):
                for members, total in zip(found.sets.tolist(), found.totals, strict=True):
                    if total > limit():
                        continue
                    chosen = bitsets.set_of(members)
                    if self.compared(own := self.of(chosen), loss) < 0:
                        yield chosen, (loss := own)
                        if self.is_least(loss):
                            return

    def within(
        self, held: int, free: int, size: int, threshold: Loss, avoided: Sequence[int]
    ) -> Iterator[tuple[list[int], int]]:
        """In batches, the sets of a size that pass, and how many were tried and failed.

        Each has the `held` attributes and some `free` ones, and holds no `avoided` set.
        """

        def is_enough(chosen: int) -> bool:
            return self.compared(self.of(chosen), threshold) <= 0

        attributes = [*bitsets.members(held), *bitsets.members(free)]
        subsets = _Subsets(attributes, size, held.bit_count(), avoided)
        sure, limit = self._band(threshold, strictly=False)
        for found, tried in self._swept(subsets, lambda: limit, is_enough):
            passes = ~found.doubtful & (found.totals <= sure)
            passing = list(map(bitsets.set_of, found.sets[passes].tolist()))
            passing += filter(is_enough, map(bitsets.set_of, found.sets[~passes].tolist()))
            passing.sort(key=lambda chosen: list(bitsets.members(chosen)))
            yield passing, tried - len(passing)

    # Exact losses

    def _summed(self, attributes: int) -> Loss:
        deadline.check()
        counts, own = self.granules.counts(list(bitsets.members(attributes))), self.granules.classes
        if isinstance(self.score, Score):
            return self.score.summed(counts, own)
        alike = refine(own, counts.T)
        first, repeats = first_objects(alike), np.bincount(alike).tolist()
        scores = self.score.values(counts[first], own[first])
        terms = [score * times for score, times in zip(scores, repeats, strict=True) if score]
        if any(isinstance(term, float) for term in terms):
            return Inexact(math.fsum(terms))
        return Amount.of(sum(terms))

    # The sweep

    def _band(self, threshold: Loss, strictly: bool) -> tuple[float, float]:
        """A float total up to the first figure passes, and one past the second fails."""
        value = threshold.value
        if isinstance(self.score, Score) and self.score.is_in_halves:
            halves = math.ceil(2 * value) - 1 if strictly else math.floor(2 * value)
            return halves / 2, halves / 2
        error = 2e-15 * (self.size + 4)
        if strictly and isinstance(threshold, Inexact):
            return -1, value * (1 - self.tolerance + error)
        slack = 0 if strictly else 2 * self.tolerance
        # An entropy is a difference of logarithms, whose errors do not shrink with it.
        cancelled = 1e-14 * self.size**2 if value and isinstance(self.score, Score) else 0
        margin = 0 if strictly else 2 * self.margin
        return value * (1 - error) - cancelled, value * (1 + error + slack) + cancelled + margin

    @cached_property
    def _strongest_first(self) -> list[int]:
        return list(np.argsort(self.with_each(0), kind="stable").tolist())

    @cached_property
    def _sets_per_piece(self) -> int:
        passes = 1 + min(self.granules.nearest, self.size)
        per_set = self.size * (self.size + 100 * len(self._totals)) * passes
        return max(1, min(_DISTANCES_PER_PIECE // per_set, _MOST_SETS_PER_PIECE))

    def _swept(
        self, subsets: _Subsets, limit: Callable[[], float], is_enough: Callable[[int], bool]
    ) -> Iterator[tuple[_Bounded, int]]:
        """Batch by batch, the sets that the limit does not rule out, and how many were tried.

        Under a monotone measure, sets are skipped if their union is not enough.
        """
        attributes, size, held, avoided = subsets
        position = {attribute: at for at, attribute in enumerate(attributes)}
        members = [
            at for each in avoided for at in sorted(position[a] for a in bitsets.members(each))
        ]
        lengths = [left for each in avoided for left in range(each.bit_count(), 0, -1)]
        arrays = [np.array(each, np.int32) for each in (attributes, members, lengths)]

        def is_open(prefix: tuple[int, ...], first: int) -> bool:
            union = chain((attributes[at] for at in prefix), attributes[first:])
            return not self.monotone or is_enough(bitsets.set_of(union))

        branches = _branches(
            len(attributes), size, self._sets_per_piece, tuple(range(held)), is_open
        )
        # A user's score is remembered in this process, so the pieces stay on its threads.
        pool = workers.Workers(workers.threads())
        breadth = _PIECES_PER_THREAD * pool.jobs if pool.jobs > 1 else 1
        queue, total = (
            deque(islice(branches, breadth)),
            math.comb(len(attributes) - held, size - held),
        )

        def prepare(branch: _Branch) -> Callable[[], tuple[_Bounded, Floats, int, int]]:
            bounded = partial(bound, np.argsort(-self._costs), limit())
            return partial(_sweep_piece, bounded, size, branch, *arrays)

        results, done = workers.spread(queue, prepare, _KERNEL, lambda: breadth), 0
        with self._bounding() as bound:
            while True:
                with pool:  # not around the caller's own code
                    if (result := next(results, None)) is None:
                        return
                found, costs, tried, spanned = result
                queue.extend(islice(branches, 1))
                visited = np.isfinite(costs)
                self._costs[visited] = 0.75 * self._costs[visited] + 0.25 * costs[visited]
                done += spanned
                deadline.check(f"trying sets of {size} attributes, {done / total:.0%}")
                yield found, tried

    def _bounded(self, order: Integers, limit: float, sets: Integers) -> _Bounded:
        with self._bounding() as bound:
            return workers.run(partial(bound, order, limit, sets), _KERNEL)[0]

    @contextmanager
    def _bounding(self) -> Iterator[Callable[..., tuple[_Bounded, Floats]]]:
        """A user's score may be slow, so its pieces end once nobody waits for them."""
        abandoned = Event()
        try:
            yield partial(_bound_piece, self.granules.layout, self.score, abandoned)
        finally:
            abandoned.set()


def _branches(
    width: int,
    size: int,
    most: int,
    prefix: tuple[int, ...],
    is_open: Callable[[tuple[int, ...], int], bool],
) -> Iterator[_Branch]:
    """The sets of a size that begin with the prefix, in order, in branches of up to `most` sets.

    Where more than that are left, `is_open` is asked whether any can pass. If not, all are skipped.
    """
    room = size - len(prefix) - 1
    member, end = prefix[-1] + 1 if prefix else 0, width - room
    while member < end:
        if math.comb(width - member, room + 1) > most and not is_open(prefix, member):
            return
        first, count = member, 0
        while member < end and count + (below := math.comb(width - member - 1, room)) <= most:
            member, count = member + 1, count + below
        if count:
            yield prefix, first, member, count
        else:
            yield from _branches(width, size, most, (*prefix, member), is_open)
            member += 1


def _sweep_piece(
    bound: Callable[[Integers], tuple[_Bounded, Floats]],
    size: int,
    branch: _Branch,
    attributes: Integers,
    avoided: Integers,
    lengths: Integers,
) -> tuple[_Bounded, Floats, int, int]:
    """Also returns how many sets were tried, and how many the branch has."""
    from logicred.tables.sweep_kernel import fill_sets

    prefix, first, end, count = branch
    sets = np.empty((count, size), np.int32)
    count = fill_sets(attributes, np.array(prefix, np.int32), first, end, avoided, lengths, sets)
    return *bound(sets[:count]), count, len(sets)


def _bound_piece(
    layout: Layout,
    score: Score | UsersScore,
    abandoned: Event,
    order: Integers,
    limit: float,
    sets: Integers,
) -> tuple[_Bounded, Floats]:
    """The sets that stay within the limit, and the mean loss of each object that was read."""
    from logicred.tables.sweep_kernel import USERS, bound_losses

    if isinstance(score, Score):
        number, known, room = list(SCORES).index(score.name), _NO_SCORES, 0
    else:
        number, known, room = USERS, score.known, len(sets) + _QUESTIONS_AT_ONCE
    found = _Bounded(sets, np.zeros(len(sets)), np.zeros(len(sets), np.bool_))
    costs, questions = (
        np.full(len(order), np.nan),
        np.empty((room, len(layout.starts) + 1), np.int64),
    )
    while len(order) and len(found.sets) and not abandoned.is_set():
        sets, totals, doubtful = found
        some = questions[: len(sets) + _QUESTIONS_AT_ONCE]
        done, count = bound_losses(
            layout, number, known, sets, order, float(limit), totals, doubtful, costs, some
        )
        if count:
            assert isinstance(score, UsersScore)
            which, objects = questions[:count, :2].T
            answers = score.learned(questions[:count, 2:], layout.labels[objects])
            doubtful[which[np.isnan(answers)]] = True
            answers[np.isnan(answers)] = 0
            totals += np.bincount(which, answers, len(sets))
            costs += np.bincount(objects, answers, len(costs)) / len(sets)
        found, order = found.where(np.flatnonzero(totals <= limit)), order[done:]
    return found, costs
