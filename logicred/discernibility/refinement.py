"""Test many candidate sets against a tall table, and learn clauses from those that fail.

The idea is HPIValid's (Birnick et al., 2020), extended from keys to labels.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from logicred.kinds.pairs import RequiredPairs
from logicred.runtime import workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Floats, Integers, Packed
from logicred.sets.clauses import Clauses
from logicred.tables.column import Column
from logicred.tables.planes import codes_of

_VISITS_PER_PIECE = 30_000_000
_CLAUSES_PER_PIECE = 4096
_SAMPLE = 2048
_ROWS_WORTH_SHARING = 1_000_000


@dataclass(frozen=True, eq=False)
class Layout:
    """Required pairs laid out for refinement.

    `cells` is indexed by word and by row. Attribute a has its code in the word ``word_of[a]``,
    under the mask ``fields[a]``, and its `power` says how well it splits the rows. Rows are sorted
    by the best attributes, so that neighbours are alike.
    """

    cells: Packed
    word_of: Integers
    fields: Packed
    labels: Integers
    objects: Integers
    power: Floats

    @classmethod
    def of(cls, pairs: RequiredPairs) -> "Layout":
        columns, objects = pairs.relation.columns, pairs.objects
        sample = objects[np.random.default_rng(0).integers(len(objects), size=_SAMPLE)]
        collisions = [(np.bincount(codes) ** 2).sum() for codes in codes_of(columns, sample)]
        ranking = np.argsort(collisions, kind="stable").tolist()
        objects = _sorted(objects, [columns[at] for at in ranking])
        word_of, fields = np.empty(len(columns), np.uintp), np.empty(len(columns), np.uint64)
        words: list[Packed] = []
        taken = 64
        for at in ranking:
            bits = (len(columns[at].values) - 1 | 1).bit_length()
            if taken + bits > 64:
                words.append(np.zeros(pairs.relation.size, np.uint64))
                taken = 0
            words[-1] |= np.left_shift(columns[at].codes, taken, dtype=np.uint64, casting="unsafe")
            word_of[at], fields[at] = len(words) - 1, (1 << bits) - 1 << taken
            taken += bits
        cells = np.stack([word[objects] for word in words])
        power = np.log(_SAMPLE**2 / np.array(collisions))
        return cls(cells, word_of, fields, pairs.labels[objects].astype(np.int32), objects, power)


def _sorted(objects: Integers, columns: list[Column]) -> Integers:
    """The objects by as many of the first columns as NumPy sorts by radix."""
    keys, limit = np.zeros(len(objects), np.int64), 1
    for column in columns:
        if limit > 1 and limit * len(column.values) > 1 << 16:
            break
        keys = keys * len(column.values) + column.codes[objects]
        limit *= len(column.values)
    return objects[np.argsort(keys.astype(np.min_scalar_type(limit - 1)), kind="stable")]


@dataclass(frozen=True, eq=False)
class Outcome:
    """Which candidates preserve, clauses that the others miss, and the rows visited."""

    passed: Flags
    learned: list[Clauses]
    visits: int


_layouts: WeakKeyDictionary[RequiredPairs, Layout] = WeakKeyDictionary()


def validate(pairs: RequiredPairs, candidates: Packed, row_budget: float) -> Outcome:
    """Test the candidates. Those not reached within the budget count as failed."""
    layout = _layouts.get(pairs) or _layouts.setdefault(pairs, Layout.of(pairs))
    ranking, order, common = _as_a_tree(candidates, layout.power)
    candidates = candidates[order]
    jobs = 1 if workers.is_repeatable() else workers.current().jobs
    shared = len(candidates) * len(layout.labels) > _ROWS_WORTH_SHARING
    parts = np.array_split(np.arange(len(order)), jobs if shared else 1)
    queue: deque[Integers] = deque(part for part in parts if len(part))
    passed, learned, visits = np.zeros(len(order), np.bool_), [], 0
    work = _VISITS_PER_PIECE * workers.piece_scale()

    def prepare(part: Integers) -> Callable[[], tuple[Integers, Outcome]]:
        visits = int(min(work, row_budget))
        return partial(
            _validate_piece, layout, ranking, part, candidates[part], common[part], visits
        )

    for part, outcome in workers.spread(queue, prepare, ("refine", candidates.shape[1])):
        done, left = np.split(part, [len(outcome.passed)])
        passed[order[done]] = outcome.passed
        learned += outcome.learned
        visits += outcome.visits
        if visits >= row_budget or sum(map(len, learned)) >= _CLAUSES_PER_PIECE:
            break
        halves = np.array_split(left, 2 if jobs > 1 and not queue else 1)
        queue.extend(half for half in halves if len(half))
    return Outcome(passed, learned, visits)


def _as_a_tree(candidates: Packed, power: Floats) -> tuple[Integers, Integers, Integers]:
    """Orders of attributes and of candidates, and how many first ones each shares with the next.

    An attribute comes early if it splits well and many candidates hold it.
    """
    flags = bitsets.to_flags(candidates, len(power))
    ranking = np.argsort(-power * flags.sum(axis=0), kind="stable")
    order = np.lexsort((~bitsets.from_flags(flags := flags[:, ranking])).T[::-1])
    flags = flags[order]
    alike = np.logical_and.accumulate(flags == np.roll(flags, -1, axis=0), axis=1)
    return ranking, order, (flags & alike).sum(axis=1)


def _validate_piece(
    layout: Layout,
    ranking: Integers,
    part: Integers,
    candidates: Packed,
    common: Integers,
    work: int,
) -> tuple[Integers, Outcome]:
    from logicred.discernibility.refinement_kernel import SEGMENT_WIDTH, Sets, validate_candidates

    width = min(len(ranking), SEGMENT_WIDTH)
    singles = bitsets.pack((1 << attribute for attribute in range(width)), width)
    found = Sets.blank(_CLAUSES_PER_PIECE + 1, candidates.shape[1])
    pairs = np.empty((len(found), 2), np.intp)
    passed = np.zeros(len(candidates), np.bool_)
    reached, count, visits = validate_candidates(
        (layout.cells, layout.word_of, layout.fields, layout.labels),
        ranking,
        Sets(singles),
        Sets(candidates),
        common,
        int(bitsets.sizes(candidates).max()),
        work,
        passed,
        found,
        pairs,
    )
    clauses = Clauses(found.packed[:count].copy(), layout.objects[pairs[:count]])
    return part, Outcome(passed[:reached], [clauses], visits)
