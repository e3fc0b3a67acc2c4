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
from logicred.sets.bitsets import Flags, Integers, Packed
from logicred.sets.clauses import Clauses
from logicred.tables.planes import codes_of

_VISITS_PER_PIECE = 30_000_000
_CLAUSES_PER_PIECE = 4096
_SAMPLE = 2048
_ROWS_WORTH_SHARING = 1_000_000


@dataclass(frozen=True, eq=False)
class Layout:
    """Required pairs laid out for refinement.

    `ranking` lists the attributes that split the rows best first, so partitions shrink early.
    Rows are sorted by the best ones, so the rows of a block lie close together in memory.
    """

    codes: Integers
    labels: Integers
    objects: Integers
    ranking: Integers
    values: int

    @classmethod
    def of(cls, pairs: RequiredPairs) -> "Layout":
        columns, objects = pairs.relation.columns, pairs.objects
        sample = objects[np.random.default_rng(0).integers(len(objects), size=_SAMPLE)]
        collisions = [(np.bincount(codes) ** 2).sum() for codes in codes_of(columns, sample)]
        ranking = np.argsort(collisions, kind="stable")
        keys, span = np.zeros(len(objects), np.int64), 1
        for column in (columns[at] for at in ranking):
            if span > 1 and span * len(column.values) > 1 << 16:  # what NumPy sorts by radix
                break
            keys = keys * len(column.values) + column.codes[objects]
            span *= len(column.values)
        order = np.argsort(keys.astype(np.min_scalar_type(span - 1)), kind="stable")
        values = max(len(column.values) for column in columns)
        labels = pairs.labels[objects[order]].astype(np.int32)
        return cls(codes_of(columns, objects[order]), labels, objects[order], ranking, values)


@dataclass(frozen=True, eq=False)
class Outcome:
    """Which candidates preserve, clauses that the others miss, and the rows visited."""

    passed: Flags
    learned: list[Clauses]
    visits: int


_layouts: WeakKeyDictionary[RequiredPairs, Layout] = WeakKeyDictionary()


def validate(pairs: RequiredPairs, candidates: Packed, allowance: float) -> Outcome:
    """Test the candidates. Those not reached within an allowance of row visits count as failed."""
    layout = _layouts.get(pairs) or _layouts.setdefault(pairs, Layout.of(pairs))
    ranked = bitsets.from_flags(
        bitsets.to_flags(candidates, len(layout.ranking))[:, layout.ranking]
    )
    order = np.lexsort((~ranked).T[::-1])  # neighbours share their best attributes
    candidates = candidates[order]
    shared = len(candidates) * len(layout.labels) > _ROWS_WORTH_SHARING
    parts = np.array_split(np.arange(len(order)), workers.current().jobs if shared else 1)
    queue: deque[Integers] = deque(part for part in parts if len(part))
    passed, learned, visits = np.zeros(len(order), np.bool_), [], 0
    work = _VISITS_PER_PIECE * workers.piece_scale()

    def prepare(part: Integers) -> Callable[[], tuple[Integers, Outcome]]:
        return partial(_validate_piece, layout, part, candidates[part], int(min(work, allowance)))

    for part, outcome in workers.spread(queue, prepare, ("refine", candidates.shape[1])):
        done, left = np.split(part, [len(outcome.passed)])
        passed[order[done]] = outcome.passed
        learned += outcome.learned
        visits += outcome.visits
        if visits >= allowance or sum(map(len, learned)) >= _CLAUSES_PER_PIECE:
            break
        halves = np.array_split(left, 2 if workers.current().jobs > 1 and not queue else 1)
        queue.extend(half for half in halves if len(half))
    return Outcome(passed, learned, visits)


def _validate_piece(
    layout: Layout, part: Integers, candidates: Packed, work: int
) -> tuple[Integers, Outcome]:
    from logicred.discernibility.refinement_kernel import BLOCK_WIDTH, Sets, validate_candidates

    width = min(len(layout.ranking), BLOCK_WIDTH)
    singles = bitsets.pack((1 << attribute for attribute in range(width)), width)
    found = Sets.blank(_CLAUSES_PER_PIECE + 1, candidates.shape[1])
    pairs = np.empty((len(found), 2), np.intp)
    passed = np.zeros(len(candidates), np.bool_)
    reached, count, visits = validate_candidates(
        layout.codes, layout.labels, layout.ranking, layout.values, Sets(singles),
        Sets(candidates), int(bitsets.sizes(candidates).max()), work, passed, found, pairs,
    )  # fmt: skip
    clauses = Clauses(found.packed[:count].copy(), layout.objects[pairs[:count]])
    return part, Outcome(passed[:reached], [clauses], visits)
