"""Rules, and what they make of new rows."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import Any

from logicred.errors import InputError, unknown
from logicred.rules import voting
from logicred.rules.matching import in_terms_of
from logicred.runtime import layout, markup
from logicred.runtime.layout import Block, Tabular
from logicred.solving.results import Listing, Result
from logicred.tables.cells import sort_key
from logicred.tables.intervals import Interval, condition_text


@dataclass(frozen=True, slots=True)
class Rule:
    """A decision rule.

    Attributes
    ----------
    conditions : tuple[tuple[str, Hashable], ...]
        Each attribute of the premise, with its value, an `Interval`, or None for a missing cell.
    decision : Hashable
        The class that it concludes.
    support : int
        How many objects meet the conditions and have the class.
    matches : int
        How many objects meet the conditions.
    """

    conditions: tuple[tuple[str, Hashable], ...]
    decision: Hashable
    support: int
    matches: int

    @property
    def confidence(self) -> Fraction:
        """The share of the matching objects that have the class."""
        return Fraction(self.support, self.matches)

    @property
    def premise(self) -> str:
        """The conditions in words."""
        parts = (_text(markup.printable(name), value) for name, value in self.conditions)
        return " and ".join(parts) or "always"

    def __str__(self) -> str:
        figures = f"support {self.support}, confidence {self.confidence}"
        return f"{self.premise} → {markup.printable(self.decision)} ({figures})"


def _text(name: str, value: Hashable) -> str:
    if isinstance(value, Interval):
        return condition_text(name, value)
    return f"{name} is missing" if value is None else f"{name} = {markup.printable(value)}"


@dataclass(frozen=True)
class Vote:
    """How one row was decided.

    Attributes
    ----------
    decision : Hashable
        The class that won.
    rules : tuple[Rule, ...]
        The rules that voted, for any class.
    covered : bool
        Whether they match the row in full.
    """

    decision: Hashable
    rules: tuple[Rule, ...]
    covered: bool


@dataclass(frozen=True, kw_only=True, repr=False)
class Evaluation(Result):
    """How well rules predict some rows.

    Attributes
    ----------
    accuracy : Fraction
        The share of all rows whose class was predicted.
    coverage : Fraction
        The share of the rows that some rule matches in full.
    confusion : dict[tuple[Hashable, Hashable], int]
        The number of rows for each true class and predicted class.
    """

    accuracy: Fraction
    coverage: Fraction
    confusion: dict[tuple[Hashable, Hashable], int]

    def summary(self) -> str:
        rows = markup.counted(sum(self.confusion.values()), "row")
        return (
            f"Accuracy {float(self.accuracy):.1%} and coverage {float(self.coverage):.1%} on {rows}"
        )

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        lines = [
            f"{markup.printable(true)} taken for {markup.printable(taken)}: {count:,}"
            for (true, taken), count in self.confusion.items()
            if true != taken
        ]
        return markup.listing(lines, most)

    def _blocks(self) -> Iterable[Block]:
        classes = sorted(set(chain.from_iterable(self.confusion)), key=sort_key)
        if len(classes) > markup.SHOWN:
            return super()._blocks()
        rows = [
            [true, *(self.confusion.get((true, each), 0) for each in classes)] for true in classes
        ]
        return [Tabular(["true \\ predicted", *classes], rows)]

    def _columns(self) -> dict[str, Any]:
        true, predicted = map(list, zip(*self.confusion, strict=True))
        return {"true": true, "predicted": predicted, "rows": list(self.confusion.values())}


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules(Listing[Rule]):
    """A sequence of rules, those with the most support first.

    Attributes
    ----------
    rules : tuple[Rule, ...]
        The rules.
    theta : Fraction
        The confidence that was asked of each.
    decision : str or None
        The name of the decision.
    classes : tuple[Hashable, ...]
        The classes in the order in which they win ties: the commonest first, and then sorted.
    rounding : dict[str, int]
        For each attribute that was rounded, the digits.
    is_cover : bool
        Whether they come from `fit_rules`, where identical rows count for their commonest class.
    """

    rules: tuple[Rule, ...]
    theta: Fraction
    decision: str | None
    classes: tuple[Hashable, ...]
    rounding: dict[str, int] = field(default_factory=dict)
    is_cover: bool = False

    def predict(self, rows: Any) -> list[Hashable]:
        """The class of each row.

        The rules that match a row vote with their support. If none does, those vote that have the
        largest share of their conditions met. A value that was never seen meets no equality. A
        missing cell meets only "is missing" or, for rules made under ``missing="any"``, everything.

        Parameters
        ----------
        rows : DecisionTable or data frame
            The rows, with columns of the same names. Numbers may be raw, or cut in the same way.

        Returns
        -------
        list
            The classes.
        """
        return voting.Ballot(self, rows).decisions

    def decide(self, rows: Any) -> list[Vote]:
        """As `predict`, with the rules that decided each row.

        Parameters
        ----------
        rows : DecisionTable or data frame
            The rows.

        Returns
        -------
        list[Vote]
            One for each row.
        """
        ballot = voting.Ballot(self, rows)
        voters: list[list[Rule]] = [[] for _ in ballot.decisions]
        for rule, share in ballot.shares():
            for row in (share == ballot.best).nonzero()[0].tolist():
                voters[row].append(rule)
        return list(map(Vote, ballot.decisions, map(tuple, voters), (ballot.best == 1).tolist()))

    def evaluate(self, rows: Any) -> Evaluation:
        """Compare the predictions with the true classes.

        Parameters
        ----------
        rows : DecisionTable or data frame
            The rows, with their decision under its name.

        Returns
        -------
        Evaluation
            The accuracy, the coverage and the confusion.
        """
        ballot = voting.Ballot(self, rows)
        table, size = ballot.table, len(ballot.table)
        names = [each.name for each in table.all_columns]
        # A decision may go by another name, but an attribute that stands last is not one.
        used = {name for rule in self for name, _ in rule.conditions}
        if table.decision_column and self.decision not in names and table.decision not in used:
            truth = table.decision_column
        else:
            truth = ballot.column(str(self.decision))
        if truth.is_missing.any():
            raise InputError(f"Some rows have no {truth.name!r}. Leave them out, or use predict.")
        truth = in_terms_of(truth, set(self.classes))
        if truth.name != self.decision and set(self.classes).isdisjoint(truth.known_values):
            raise unknown("column", self.decision, names)
        confusion = Counter(zip(truth.cells(), ballot.decisions, strict=True))
        right = sum(count for (true, taken), count in confusion.items() if true == taken)
        return Evaluation(
            accuracy=Fraction(right, size), coverage=Fraction(int((ballot.best == 1).sum()), size),
            confusion=dict(confusion.most_common()), kind=None, missing=self.missing,
            notes=table.notes,
        )  # fmt: skip

    @property
    def _items(self) -> Sequence[Rule]:
        return self.rules

    def summary(self) -> str:
        if self.is_cover:
            return markup.counted(len(self), "covering rule") + self.caveat
        if self.theta == 1:
            return markup.counted(len(self), "certain rule") + self.caveat
        return (
            f"{markup.counted(len(self), 'rule')} of confidence at least {self.theta}{self.caveat}"
        )

    def _blocks(self) -> Iterable[Block]:
        return layout.first_rows(
            ["conditions", "decision", "support", "confidence"],
            self,
            lambda rule: [rule.premise, rule.decision, rule.support, rule.confidence],
        )

    def _columns(self) -> dict[str, Any]:
        return {
            "conditions": [rule.premise for rule in self],
            "decision": [rule.decision for rule in self],
            "support": [rule.support for rule in self],
            "matches": [rule.matches for rule in self],
            "confidence": [float(rule.confidence) for rule in self],
        }
