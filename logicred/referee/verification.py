"""Is this set a reduct? A verdict, with evidence that a person can check in the table.

The verdict comes from partitions of the rows. It uses no clause and no engine; only the minimum
size beside it does.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, TypeAlias

import numpy as np

from logicred.discernibility import partitions
from logicred.discernibility.partitions import Pair
from logicred.discernibility.separation import Separation
from logicred.engines.subsets import minimal_subsets
from logicred.errors import LimitError
from logicred.kinds.kind import BetaDependency, Kind, LabelKind, kind_for
from logicred.runtime import markup
from logicred.runtime.deadline import Deadline, attempt
from logicred.sets import bitsets
from logicred.solving.minimum import minimum_reduct
from logicred.solving.reduction import dependency_test
from logicred.solving.results import Result
from logicred.tables.approximations import dependency_degree
from logicred.tables.planes import differences
from logicred.tables.table import DecisionTable, Names, attribute_set

Verdict: TypeAlias = Literal["insufficient", "superreduct", "reduct"]

Timeout: TypeAlias = float | Literal["auto"] | None

SEARCH_SECONDS = 10.0
"""What each search gets under ``timeout="auto"``, which leaves the verdicts unlimited."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Verification(Result):
    """The verdict on a set of attributes.

    - "insufficient": the objects in `witness` must be told apart and are not. Any attribute in
      `separating` would do it.
    - "superreduct": each attribute in `removable` can be dropped on its own, and `reduct` is a
      reduct inside the set.
    - "reduct": `witnesses` has, for each attribute, two objects that only it tells apart.

    For `BetaDependency` the evidence is `degrees`: the dependency degree of all attributes, of the
    set, and of the set without each member.

    The shortest reduct has a size within `minimum_bounds`, if it was sought.
    """

    attributes: tuple[str, ...]
    verdict: Verdict
    witness: Pair | None = None
    separating: tuple[str, ...] = ()
    removable: tuple[str, ...] = ()
    reduct: tuple[str, ...] | None = None
    witnesses: dict[str, Pair] = field(default_factory=dict)
    degrees: dict[tuple[str, ...], Fraction] = field(default_factory=dict)
    minimum_bounds: tuple[int, int] | None = None

    is_one_set = True

    @property
    def raises_degree(self) -> bool:
        """Whether the set fails by having a higher β-dependency degree than all attributes."""
        return bool(self.degrees) and self.degrees[self.attributes] > next(
            iter(self.degrees.values())
        )

    @property
    def minimum_size(self) -> int | None:
        """The size of the shortest reduct, if that was proved."""
        low, high = self.minimum_bounds or (0, 1)
        return low if low == high else None

    @property
    def gap(self) -> int | None:
        """How many attributes more than the shortest reduct a sufficient set has."""
        if self.minimum_size is None or self.verdict == "insufficient":
            return None
        return len(self.attributes) - self.minimum_size

    def summary(self) -> str:
        if self.raises_degree:
            whole, own = self.degrees.values()
            return (
                f"{markup.braces(self.attributes)} is no reduct: it raises the dependency degree "
                f"from {whole} to {own}, and a reduct must keep it"
            )
        verdict = "insufficient" if self.verdict == "insufficient" else f"a {self.verdict}"
        return f"{markup.braces(self.attributes)} is {verdict}"

    def lines(
        self,
        most: int | None = markup.SHOWN,
        rows: Callable[[Pair], str] = "objects {0[0]} and {0[1]}".format,
    ) -> list[str]:
        lines = []
        if self.witness:
            lines.append(f"It does not tell {rows(self.witness)} apart, and must.")
            lines.append(f"Any of {markup.braces(self.separating)} would.")
        if self.removable:
            lines.append(f"Each of {markup.braces(self.removable)} can be dropped on its own.")
        if self.verdict == "superreduct":
            lines.append(f"A reduct inside it: {markup.braces(self.reduct or ())}")
        for name, pair in self.witnesses.items():
            lines.append(f"Only {markup.printable(name)} tells {rows(pair)} apart.")
        for names, degree in self.degrees.items():
            lines.append(f"Dependency degree {degree}: {markup.braces(names)}")
        if self.minimum_bounds:
            gap = "" if self.gap is None else f" The gap is {self.gap}."
            lines.append(shortest_sentence(self.minimum_bounds) + gap)
        return lines


def shortest_sentence(bounds: tuple[int, int]) -> str:
    low, high = bounds
    if low == high:
        return f"The shortest reduct has {markup.counted(low, 'attribute')}."
    return f"The shortest reduct has {low} to {high} attributes; the search did not finish."


