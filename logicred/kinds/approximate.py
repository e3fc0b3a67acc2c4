"""Approximate reducts: sets whose loss stays within a threshold."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from logicred.errors import InputError
from logicred.kinds.criterion import Criterion, Evidence, Form
from logicred.kinds.kind import Figures, Kind, Memberships, Option, in_positive_region, option
from logicred.runtime import deadline, markup
from logicred.sets import bitsets
from logicred.sets.bitsets import Integers
from logicred.sets.thresholds import LossLimit
from logicred.tables.amounts import Amount
from logicred.tables.cells import Exact, exact
from logicred.tables.losses import Losses, require_losses
from logicred.tables.measures import MEASURES, measure_named
from logicred.tables.planes import codes_of
from logicred.tables.table import DecisionTable

MEASURE = Option("measure", "MEASURE", f"The loss: {', '.join(MEASURES)}.")


@dataclass(frozen=True, init=False)
class Approximate(Kind):
    """Keep the loss within a threshold.

    With L the `loss`, a set B passes if L(B) ≤ L(all) + ε (L(none) − L(all)). Without a decision, a
    row's class is its block, which gives approximate keys.

    Parameters
    ----------
    epsilon : number or str, optional
        The share ε, from 0 to 1. A float is read through its decimal text.
    measure : str, default 'majority'
        "majority", "positive", "pairs", "gini" or "entropy", as for `loss`.
    max_loss : number or str, optional
        The threshold itself, in place of `epsilon`.

    Examples
    --------
    >>> rows = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 0]]
    >>> table = lr.DecisionTable.from_arrays(rows, list("nnyyy"))
    >>> list(lr.reducts(table, Approximate(0.5)))
    [('a1',)]
    """

    epsilon: Fraction | None = option(
        Option("epsilon", "SHARE", "The share of the attainable gain that may be lost.")
    )
    measure: str = option(MEASURE)
    max_loss: Fraction | None = option(
        Option("max_loss", "LOSS", "The greatest loss, in place of --epsilon.")
    )

    reads_shares = True

    def __init__(
        self,
        epsilon: Exact | None = None,
        measure: str = "majority",
        *,
        max_loss: Exact | None = None,
    ) -> None:
        measure_named(measure)
        if (epsilon is None) == (max_loss is None):
            raise InputError("Give either `epsilon` or `max_loss`.")
        share = None if epsilon is None else exact(epsilon, "`epsilon`")
        if share is not None and not 0 <= share <= 1:
            raise InputError(f"`epsilon` must be from 0 to 1, not {epsilon}.")
        most = None if max_loss is None else exact(max_loss, "`max_loss`")
        for name, value in (("epsilon", share), ("measure", measure), ("max_loss", most)):
            object.__setattr__(self, name, value)

    @property
    def parameters(self) -> dict[str, object]:
        return {name: value for name, value in super().parameters.items() if value is not None}

    def checked(self, table: DecisionTable) -> Self:
        require_losses(table)
        return self

    def criterion(self, table: DecisionTable) -> Criterion:
        losses = Losses(table, self.measure)
        if self.epsilon is not None:
            return WithinLoss(losses, losses.least + (losses.of(0) - losses.least) * self.epsilon)
        assert self.max_loss is not None
        threshold = Amount.of(min(self.max_loss, Fraction(len(table) ** 2)))
        if losses.least.compared(threshold) > 0:
            least = losses.least.value
            raise InputError(
                f"No set meets a `max_loss` of {self.max_loss}: all attributes together lose "
                f"{markup.approximately(least)}. Give {math.ceil(least)} or more, or an `epsilon`."
            )
        return WithinLoss(losses, threshold)

    def memberships(self, table: DecisionTable, attributes: Sequence[str]) -> Memberships:
        return in_positive_region(table, attributes)

    def _why_nothing_is_kept(self, table: DecisionTable) -> str:
        other = "" if self.measure == "entropy" else ', or `measure="entropy"`'
        return f"its {self.measure} loss is within the threshold. Try a lower threshold{other}"

    def figures(
        self, table: DecisionTable, criterion: Criterion, chosen: int, reduct: int | None
    ) -> Figures:
        assert isinstance(criterion, WithinLoss)
        losses, members = criterion.losses, list(bitsets.members(chosen))
        sets = [chosen, *(chosen ^ 1 << at for at in members if reduct is not None)]
        by_block = losses.of_blocks(blocks := losses.blocks(members))
        worst = np.flatnonzero((blocks == by_block.argmax()) & (by_block.max() > 0))
        classes = table.decision_column.take(worst).cells() if table.decision_column else []
        return Figures(
            losses={
                bitsets.names_of(each, table.attributes): losses.of(each).value for each in sets
            },
            threshold=criterion.threshold.value,
            block=tuple(worst.tolist()),
            block_classes=dict(Counter(classes).most_common()),
        )


@dataclass(frozen=True, eq=False)
class WithinLoss(Criterion):
    """The sets that lose at most the threshold or, if `strictly`, less."""

    losses: Losses
    threshold: Amount
    strictly: bool = False

    monotone = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "width", len(self.losses.columns))

    @property
    def form(self) -> Form:
        return "loss"

    @cached_property
    def loss_limit(self) -> LossLimit:
        losses = self.losses
        cells = losses.blocks(range(self.width), losses.classes.astype(np.int64))
        rows = np.unique(cells, return_index=True)[1]
        rows = rows[np.argsort(losses.classes[rows], kind="stable")]
        weights = np.bincount(cells)[cells[rows]]
        return LossLimit(
            codes_of(losses.columns, rows),
            losses.classes[rows].astype(np.int32),
            weights,
            losses.measure.name,
            *self._band,
        )

    def failure(self, attributes: int) -> Evidence | None:
        return None if self._passes(self.losses.blocks(bitsets.members(attributes))) else Evidence()

    def needed(self, attributes: int) -> dict[int, Evidence]:
        """Leaving out each attribute in turn is done by halves, so the refinements are shared."""

        def among(blocks: Integers, left_out: Sequence[int]) -> list[int]:
            deadline.check("testing each attribute")
            if self._passes(blocks):
                return []
            if len(left_out) <= 1:
                return list(left_out)
            low, high = left_out[: len(left_out) // 2], left_out[len(left_out) // 2 :]
            return among(self.losses.blocks(high, blocks), low) + among(
                self.losses.blocks(low, blocks), high
            )

        return dict.fromkeys(
            among(self.losses.blocks([]), list(bitsets.members(attributes))), Evidence()
        )

    def gains(self, attributes: int) -> Integers:
        """The attribute that lowers the loss most has the highest rank."""
        if self.preserves(attributes):
            return np.zeros(self.width, np.int64)
        after = self.losses.with_each(attributes)
        return np.where(np.isfinite(after), 1 + np.unique(-after, return_inverse=True)[1], 0)

    @cached_property
    def _band(self) -> tuple[float, float]:
        """A float loss up to the first figure passes, and one past the second fails."""
        value, size = self.threshold.value, self.losses.size
        if self.losses.measure.exact_term is None:
            most = math.ceil(value) - 1 if self.strictly else math.floor(value)
            return float(most), float(most)
        if value < 0.9:  # a block of two classes loses at least 1
            return (-1.0, -1.0) if self.strictly and not value else (0.5, 0.5)
        margin = 1e-9 * value + 4e-16 * size**2 * math.log(size + 2)
        return float(value - margin), float(value + margin)

    def _passes(self, blocks: Integers) -> bool:
        (sure, limit), loss = self._band, self.losses.of_blocks(blocks).sum()
        if sure < loss <= limit:
            order = self.losses.exact(blocks).compared(self.threshold)
            return order < 0 if self.strictly else order <= 0
        return bool(loss <= sure)
