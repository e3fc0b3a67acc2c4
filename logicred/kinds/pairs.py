"""The criterion of most kinds: some pairs of objects are *required* to stay told apart.

Each such pair yields the clause of the attributes that tell it apart, if there are any. In general
a test compares every pair. Where the relation partitions the rows, it only sorts them.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from logicred.errors import InputError
from logicred.kinds import declarations
from logicred.kinds.criterion import Criterion, Evidence, Form, Pair
from logicred.runtime import deadline
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Integers
from logicred.sets.clauses import Clauses, private_clauses
from logicred.tables.column import Column
from logicred.tables.partition import Conflicts, first_objects, refine, span_of
from logicred.tables.relations import Objects, Relation

Apart: TypeAlias = Callable[[Any, Any], Flags]

_CLAUSES_PER_FAILURE = 256


def required_pairs(
    relation: Relation,
    groups: Iterable[Hashable],
    *,
    apart: Apart | None = None,
    among: Flags | None = None,
) -> Criterion:
    """The criterion that objects of different groups stay told apart, wherever they were.

    Parameters
    ----------
    relation : Relation
        How the rows compare, such as ``table.relation``.
    groups : Iterable[Hashable]
        Each object's group, such as its class.
    apart : callable, optional
        ``apart(g, h)`` takes arrays of groups and says where an object of g must be told from one
        of h. By default that is wherever they differ.
    among : ndarray of bool, optional
        A flag for each object that takes part. By default all do.

    Returns
    -------
    Criterion
        The criterion, for a kind to return.

    Examples
    --------
    >>> class TwoApart(lr.Kind):
    ...     def criterion(self, table):
    ...         apart = lambda g, h: g - h >= 2
    ...         return required_pairs(table.relation, table.decisions, apart=apart)
    >>> table = lr.DecisionTable.from_arrays([[0, 0], [0, 1], [1, 1]], [0, 1, 2])
    >>> list(lr.reducts(table, TwoApart()))
    [('a1',), ('a2',)]
    """
    if not declarations.is_built_in(relation):
        declarations.require_lawful(relation)
    labels, test = _numbered(groups, apart, relation.size)
    among = np.ones(relation.size, np.bool_) if among is None else np.asarray(among, np.bool_)
    blocks, members = relation.identical, np.flatnonzero(among)
    first = first_objects(blocks if among.all() else np.where(among, blocks, span_of(blocks)))
    objects = np.sort(first[: span_of(blocks)])
    objects = objects[: np.searchsorted(objects, relation.size)]
    mixed = members[labels[first[blocks[members]]] != labels[members]]
    if relation.partitions and apart is None:
        if len(mixed):  # a block of several groups must be told from every other block
            labels = np.where(np.isin(blocks, blocks[mixed]), span_of(labels) + blocks, labels)
        return RequiredBlocks(relation, labels, objects, among)
    if len(mixed):
        objects = np.sort(members[first_objects(refine(blocks[members], [labels[members]]))])
    return RequiredPairs(relation, labels, objects, among, test)


@dataclass(frozen=True, eq=False)
class Tile:
    """A share of the pairs: each object of `left` with those of `right` from its `start` on."""

    left: Integers
    right: Integers
    start: Integers


@dataclass(frozen=True, eq=False)
class RequiredPairs(Criterion):
    """Objects of different `labels`, or of labels that are `apart`, must be told apart.

    Only those `among` the flagged take part. `objects` holds one for each distinct row and label.
    """

    relation: Relation
    labels: Integers
    objects: Integers
    among: Flags
    apart: Apart | None = None

    monotone = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "width", len(self.relation.columns))

    @property
    def form(self) -> Form:
        return "pairs"

    @cached_property
    def count(self) -> int:
        """At least the number of required pairs of distinct rows."""
        size = alike = len(self.objects)
        if self.apart is None:
            alike = int((np.bincount(self.labels[self.objects]) ** 2).sum())
        return (size**2 - alike) // 2 if self.relation.symmetric else size**2 - alike

    def requires(self, x: Objects, y: Objects) -> Flags:
        """Whether x must be told from y."""
        g, h, apart = self.labels[x], self.labels[y], self.apart or np.not_equal
        wanted = apart(g, h) | apart(h, g) if self.relation.symmetric else apart(g, h)
        return wanted & self.among[x] & self.among[y]

    def tiles(self) -> Iterator[Tile]:
        """Every required pair, once."""
        objects = self.objects[np.argsort(self.labels[self.objects], kind="stable")]
        labels = self.labels[objects]
        if self.apart is None and self.relation.symmetric:
            yield Tile(objects, objects, np.searchsorted(labels, labels, "right"))
            return
        for start, end in pairwise([*np.flatnonzero(np.diff(labels, prepend=-1)), len(labels)]):
            deadline.check()
            left, right = objects[start:end], objects[start if self.relation.symmetric else 0 :]
            if len(right := right[self.requires(left[0], right)]):
                yield Tile(left, right, np.zeros(len(left), np.intp))

    def entries(self) -> Iterator[Clauses]:
        """The non-empty entries of the discernibility matrix, a few rows at a time, by NumPy."""
        for tile in self.tiles():
            for rows, partners, sets in self.relation.compare(tile.left, tile.right, tile.start):
                wanted = np.arange(len(tile.right))[partners] >= tile.start[rows, None]
                x, y = np.nonzero(wanted & bitsets.non_empty(sets))
                pairs = np.stack([tile.left[rows][x], tile.right[partners][y]], axis=1)
                yield Clauses(sets[x, y], pairs)

    def failure(self, attributes: int) -> Evidence | None:
        if not len(missed := self.missed(attributes)):
            return None
        return Evidence(self._pair(missed.pairs[0]), bitsets.unpack(missed.sets[:1])[0])

    def missed(self, attributes: int) -> Clauses:
        for entries in self.entries():
            if len(unmet := entries.unmet(attributes)):
                return unmet.take(slice(_CLAUSES_PER_FAILURE))
        return Clauses.none(self.width)

    def needed(self, attributes: int) -> dict[int, Evidence]:
        found: dict[int, Evidence] = {}
        for entries in self.entries():
            for at, index in private_clauses(entries.sets, attributes).items():
                found.setdefault(at, Evidence(self._pair(entries.pairs[index])))
        return dict(sorted(found.items()))

    def gains(self, attributes: int) -> Integers:
        """How many of the unmet entries of the matrix hold each attribute."""
        unmet = (bitsets.unmet(entries.sets, attributes) for entries in self.entries())
        return sum(
            (bitsets.frequencies(each, self.width) for each in unmet), np.zeros(self.width, int)
        )

    def _pair(self, objects: Integers) -> Pair:
        x, y = sorted(objects.tolist()) if self.relation.symmetric else objects.tolist()
        return x, y


class RequiredBlocks(RequiredPairs):
    """Required pairs under equality, where an answer costs a sort of the rows in conflict."""

    def conflicts(self, attributes: int) -> Conflicts:
        columns = [self.relation.columns[at] for at in bitsets.members(attributes)]
        return Conflicts.among(self.objects, self.labels[self.objects]).split_by(columns)

    def preserves(self, attributes: int) -> bool:
        return not (self.conflicts(attributes) if attributes else self.count)

    def missed(self, attributes: int) -> Clauses:
        if not (conflicts := self.conflicts(attributes)):
            return Clauses.none(self.width)
        pairs = conflicts.pairs(_CLAUSES_PER_FAILURE)
        return Clauses(self.relation.differences(*pairs.T), pairs)

    def needed(self, attributes: int) -> dict[int, Evidence]:
        """Leaving out each attribute in turn is done by halves, so the refinements are shared."""
        found: dict[int, Evidence] = {}

        def descend(conflicts: Conflicts, left_out: Sequence[int]) -> None:
            deadline.check("testing each attribute")
            if conflicts and len(left_out) == 1:
                found[left_out[0]] = Evidence(self._pair(conflicts.pairs(1)[0]))
            elif conflicts and left_out:
                low, high = left_out[: len(left_out) // 2], left_out[len(left_out) // 2 :]
                descend(conflicts.split_by(self.relation.columns[at] for at in high), low)
                descend(conflicts.split_by(self.relation.columns[at] for at in low), high)

        descend(self.conflicts(0), list(bitsets.members(attributes)))
        return found

    def gains(self, attributes: int) -> Integers:
        if not (conflicts := self.conflicts(attributes)):
            return np.zeros(self.width, np.int64)
        left = [conflicts.split_by([column]).count() for column in self.relation.columns]
        return conflicts.count() - np.array(left)


def _numbered(
    groups: Iterable[Hashable], apart: Apart | None, size: int
) -> tuple[Integers, Apart | None]:
    """The groups as small whole numbers, and the test in those terms."""
    if (
        isinstance(groups, np.ndarray)
        and groups.dtype.kind == "i"
        and groups.shape == (size,)
        and 0 <= groups.min(initial=0) <= groups.max(initial=0) <= 4 * size + 256
    ):
        return groups, apart
    column = Column.of("groups", groups)
    if len(column.codes) != size:
        raise InputError(f"`groups` needs one group for each of the {size:,} objects.")
    values = np.array(column.values) if apart else np.zeros(0)
    return column.codes, apart and (lambda g, h: apart(values[g], values[h]))
