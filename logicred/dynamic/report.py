"""What one update did, in the paper's terms."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from logicred.runtime import layout, markup
from logicred.runtime.layout import Block, Line
from logicred.sets.bitsets import Flags
from logicred.solving.results import Result
from logicred.tables.approximations import cut
from logicred.tables.partition import members_of
from logicred.tables.profiles import Counts, class_counts_of
from logicred.tables.table import DecisionTable

Majority: TypeAlias = frozenset[Hashable] | None


@dataclass(frozen=True)
class BlockChange:
    """A block's row, and its classes with a share of at least β: None where it does not exist."""

    row: tuple[Hashable, ...]
    before: Majority
    after: Majority

    @property
    def case(self) -> int | None:
        """In the positive region: 1 before and after, 2 only before, 3 only after, 4 never."""
        if self.before is None or self.after is None:
            return None
        if self.before:
            return 1 if self.after else 2
        return 3 if self.after else 4


@dataclass(frozen=True)
class RowChange:
    """One added or removed object, judged against the table without the whole batch.

    The scenario is 1 if an object there has the same row and class, and 2 if only the same row.
    Otherwise it is 3, or 4 for an added object whose class is new too.
    """

    id: int
    scenario: int
    block: BlockChange

    @property
    def case(self) -> int | None:
        return self.block.case


@dataclass(frozen=True, eq=False)
class Touched:
    """What a report needs of the table, so that it can be worked out later.

    `table` has the added or removed objects, which `in_batch` flags, and all others with one of
    their rows. `other_classes` are the batch's classes that the table had before.
    """

    table: DecisionTable
    in_batch: Flags
    other_classes: frozenset[Hashable]
    beta: Fraction


@dataclass(frozen=True, kw_only=True, repr=False)
class Update(Result):
    """What one update did.

    The positive region is the voted table's, at the kind's β or θ, or else at 1.

    Attributes
    ----------
    action : {'add', 'remove'}
        Which method of the reducer made the update.
    ids : tuple[int, ...]
        The objects that were added or removed.
    gained : tuple[tuple[str, ...], ...]
        The absorbed clauses that appeared.
    lost : tuple[tuple[str, ...], ...]
        The absorbed clauses that disappeared.
    """

    action: Literal["add", "remove"]
    ids: tuple[int, ...]
    gained: tuple[tuple[str, ...], ...]
    lost: tuple[tuple[str, ...], ...]
    _touched: Touched = field(compare=False)

    @property
    def changed(self) -> bool:
        """Whether the discernibility function, and so the reducts, changed."""
        return bool(self.gained or self.lost)

    @cached_property
    def rows(self) -> tuple[RowChange, ...]:
        """The paper's scenario and case for each object, in the order of `ids`."""
        table, in_batch = self._touched.table, self._touched.in_batch
        classes = table.decisions if table.decision else [None] * len(table)
        found: dict[int, tuple[int, BlockChange]] = {}
        for members in members_of(table.relation.identical):
            if not in_batch[members].any():
                continue
            others = class_counts_of(table, members[~in_batch[members]])
            before, after = self._majority(others), self._majority(class_counts_of(table, members))
            if self.action == "remove":
                before, after = after, before
            block = BlockChange(table.row(members[0]), before, after)
            for index in members[in_batch[members]].tolist():
                found[index] = self._scenario(classes[index], others), block
        batch = np.flatnonzero(in_batch).tolist()
        return tuple(RowChange(id, *found[at]) for id, at in zip(self.ids, batch, strict=True))

    @property
    def entered(self) -> tuple[BlockChange, ...]:
        """The blocks that came into the positive region, new ones among them."""
        return tuple(block for block in self._changes if block.after and not block.before)

    @property
    def left(self) -> tuple[BlockChange, ...]:
        """The blocks that went out of the positive region, vanished ones among them."""
        return tuple(block for block in self._changes if block.before and not block.after)

    @property
    def flipped(self) -> tuple[BlockChange, ...]:
        """The blocks that stayed in the positive region with another majority."""
        return tuple(each for each in self._changes if each.case == 1 and each.before != each.after)

    def summary(self) -> str:
        done = "Added" if self.action == "add" else "Removed"
        clauses = f"{markup.counted(len(self.gained), 'clause')} gained, {len(self.lost):,} lost"
        return f"{done} {markup.counted(len(self.ids), 'object')}: {clauses}"

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        changes = [f"+ {markup.braces(each)}" for each in self.gained]
        changes += [f"- {markup.braces(each)}" for each in self.lost]
        return [*markup.listing(changes, most), self._moves()]

    def _blocks(self) -> Iterable[Block]:
        rows = [(markup.braces(each), "gained") for each in self.gained]
        rows += [(markup.braces(each), "lost") for each in self.lost]
        return [*layout.first_rows(["clause", "change"], rows, list), Line(self._moves())]

    def _moves(self) -> str:
        return (
            f"Blocks of the positive region: {len(self.entered):,} entered it, {len(self.left):,} "
            f"left it, {len(self.flipped):,} changed majority"
        )

    def _columns(self) -> dict[str, Any]:
        return {
            name: [getattr(row, name) for row in self.rows] for name in ("id", "scenario", "case")
        }

    @property
    def _changes(self) -> list[BlockChange]:
        return list(dict.fromkeys(row.block for row in self.rows))

    def _majority(self, counts: Counts) -> Majority:
        return cut(counts, self._touched.beta) if counts else None

    def _scenario(self, own_class: Hashable, others: Counts) -> int:
        if others:
            return 1 if own_class in others else 2
        return 4 if self.action == "add" and own_class not in self._touched.other_classes else 3
