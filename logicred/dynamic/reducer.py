"""A table that changes, with its reducts always at hand."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, TypeVar

import numpy as np

from logicred.discernibility.function import DiscernibilityFunction
from logicred.dynamic import maintenance
from logicred.dynamic.growth import Codebook, as_rows_of, with_columns
from logicred.dynamic.maintenance import FEW_ROWS, State, twins
from logicred.dynamic.report import Touched, Update
from logicred.errors import InputError
from logicred.kinds import declarations
from logicred.kinds.kind import Kind
from logicred.kinds.labels import LabelKind, kind_for
from logicred.runtime.deadline import Deadline
from logicred.runtime.docstrings import with_shared_parameters
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Integers, Packed
from logicred.sets.clauses import Clauses
from logicred.solving.listing import Reducts
from logicred.solving.minimum import DEFAULT_SECONDS, MinimumReduct, minimum_reduct
from logicred.solving.reduction import reducts
from logicred.solving.results import Result
from logicred.tables.cells import Exact
from logicred.tables.names import Names, listed
from logicred.tables.table import DecisionTable

Answer = TypeVar("Answer", bound=Result)


@dataclass(frozen=True, eq=False)
class _Version:
    """All that an update changes. It is replaced in one assignment, so no update is half done."""

    state: State
    ids: Integers
    next_id: int
    codebook: Codebook
    answers: dict[str, tuple[object, Any]] = field(default_factory=dict)


class DynamicReducer:
    """Add and remove objects, and ask for the reducts at any time.

    The table's objects have the ids 0 to n − 1. Added ones get the next ids; none is used twice.
    An update that fails, runs out of time or is interrupted changes nothing.

    Parameters
    ----------
    table : DecisionTable
        The first rows. They settle the columns, and how later cells are read.
    kind : Kind, optional
        What to keep: a kind that labels blocks. By default the positive region.
    timeout : float, optional
        The time limit for compiling the first rows, in seconds.
    jobs : int, optional
        How many threads this and every later call may use. By default every core.

    References
    ----------
    Dynamic Variable Precision Attribute Reduction Algorithm.

    Examples
    --------
    >>> live = DynamicReducer(DecisionTable.from_arrays([[0, 0], [1, 1]], [0, 1]))
    >>> list(live.reducts())
    [('a1',), ('a2',)]
    >>> update = live.add([1, 0], 1)
    >>> update.ids, update.gained, list(live.reducts())
    ((2,), (('a1',),), [('a1',)])
    """

    def __init__(
        self,
        table: DecisionTable,
        kind: Kind | None = None,
        *,
        timeout: float | None = None,
        jobs: int | None = None,
    ) -> None:
        end, kind = Deadline(timeout), kind_for(table, kind)
        if not isinstance(kind, LabelKind):
            raise InputError(
                f"Updates follow the labels of blocks, and the kind {kind.name} has none. Use a "
                "kind such as variable-precision, or compute the reducts anew."
            )
        if table.missing == "any":
            raise InputError(
                'Updates follow disjoint blocks, and under `missing="any"` they overlap. Use '
                '`missing="value"` or `missing="drop"`.'
            )
        self.kind, self._jobs = kind, jobs
        with end, Workers(jobs):
            codebook = Codebook.of(table)
            columns = [replace(column, as_written=None) for column in table.all_columns]
            table = with_columns(table, columns)
            state = maintenance.compiled(table, kind, Clauses.none(len(table.columns)))
        self._now = _Version(state, np.arange(len(table)), len(table), codebook)

    def __len__(self) -> int:
        return len(self._now.ids)

    def __repr__(self) -> str:
        return f"<DynamicReducer: {self.table.summary()}; {self.kind}>"

    @property
    def table(self) -> DecisionTable:
        """The current objects, in the order of `ids`."""
        return replace(self._now.state.table, source_rows=self._now.ids)

    @property
    def ids(self) -> tuple[int, ...]:
        """The id of each current object."""
        return tuple(self._now.ids.tolist())

    @with_shared_parameters
    def add(self, X: Any, y: Any = None, *, timeout: float | None = None) -> Update:
        """Add objects. Their cells mean what they would have meant in the first table.

        Parameters
        ----------
        X : object
            One row, a list of rows, a frame or a table. Raw numbers are cut as the table was.
        y : object, optional
            The class of each, unless `X` holds it.
        """
        now = self._now
        with Deadline(timeout), Workers(self._jobs):
            codebook, before = now.codebook.trimmed(now.state.table)
            grown = codebook.appended(before, as_rows_of(before, X, y))
            fresh = now.next_id + np.arange(len(grown) - len(before))
            state = maintenance.after_adding(now.state, grown, self.kind)
            update = self._report("add", fresh, state, grown, np.arange(len(grown)) >= len(before))
        ids, answers = np.concatenate([now.ids, fresh]), {} if update.changed else now.answers
        self._now = _Version(state, ids, now.next_id + len(fresh), codebook, answers)
        return update

    def remove(self, ids: int | Iterable[int], *, timeout: float | None = None) -> Update:
        """Remove the objects with these ids. Past `timeout` seconds, `OutOfTime` is raised."""
        now = self._now
        with Deadline(timeout), Workers(self._jobs):
            gone = self._positions(ids)
            in_batch = np.zeros(len(now.ids), np.bool_)
            in_batch[gone] = True
            state = maintenance.after_removing(now.state, gone, self.kind)
            update = self._report("remove", now.ids[gone], state, now.state.table, in_batch)
        answers = {} if update.changed else now.answers
        self._now = _Version(state, now.ids[~in_batch], now.next_id, now.codebook, answers)
        return update

    def discernibility_function(self) -> DiscernibilityFunction:
        """The current absorbed CNF. Its witnesses are ids."""
        table, clauses = self._now.state.table, self._now.state.clauses
        if len(table) and not declarations.is_built_in(self.kind):
            declarations.criterion_for(table, self.kind)  # new rows may break a user's label
        witnesses = self._now.ids[clauses.pairs]
        return DiscernibilityFunction(
            table.attributes, clauses.sets, witnesses, self.kind, table.missing
        )

    def core(self) -> tuple[str, ...]:
        """The attributes that every current reduct holds, in column order."""
        return self.discernibility_function().core

    def reducts(
        self,
        *,
        engine: str = "auto",
        max_size: int | None = None,
        include: Names = (),
        exclude: Names = (),
        limit: int | None = None,
        timeout: float | None = None,
    ) -> Reducts:
        """As `logicred.reducts`. The last answer is kept for as long as the clauses stay."""
        asked = {"engine": engine, "max_size": max_size, "limit": limit}
        return self._answer(reducts, asked, include, exclude, timeout)

    def minimum_reduct(
        self,
        *,
        costs: Mapping[str, Exact] | None = None,
        include: Names = (),
        exclude: Names = (),
        engine: str = "auto",
        timeout: float | None = DEFAULT_SECONDS,
    ) -> MinimumReduct:
        """As `logicred.minimum_reduct`. The last answer is kept for as long as the clauses stay."""
        asked = {"engine": engine, "costs": dict(costs or {})}
        return self._answer(minimum_reduct, asked, include, exclude, timeout)

    def _answer(
        self,
        solve: Callable[..., Answer],
        asked: Mapping[str, object],
        include: Names,
        exclude: Names,
        timeout: float | None,
    ) -> Answer:
        asked = {**asked, "include": listed(include), "exclude": listed(exclude)}
        answers = self._now.answers
        last_asked, answer = answers.get(solve.__name__, (None, None))
        function = self.discernibility_function()
        if last_asked != asked or answer.stopped == "timeout":
            answer = solve(function, timeout=timeout, jobs=self._jobs, **asked)
        chosen = answer.attributes if solve is minimum_reduct else None
        notes = self.kind.notes(self.table, chosen or ())
        if len(self) and not len(self._now.state.clauses):
            notes += self.kind.notes_on_the_empty_set(self.table)
        answer = answer if notes == answer.notes else replace(answer, notes=notes)
        answers[solve.__name__] = asked, answer
        return answer

    def _positions(self, ids: int | Iterable[int]) -> Integers:
        asked = np.asarray(list(ids) if isinstance(ids, Iterable) else [ids])
        if asked.size and (asked.ndim != 1 or asked.dtype.kind not in "iu"):
            raise InputError("The objects to remove must be given by their ids, as whole numbers.")
        asked, present = np.sort(asked), self._now.ids
        if len(twice := asked[1:][np.diff(asked) == 0]):
            raise InputError(f"The id {twice[0]} is listed twice. List each object once.")
        positions = np.searchsorted(present, asked)
        found = positions < len(present)
        found[found] = present[positions[found]] == asked[found]
        if not found.all():
            raise InputError(f"No object has the id {asked[~found][0]}. `ids` lists those that do.")
        return positions

    def _report(
        self,
        action: Literal["add", "remove"],
        ids: Integers,
        state: State,
        larger: DecisionTable,
        in_batch: Flags,
    ) -> Update:
        def only_in(these: Packed, those: Packed) -> tuple[tuple[str, ...], ...]:
            return tuple(bitsets.to_names(bitsets.without(these, those), larger.attributes))

        old, new = self._now.state.clauses.sets, state.clauses.sets
        same = np.array_equal(old, new)
        others = _classes_among(larger, len(self)) if action == "add" else frozenset()
        if len(ids) <= FEW_ROWS:  # a report that is kept should not keep the table
            batch = np.flatnonzero(in_batch)
            blocks = [twins(larger, larger, index) for index in batch.tolist()]
            near = np.unique(np.concatenate([batch, *blocks]))
            larger, in_batch = larger.take(near), in_batch[near]
        beta = getattr(self.kind, "beta", getattr(self.kind, "theta", Fraction(1)))
        return Update(
            action=action,
            ids=tuple(ids.tolist()),
            gained=() if same else only_in(new, old),
            lost=() if same else only_in(old, new),
            kind=self.kind,
            missing=larger.missing,
            _touched=Touched(larger, in_batch, others, beta),
        )


def _classes_among(table: DecisionTable, count: int) -> frozenset[Hashable]:
    """The classes of the later objects that one of the first `count` has too."""
    if (decision := table.decision_column) is None:
        return frozenset([None])
    earlier, later = decision.codes[:count], np.unique(decision.codes[count:])
    few = len(later) <= FEW_ROWS
    shared = [code for code in later if code in earlier] if few else np.intersect1d(earlier, later)
    return frozenset(decision.values[code] for code in shared)
