"""Keep the absorbed CNF right as rows come and go.

Each absorbed clause has a *witness*, a pair of objects that yields it. A change gives some blocks
a new label. Then:

- a clause is *lost* only if its witness no longer has two different labels;
- every *gained* clause comes from a pair with a relabelled or new block, whichever side it is on;
- a lost clause may have been absorbing others. Any of those matters only to sets that miss the lost
  clause, so just those candidates are tested against the table. If the table is small enough to
  scan, or many clauses are lost, it is quicker to compile again from the clauses that hold.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from logicred.discernibility.known import KnownClauses
from logicred.dynamic.growth import SPARE_CODES
from logicred.kinds.labels import OWN_LABEL, LabelKind
from logicred.kinds.pairs import RequiredBlocks, required_pairs
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Integers, Packed
from logicred.sets.clauses import Clauses
from logicred.solving.driver import Driver, all_clauses
from logicred.solving.planning import Question, row_budget
from logicred.tables.partition import span_of
from logicred.tables.profiles import class_counts_of
from logicred.tables.table import DecisionTable

FEW_ROWS = 12
"""Up to this many, each changed row is compared with the table. More are relabelled in one pass."""

_FEW_LOST = 8
_UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class State:
    """A table with the group of each object, and its clauses. Witnesses are positions in it.

    `numbers` gives the group of each label; `unused` is the first number that no group has had.
    """

    table: DecisionTable
    labels: Integers
    numbers: dict[Hashable, int]
    unused: int
    clauses: Clauses


def compiled(table: DecisionTable, kind: LabelKind, hints: Clauses) -> State:
    """The state from scratch, but starting from those hinted clauses whose witnesses still hold."""
    if not len(table):
        return State(table, np.zeros(0, np.int64), {}, 0, Clauses.none(len(table.columns)))
    labels, numbers = kind.numbered_labels(table)
    known = KnownClauses(required_pairs(table.relation, labels), hints.take(_hold(hints, labels)))
    return State(table, labels, numbers, max(span_of(labels), len(numbers)), all_clauses(known))


def after_adding(state: State, grown: DecisionTable, kind: LabelKind) -> State:
    """The state of a table that has the same objects and then more."""
    count = len(grown) - len(state.table)
    if count > FEW_ROWS:
        return compiled(grown, kind, state.clauses)
    labels = np.concatenate([state.labels, np.full(count, _UNLABELLED)])
    touched = grown.take(np.arange(len(state.table), len(grown)))
    return _updated(replace(state, table=grown, labels=labels), touched, kind)


def after_removing(state: State, gone: Integers, kind: LabelKind) -> State:
    """The state without the objects at these positions."""
    stays = np.ones(len(state.table), np.bool_)
    stays[gone] = False
    table = state.table.take(stays)
    moved = np.where(stays, np.cumsum(stays) - 1, _UNLABELLED)
    if len(gone) > FEW_ROWS or not len(table):
        return compiled(table, kind, replace(state.clauses, pairs=moved[state.clauses.pairs]))
    touched = state.table.take(gone)
    for row, position in enumerate(gone.tolist()):
        if position in state.clauses.pairs:  # any twin that stays can take over as the witness
            moved[position] = next(iter(twins(table, touched, row)), _UNLABELLED)
    clauses = replace(state.clauses, pairs=moved[state.clauses.pairs])
    shrunk = replace(state, table=table, labels=state.labels[stays], clauses=clauses)
    return _updated(shrunk, touched, kind)


def twins(table: DecisionTable, rows: DecisionTable, row: int) -> Integers:
    """The objects with the same values as one of `rows`, which use the table's codes."""
    same = None
    for at in np.argsort([-len(column.values) for column in table.columns]):
        codes, wanted = table.columns[at].codes, rows.columns[at].codes[row]
        same = np.flatnonzero(codes == wanted) if same is None else same[codes[same] == wanted]
    return np.arange(len(table)) if same is None else same


def _updated(state: State, touched: DecisionTable, kind: LabelKind) -> State:
    state, relabelled = _relabelled(state, touched, kind)
    holds = _hold(state.clauses, state.labels)
    clauses = state.clauses.take(holds)
    for index in relabelled:
        if len(gained := _unabsorbed(state, index, clauses.sets)):
            clauses = clauses.absorb([gained])
    if not holds.all():
        every = np.arange(len(state.table))  # merging equal rows would cost more than it saves
        required = RequiredBlocks(state.table.relation, state.labels, every, every >= 0)
        known = KnownClauses(required, clauses)
        lost = bitsets.unpack(state.clauses.sets[~holds])
        question = Question.of("clauses", known.criterion)
        if len(lost) > _FEW_LOST or not row_budget(question):
            return compiled(state.table, kind, clauses)
        for one in lost:
            if bitsets.meets(clauses.sets, ~one).all():  # no known clause absorbs it
                without_it = replace(question, problem=replace(question.problem, exclude=one))
                clauses = Driver(without_it, known).run().known.absorb()
    return _renumbered(replace(state, clauses=clauses))


def _renumbered(state: State) -> State:
    """The state without the groups that have emptied, once those outnumber the objects."""
    if state.unused <= 2 * len(state.labels) + SPARE_CODES:
        return state
    used, labels = np.unique(state.labels, return_inverse=True)
    moved = {old: new for new, old in enumerate(used.tolist())}
    numbers = {label: moved[old] for label, old in state.numbers.items() if old in moved}
    return replace(state, labels=labels, numbers=numbers, unused=len(used))


def _relabelled(state: State, touched: DecisionTable, kind: LabelKind) -> tuple[State, list[int]]:
    """Label the touched blocks anew. Also gives one object of each block whose label changed."""
    labels, numbers, unused = state.labels.copy(), dict(state.numbers), state.unused
    shared = set(numbers.values())
    changed = []
    for row in range(len(touched)):
        objects = twins(state.table, touched, row)
        if not len(objects):
            continue
        old = int(labels[objects[0]])
        label = kind.label(class_counts_of(state.table, objects))
        if label is not OWN_LABEL:
            new = numbers.setdefault(label, unused)
            shared.add(new)
        else:
            new = unused if old == _UNLABELLED or old in shared else old
        if new == unused:
            unused += 1
        labels[objects] = new
        if new != old:
            changed.append(int(objects[0]))
    return replace(state, labels=labels, numbers=numbers, unused=unused), changed


def _hold(clauses: Clauses, labels: Integers) -> Flags:
    left, right = clauses.pairs.T
    return (left != _UNLABELLED) & (right != _UNLABELLED) & (labels[left] != labels[right])


def _unabsorbed(state: State, index: int, known: Packed) -> Clauses:
    """The clauses of one object that contain no known clause. Short ones absorb nearly all."""
    others = np.flatnonzero(state.labels != state.labels[index])
    agreements, done = ~state.table.relation.differences(index, slice(None)).take(others, axis=0), 0
    while done < len(known) and len(others):
        deadline.check()
        step = max(1, 20_000 // len(others))
        survives = bitsets.non_empty(agreements & known[done : done + step, None]).all(axis=0)
        others, agreements = others.compress(survives), agreements.compress(survives, axis=0)
        done += step
    pairs = np.stack([np.full(len(others), index), others], axis=1)
    return Clauses(~agreements, pairs)
