"""Two classic heuristics, as baselines to referee. Ties go to the first attribute."""

from dataclasses import dataclass

from logicred.discernibility import partitions
from logicred.discernibility.separation import Separation
from logicred.kinds.kind import Kind, PositiveRegion, kind_for
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import Deadline
from logicred.sets import bitsets
from logicred.solving.results import Result
from logicred.tables.approximations import dependency_degree
from logicred.tables.table import DecisionTable


@dataclass(frozen=True, kw_only=True, repr=False)
class HeuristicResult(Result):
    """The `attributes` that a heuristic returns, and the order in which it `added` them.

    They always preserve. They are known to form a reduct only if `minimal`.
    """

    attributes: tuple[str, ...]
    added: tuple[str, ...]
    minimal: bool

    is_one_set = True

    def summary(self) -> str:
        claim = "a reduct, perhaps not a shortest" if self.minimal else "perhaps not minimal"
        return f"{markup.braces(self.attributes)}, {claim}"


def greedy_reduct(
    table: DecisionTable, kind: Kind | None = None, *, timeout: float | None = None
) -> HeuristicResult:
    """One reduct, by Algorithm 4.1 of Chen, Yang and Zhang (2012). A time-out raises.

    Start from the core, add the attribute that occurs in most unmet entries of the matrix until
    none is left, and drop what has become redundant. Entries count once per pair of blocks.

    >>> greedy_reduct(DecisionTable.from_arrays([[0, 0], [1, 1]], [0, 1])).attributes
    ('a1',)
    """
    kind = kind_for(table, kind)
    with Deadline(timeout):
        separation = Separation.of(table, kind)
        added = list(partitions.private_pairs(separation, (1 << separation.width) - 1))
        core_size = len(added)
        while (counts := partitions.unmet_frequencies(separation, bitsets.set_of(added))).any():
            added.append(int(counts.argmax()))
        chosen = partitions.prune(separation, bitsets.set_of(added), added[core_size:])
    return HeuristicResult(
        attributes=bitsets.names_of(chosen, table.attributes),
        added=tuple(table.attributes[at] for at in added),
        minimal=True,
        notes=kind.notes(table, bitsets.names_of(chosen, table.attributes)),
        kind=kind,
        missing=table.missing,
    )


def quick_reduct(table: DecisionTable, *, timeout: float | None = None) -> HeuristicResult:
    """QuickReduct: add the attribute that gives the highest dependency degree, until it is full.

    An attribute is added even when none raises the degree, or the search would stall on XOR.
    The result keeps the positive region, but need not be minimal. A time-out raises.

    >>> xor = DecisionTable.from_arrays([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    >>> quick_reduct(xor).attributes
    ('a1', 'a2')
    """
    kind = kind_for(table, PositiveRegion())
    added: list[str] = []
    with Deadline(timeout):
        full, reached = dependency_degree(table), dependency_degree(table, [])
        while reached < full:
            degrees = {}
            for name in table.attributes:
                deadline.check(f"{len(added)} attributes chosen")
                if name not in added:
                    degrees[name] = dependency_degree(table, [*added, name])
            added.append(max(degrees, key=degrees.__getitem__))
            reached = degrees[added[-1]]
    return HeuristicResult(
        attributes=table.select(added).attributes,
        added=tuple(added),
        minimal=False,
        notes=kind.notes(table, added),
        kind=kind,
        missing=table.missing,
    )
