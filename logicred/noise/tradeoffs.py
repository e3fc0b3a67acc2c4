"""For each size, the set that loses least."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from logicred.errors import require_count
from logicred.kinds.approximate import Best, tested_losses
from logicred.kinds.declarations import notes_on_measure
from logicred.kinds.measure import Measuring, as_measure
from logicred.runtime import markup
from logicred.runtime.deadline import attempt
from logicred.runtime.docstrings import with_shared_parameters
from logicred.runtime.layout import Part, Tabular, View
from logicred.runtime.record import Numbering, Record, fields_of
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.solving.least_losses import best_sets
from logicred.solving.minimum import DEFAULT_SECONDS
from logicred.solving.results import ResultSequence
from logicred.tables.amounts import Number, rounded_up
from logicred.tables.measures import SCORES
from logicred.tables.table import DecisionTable, require_table


@dataclass(frozen=True)
class TradeoffStep:
    """The best set of one size that was found.

    Attributes
    ----------
    size : int
        The number of attributes.
    attributes : tuple[str, ...]
        The best set of that size, in column order.
    loss : int, Fraction or float
        What it loses of the decision, by the tradeoff's measure.
    optimal : bool
        Whether no set of that size loses less.
    """

    size: int
    attributes: tuple[str, ...]
    loss: Number
    optimal: bool

    is_one_set = True


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Tradeoff(ResultSequence[TradeoffStep]):
    """A sequence of steps, from one attribute up.

    Attributes
    ----------
    steps : tuple[TradeoffStep, ...]
        One for each size, from one attribute up.
    measure : str
        The measure of the loss, in words.
    objects : int
        The number of objects.
    without_any : int, Fraction, float or None
        The loss of no attribute. It is None if time ran out before it was known.
    with_all : int, Fraction, float or None
        Likewise, the loss of all attributes.
    """

    steps: tuple[TradeoffStep, ...]
    measure: str
    objects: int
    without_any: Number | None
    with_all: Number | None

    @property
    def _items(self) -> Sequence[TradeoffStep]:
        return self.steps

    def summary(self) -> str:
        if self.without_any is None or self.with_all is None:
            return f"No loss is known{self.caveat}"
        none, every = map(markup.approximately, (self.without_any, self.with_all))
        loss = f"{self.measure} loss" if self.measure in SCORES else f"loss by {self.measure}"
        return (
            f"The {loss} on {markup.counted(self.objects, 'object')} is {none} with "
            f"no attribute, and {every} with all{self.caveat}"
        )

    def _layout(self, view: View) -> Iterator[Part]:
        rows = [
            [
                step.size,
                markup.approximately(step.loss),
                "proved" if step.optimal else "not proved",
                markup.braces(step.attributes),
            ]
            for step in self.steps
        ]
        yield Tabular(["size", "loss", "least", "attributes"], rows)

    def _record(self, numbering: Numbering) -> Record:
        rows = (
            [step.size, str(step.loss), str(step.optimal).lower(), markup.braces(step.attributes)]
            for step in self
        )
        return Record(
            lambda: fields_of(self),
            chain([["size", "loss", "optimal", "attributes"]], rows),
            lambda: {
                "size": [step.size for step in self],
                "attributes": [list(step.attributes) for step in self],
                "loss": [rounded_up(step.loss) for step in self],
                "optimal": [step.optimal for step in self],
            },
        )


@with_shared_parameters
def tradeoff(
    table: DecisionTable,
    measure: Measuring = "majority",
    *,
    max_size: int | None = None,
    timeout: float | None = DEFAULT_SECONDS,
    jobs: int | None = None,
) -> Tradeoff:
    """For each size, the set of attributes with the least loss.

    Under a monotone measure it goes on until the loss is that of all attributes. Under any other, a
    larger set may lose more, and it goes on to the last size, or until a sum of scores is 0.

    Parameters
    ----------
    measure : str or Measure, default 'majority'
        The measure, as for `loss`.
    max_size : int, optional
        Stop after sets of this many attributes.
    timeout : float or None, default 60
        The time limit in seconds, or None for no limit.

    Returns
    -------
    Tradeoff
        The steps. After a time-out, the last may not be `optimal`.

    Examples
    --------
    >>> rows = [[0, 0], [0, 0], [0, 1], [1, 0], [1, 0]]
    >>> table = lr.DecisionTable.from_arrays(rows, list("nnyyy"))
    >>> [(step.attributes, step.loss) for step in tradeoff(table)]
    [(('a1',), 1), (('a1', 'a2'), 0)]
    """
    require_table(table)
    require_count("max_size", max_size)
    measure, steps = as_measure(measure), {}
    ends: dict[str, Any] = {"without_any": None, "with_all": None}
    with attempt(timeout) as ending, Workers(jobs):
        losses = tested_losses(table, measure)
        ends = {"without_any": losses.of(0).value, "with_all": losses.of_all.value}
        for chosen, loss, optimal in best_sets(losses, max_size):
            names = bitsets.names_of(chosen, table.attributes)
            steps[len(names)] = TradeoffStep(len(names), names, loss.value, optimal)
    notes = Best(measure).notes(table, steps[1].attributes if steps else ())
    notes += notes_on_measure(measure, len(table.columns))
    return ending.deliver(
        Tradeoff(
            steps=tuple(steps.values()),
            measure=str(measure),
            objects=len(table),
            kind=None,
            missing=table.missing,
            notes=notes,
            stopped=ending.stopped,
            **ends,
        )
    )
