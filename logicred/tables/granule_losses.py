"""Losses that add up a score over the objects, each by the class counts of its granule.

No score is below 0, so a set can be given up once some of its objects have lost too much. The
compiled *sweep* does that for batches of subsets. It only filters: whatever it leaves in doubt is
worked out exactly, so no answer depends on its order or on what it has remembered.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from logicred.runtime import deadline, workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Integers
from logicred.tables.amounts import Amount, Inexact, Loss, Number
from logicred.tables.distances import Layout
from logicred.tables.gaps import Floats
from logicred.tables.granules import Granules
from logicred.tables.measures import SCORES, Score
from logicred.tables.partition import first_objects, refine
from logicred.tables.remembered import KnownScores
from logicred.tables.set_losses import SETS_REMEMBERED, SetLosses, asked, rounded

UsersScore: TypeAlias = Callable[[tuple[int, ...], int, tuple[int, ...]], object]
_Branch: TypeAlias = tuple[tuple[int, ...], int, int, int]
"""The sets that begin with a prefix and go on with one of a range, and their number."""

_KERNEL = ("sweep", 1)
_MOST_SETS_PER_PIECE = 1 << 15
_DISTANCES_PER_PIECE = 1 << 33  # if no set is given up, some tenths of a second
_MOST_ROWS_OF_BLOCKS = 5000  # past these, splitting blocks is quicker than comparing rows
_SCORES_REMEMBERED = 1 << 18


class _Bounded(NamedTuple):
    """Sets as rows of members, each with a bound that is its loss unless it is `doubtful`."""

    sets: Integers
    totals: Floats
    doubtful: Flags

    def where(self, wanted: Flags | Integers | slice) -> "_Bounded":
        return _Bounded(self.sets[wanted], self.totals[wanted], self.doubtful[wanted])


class GranuleLosses(SetLosses):
    """The losses under a built-in score, or under a user's of some `name`."""

    def __init__(
        self,
        granules: Granules,
        score: Score | UsersScore,
        name: str,
        monotone: bool,
        tolerance: float,
    ) -> None:
        self.granules, self.score, self.name = granules, score, name
        self.width, self.size = len(granules.table.columns), len(granules.table)
        self.monotone, self.tolerance = monotone, tolerance
        self._totals = tuple(np.bincount(granules.classes).tolist())
        self._exact = lru_cache(SETS_REMEMBERED)(self._summed)
        self._scored = lru_cache(_SCORES_REMEMBERED)(self._asked)
        self._unsaved: deque[tuple[tuple[int, ...], int, Number]] = deque(maxlen=1 << 16)
        self._saved = 0
        self._costs = np.ones(self.size)

    @property
    def can_sweep(self) -> bool:
        return self.size > 0 and not (self.granules.are_blocks and self.size > _MOST_ROWS_OF_BLOCKS)

    @property
    def floor(self) -> Loss:
        return self.of_all if self.monotone else Amount.of(0)

    def of(self, attributes: int) -> Loss:
        return self._exact(attributes)

    def with_each(self, attributes: int) -> NDArray[np.float64]:
        others = list(bitsets.members(bitsets.every(self.width) & ~attributes))
        if not self.can_sweep:
            return super().with_each(attributes)
        after, held = np.full(self.width, np.inf), list(bitsets.members(attributes))
        for first in range(0, len(others), self._sets_per_piece):
            some = others[first : first + self._sets_per_piece]
            sets = np.array([[*held, at] for at in some], np.int32)
            _, after[some], doubtful = self._bounded_here(sets, math.inf)
            for at in sets[doubtful, -1].tolist():
                after[at] = self.of(attributes | 1 << at).value
        return rounded(after)

    def ever_better(self, size: int, loss: Loss) -> Iterator[tuple[int, Loss]]:
        if not (size and self.can_sweep):
            yield from super().ever_better(size, loss)
        elif not self.is_least(loss):

            def limit() -> float:
                return self._band(loss, strictly=True)[1]

            for found, _ in self._swept(self._strongest_first, size, [], limit):
                for chosen in self._still_within(found, limit):
                    if self.compared(own := self.of(chosen), loss) < 0:
                        yield chosen, (loss := own)
                        if self.is_least(loss):
                            return

    def within(
        self, attributes: Sequence[int], size: int, threshold: Loss, avoided: Sequence[int]
    ) -> Iterator[tuple[list[int], int]]:
        """In batches, the sets of a size that pass, and how many failed.

        Their members are among the ascending `attributes`, and none holds an `avoided` set.
        """
        sure, limit = self._band(threshold, strictly=False)
        for found, tried in self._swept(attributes, size, avoided, lambda: limit):
            passes = ~found.doubtful & (found.totals <= sure)
            passing = list(map(bitsets.set_of, found.sets[passes].tolist()))
            for chosen in self._still_within(found.where(~passes), lambda: limit):
                if self.compared(self.of(chosen), threshold) <= 0:
                    passing.append(chosen)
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
        scores = list(map(self._scored, map(tuple, counts[first].tolist()), own[first].tolist()))
        terms = [score * times for score, times in zip(scores, repeats, strict=True) if score]
        if any(isinstance(term, float) for term in terms):
            return Inexact(math.fsum(terms))
        return Amount.of(sum(terms))  # type: ignore[arg-type]

    def _asked(self, counts: tuple[int, ...], own: int) -> Number:
        def words() -> tuple[str, str]:
            return self.name, f"counts={counts}, own={own}, totals={self._totals}"

        assert not isinstance(self.score, Score)
        deadline.check()
        score = asked(self.score, (counts, own, self._totals), words, least=0)
        self._unsaved.append((counts, own, score))
        return score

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
        # The threshold's own float is a sum of logarithms, which may cancel.
        cancelled = 1e-14 * self.size**2 if value and isinstance(self.score, Score) else 0
        return value * (1 - error) - cancelled, value * (1 + error + slack) + cancelled

    @cached_property
    def _strongest_first(self) -> list[int]:
        return list(np.argsort(self.with_each(0), kind="stable").tolist())

    @cached_property
    def _sets_per_piece(self) -> int:
        passes = 1 + min(self.granules.nearest, self.size)
        per_set = self.size * (self.size + 100 * len(self._totals)) * passes
        return max(1, min(_DISTANCES_PER_PIECE // per_set, _MOST_SETS_PER_PIECE))

    @cached_property
    def _known(self) -> KnownScores:
        return KnownScores.for_classes(() if isinstance(self.score, Score) else self._totals)

    def _swept(
        self,
        attributes: Sequence[int],
        size: int,
        avoided: Sequence[int],
        limit: Callable[[], float],
    ) -> Iterator[tuple[_Bounded, int]]:
        """Batch by batch, the sets that the limit does not rule out, and how many were tried."""
        position = {attribute: at for at, attribute in enumerate(attributes)}
        members = [position[at] for each in avoided for at in bitsets.members(each)]
        lengths = [left for each in avoided for left in range(each.bit_count(), 0, -1)]
        arrays = [np.array(each, np.int32) for each in (attributes, members, lengths)]
        branches = _branches(len(attributes), size, self._sets_per_piece)

        def prepare(branch: _Branch) -> Callable[[], tuple[_Bounded, Floats, int]]:
            return partial(_sweep_piece, self._bounding(limit()), size, branch, *arrays)

        # A user's score is remembered in this process, so the pieces stay on its threads.
        pool = workers.Workers(workers.threads())
        queue, done = deque(islice(branches, 4 * pool.jobs)), 0
        results, total = workers.spread(queue, prepare, _KERNEL), math.comb(len(attributes), size)
        while True:
            with pool:
                if (result := next(results, None)) is None:
                    return
            found, costs, tried = result
            queue.extend(islice(branches, 1))
            self._note_costs(costs)
            done += tried
            deadline.check(f"trying sets of {size} attributes, {done / total:.0%}")
            yield found, tried

    def _still_within(self, found: _Bounded, limit: Callable[[], float]) -> Iterator[int]:
        """The sets in order, but for those that the limit rules out by the time of their turn.

        Working out a set teaches the sweep new scores, so now and then the rest is swept again.
        """
        step = 1
        while len(found.sets):
            for members, total in zip(found.sets[:step].tolist(), found.totals[:step], strict=True):
                if total <= limit():
                    yield bitsets.set_of(members)
            found = found.where(slice(step, None))
            found = found.where(found.totals <= limit())
            if self._unsaved and found.doubtful.any():
                found = self._bounded_here(found.sets, limit())
            step += 1 + step // 2

    def _bounded_here(self, sets: Integers, limit: float) -> _Bounded:
        found, costs = workers.run(partial(self._bounding(limit), sets), _KERNEL)
        self._note_costs(costs)
        return found

    def _note_costs(self, costs: Floats) -> None:
        self._costs = np.where(np.isfinite(costs), 0.75 * self._costs + 0.25 * costs, self._costs)

    def _bounding(self, limit: float) -> Callable[[Integers], tuple[_Bounded, Floats]]:
        self._save_scores()
        score = list(SCORES).index(self.name) if isinstance(self.score, Score) else len(SCORES)
        # With no limit every object is read, and one order keeps the roundings the same.
        order = np.arange(self.size) if limit == math.inf else np.argsort(-self._costs)
        return partial(_bound_piece, (self.granules.layout, score, self._known), order, limit)

    def _save_scores(self) -> None:
        known, unsaved = self._known, list(self._unsaved)
        self._unsaved.clear()
        if unsaved and self._saved < known.room:
            counts, own, scores = zip(*unsaved, strict=True)
            rows, values = np.array(counts), np.array(list(map(_as_float, scores)))
            fits = (rows <= known.caps).all(axis=1)
            keys = rows[fits] @ known.weights + np.array(own)[fits]
            workers.run(partial(_remember_piece, known, keys, values[fits]), ("remember", 1))
            self._saved += len(keys)


def _as_float(score: Number) -> float:
    """NaN, which leaves the score in doubt, where a float would not hold it to 16 digits."""
    is_extreme = isinstance(score, int | Fraction) and score and not 1e-290 < score < 1e290
    return math.nan if is_extreme else float(score)


def _branches(width: int, size: int, most: int, prefix: tuple[int, ...] = ()) -> Iterator[_Branch]:
    """All sets of a size that begin with the prefix, in order, at `most` so many to a branch."""
    first, count = prefix[-1] + 1 if prefix else 0, 0
    room = size - len(prefix) - 1
    for member in range(first, width - room):
        below = math.comb(width - member - 1, room)
        if count and count + below > most:
            yield prefix, first, member, count
            first, count = member, 0
        if below > most:
            yield from _branches(width, size, most, (*prefix, member))
            first = member + 1
        else:
            count += below
    if count:
        yield prefix, first, width - room, count


def _sweep_piece(
    bound: Callable[[Integers], tuple[_Bounded, Floats]],
    size: int,
    branch: _Branch,
    attributes: Integers,
    avoided: Integers,
    lengths: Integers,
) -> tuple[_Bounded, Floats, int]:
    from logicred.tables.sweep_kernel import fill_sets

    prefix, first, end, count = branch
    sets = np.empty((count, size), np.int32)
    count = fill_sets(attributes, np.array(prefix, np.int32), first, end, avoided, lengths, sets)
    return *bound(sets[:count]), count


def _bound_piece(
    question: tuple[Layout, int, KnownScores], order: Integers, limit: float, sets: Integers
) -> tuple[_Bounded, Floats]:
    from logicred.tables.sweep_kernel import bound_losses

    totals, doubtful = np.zeros(len(sets)), np.zeros(len(sets), np.bool_)
    costs = np.full(len(order), np.nan)
    bound_losses(*question, sets, order, float(limit), totals, doubtful, costs)
    return _Bounded(sets, totals, doubtful).where(np.flatnonzero(totals <= limit)), costs


def _remember_piece(known: KnownScores, keys: Integers, values: Floats) -> None:
    from logicred.tables.sweep_kernel import remember

    remember(known, keys, values)