def verify(
    table: DecisionTable,
    attributes: Names,
    kind: Kind | None = None,
    *,
    minimum: bool = True,
    timeout: Timeout = "auto",
) -> Verification:
    """Judge a claimed reduct. A `timeout` covers the verdict and the search for the `minimum`.

    >>> table = DecisionTable.from_arrays([[0, 0], [1, 0], [1, 1]], [0, 1, 1])
    >>> print(verify(table, ["a2"]))
    {a2} is insufficient
    It does not tell objects 0 and 1 apart, and must.
    Any of {a1} would.
    The shortest reduct has 1 attribute.
    """
    kind = kind_for(table, kind)
    chosen = attribute_set(attributes, table.attributes)
    end = Deadline(None if timeout == "auto" else timeout)
    with end:
        judged = judge_for(table, kind)(chosen)
    with attempt(None) as ending:
        if minimum:
            seconds = SEARCH_SECONDS if timeout == "auto" else end.seconds_left
            judged = replace(judged, minimum_bounds=minimum_bounds(table, kind, [judged], seconds))
    notes = kind.notes(table, judged.attributes)
    return ending.deliver(replace(judged, stopped=ending.stopped, notes=notes))


def judge_for(table: DecisionTable, kind: Kind) -> Callable[[int], Verification]:
    """A function that judges sets on this table, so that many claims share the set-up."""
    if isinstance(kind, BetaDependency):
        keeps = dependency_test(table, kind)
        return lambda chosen: _judge_by_degree(table, kind, keeps, chosen)
    separation = Separation.of(table, kind)
    return lambda chosen: _judge_by_pairs(separation, kind, chosen)


def minimum_bounds(
    table: DecisionTable, kind: Kind, judged: list[Verification], timeout: float | None
) -> tuple[int, int]:
    """Bounds on the size of the shortest reduct, equal if the search finishes."""
    known = [len(each.reduct) for each in judged if each.reduct is not None]
    high = min(known, default=len(table.attributes))
    if not isinstance(kind, BetaDependency):
        best = minimum_reduct(table, kind, timeout=timeout)
        return int(best.lower_bound or 0), high if best.cost is None else min(high, int(best.cost))
    low, everything = 0, (1 << len(table.attributes)) - 1
    with attempt(timeout) as ending:
        keeps = dependency_test(table, kind)
        try:
            while low < high and next(minimal_subsets(keeps, everything, low), None) is None:
                low += 1
            high = low
        except LimitError:
            pass  # the bounds stand as they are
    return ending.deliver((low, high))


def _judge_by_pairs(separation: Separation, kind: Kind, chosen: int) -> Verification:
    table = separation.table
    names = table.attributes
    result = Verification(
        attributes=bitsets.names_of(chosen, names),
        verdict="reduct",
        kind=kind,
        missing=table.missing,
    )
    if pair := partitions.unseparated_pair(separation, chosen):
        separating = bitsets.to_names(differences(table, np.array([pair])), names)[0]
        pair = telling_pair(table, kind, pair)
        return replace(result, verdict="insufficient", witness=pair, separating=separating)
    private = partitions.private_pairs(separation, chosen)
    removable = chosen & ~bitsets.set_of(private)
    order = reversed(list(bitsets.members(removable)))
    return replace(
        result,
        verdict="superreduct" if removable else "reduct",
        removable=bitsets.names_of(removable, names),
        reduct=bitsets.names_of(partitions.prune(separation, chosen, order), names),
        witnesses={names[at]: telling_pair(table, kind, pair) for at, pair in private.items()},
    )


def telling_pair(table: DecisionTable, kind: Kind, pair: Pair) -> Pair:
    """The same two rows, as objects of different classes if there are such: easier to check."""
    decision = table.decision_column
    if decision is None or table.blocks_overlap or not isinstance(kind, LabelKind):
        return pair
    for kept, other in (pair, pair[::-1]):
        if decision.codes[kept] != decision.codes[other]:
            break
        twins = np.flatnonzero(decision.codes != decision.codes[kept])
        for column in table.columns:
            twins = twins[column.codes[twins] == column.codes[other]]
        if len(twins):
            return min(kept, int(twins[0])), max(kept, int(twins[0]))
    return pair


def _judge_by_degree(
    table: DecisionTable,
    kind: BetaDependency,
    keeps: Callable[[int], bool],
    chosen: int,
) -> Verification:
    def names(attributes: int) -> tuple[str, ...]:
        return bitsets.names_of(attributes, table.attributes)

    result = Verification(
        attributes=names(chosen), verdict="insufficient", kind=kind, missing=table.missing
    )
    shown = [(1 << len(table.attributes)) - 1, chosen]
    if keeps(chosen):
        # Without monotony, dropping one attribute at a time proves nothing: every subset is tried.
        inside = next(minimal_subsets(keeps, chosen, None))
        removable = bitsets.set_of(at for at in bitsets.members(chosen) if keeps(chosen ^ 1 << at))
        verdict: Verdict = "reduct" if inside == chosen else "superreduct"
        result = replace(result, verdict=verdict, removable=names(removable), reduct=names(inside))
        shown += [inside, *(chosen ^ 1 << at for at in bitsets.members(chosen))]
    degrees = {names(each): dependency_degree(table, names(each), beta=kind.beta) for each in shown}
    return replace(result, degrees=degrees)
