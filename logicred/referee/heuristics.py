"""Two classic heuristics, as baselines to referee. Ties go to the first attribute."""

from dataclasses import dataclass

from logicred.errors import InputError
from logicred.kinds.graded import GradedKind
from logicred.kinds.kind import Kind
from logicred.kinds.labels import PositiveRegion, kind_for
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import Deadline
from logicred.sets import bitsets
from logicred.solving.results import Result
from logicred.solving.subject import Subject, criterion_of, kind_of, setting_of
from logicred.tables.approximations import dependency_degree
from logicred.tables.names import attribute_set
from logicred.tables.table import DecisionTable


@dataclass(frozen=True, kw_only=True, repr=False)
class HeuristicResult(Result):
    """The set that a heuristic chose. It always keeps what the kind asks for.

    Attributes
    ----------
    attributes : tuple[str, ...]
        The set, in column order.
    added : tuple[str, ...]
        The attributes in the order in which they were chosen, with any that were dropped again.
    minimal : bool
        Whether the set is known to be a reduct.
    """

    attributes: tuple[str, ...]
    added: tuple[str, ...]
    minimal: bool

    is_one_set = True

    def summary(self) -> str:
        claim = "a reduct, perhaps not a shortest" if self.minimal else "perhaps not minimal"
        return f"{markup.braces(self.attributes)}, {claim}"


def greedy_reduct(
    table: Subject, kind: Kind | None = None, *, timeout: float | None = None
) -> HeuristicResult:
    """One reduct, found greedily.

    Start from the core, add the attribute that occurs in most unmet entries of the matrix until
    none is left, and drop what has become redundant. Entries count once per pair of blocks.

    Parameters
    ----------
    table : DecisionTable or DiscernibilityFunction
        A table, or the clauses of one.
    kind : Kind, optional
        What to keep. By default the positive region or, without a decision, the blocks.
    timeout : float, optional
        The time limit in seconds. None means that there is none.

    Returns
    -------
    HeuristicResult
        A reduct, perhaps not a shortest.

    Raises
    ------
    OutOfTime
        If the time limit passes.

    References
    ----------
    Chen, Yang and Zhang, Parameterized Local Reduction of Decision Systems, 2012, Algorithm 4.1.

    Examples
    --------
    >>> greedy_reduct(DecisionTable.from_arrays([[0, 0], [1, 1]], [0, 1])).attributes
    ('a1',)
    """
    kind = kind_of(table, kind)
    with Deadline(timeout):
        (criterion := criterion_of(table, kind)).require_monotone()
        added = list(criterion.needed((1 << criterion.width) - 1))
        core_size = len(added)
        while (gains := criterion.gains(bitsets.set_of(added))).any():
            deadline.check(f"{len(added)} attributes chosen")
            added.append(int(gains.argmax()))
        chosen = bitsets.names_of(
            criterion.pruned(bitsets.set_of(added), added[core_size:]), table.attributes
        )
    order = tuple(table.attributes[at] for at in added)
    return HeuristicResult(
        attributes=chosen, added=order, minimal=True, **setting_of(table, kind, chosen)
    )


def quick_reduct(
    table: DecisionTable, kind: Kind | None = None, *, timeout: float | None = None
) -> HeuristicResult:
    """QuickReduct: add the attribute that gives the highest dependency degree, until it is full.

    An attribute is added even when none raises the degree, or the search would stall on XOR.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    kind : Kind, optional
        `PositiveRegion`, which is the default, `Neighbourhood`, `FuzzyRough`, or `Dominance` that
        keeps the quality.
    timeout : float, optional
        The time limit in seconds. None means that there is none.

    Returns
    -------
    HeuristicResult
        A set that keeps the positive region, but need not be minimal.

    Raises
    ------
    OutOfTime
        If the time limit passes.

    Examples
    --------
    >>> xor = DecisionTable.from_arrays([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    >>> quick_reduct(xor).attributes
    ('a1', 'a2')
    """
    kind = kind_for(table, kind or PositiveRegion())
    if not kind.by_dependency:
        raise InputError(
            f"The kind {kind} is not defined by a dependency degree. Use greedy_reduct."
        )
    score = kind.score if isinstance(kind, GradedKind) else dependency_degree
    added: list[str] = []
    with Deadline(timeout):
        criterion = kind.criterion(table)
        while not criterion.preserves(attribute_set(added, table.attributes)):
            degrees = {}
            for name in table.attributes:
                deadline.check(f"{len(added)} attributes chosen")
                if name not in added:
                    degrees[name] = score(table, [*added, name])
            added.append(max(degrees, key=degrees.__getitem__))
    chosen = table.select(added).attributes
    return HeuristicResult(
        attributes=chosen, added=tuple(added), minimal=False, **setting_of(table, kind, chosen)
    )
