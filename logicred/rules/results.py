"""Rules, and what they make of new rows."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import Any

from logicred.errors import InputError, unknown
from logicred.rules.matching import Matcher
from logicred.rules.rule import Rule, values_by_attribute
from logicred.rules.voting import Ballot
from logicred.runtime import layout, markup
from logicred.runtime.layout import Block, Tabular
from logicred.solving.results import Listing, Result
from logicred.tables.cells import Conventions, sort_key
from logicred.tables.column import Column
from logicred.tables.frames import series_of
from logicred.tables.names import position_of
from logicred.tables.table import DecisionTable
from logicred.tables.vocabulary import Vocabulary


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
        The items of the sequence.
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
    _vocabularies: Mapping[str, Vocabulary] = field(default_factory=dict, compare=False)

    def predict(self, rows: Any) -> list[Hashable]:
        """The class of each row.

        The rules that match a row vote with their support. If none does, those vote that have the
        largest share of their conditions met. A value that was never seen meets no equality. A
        missing cell meets only "is missing" or, for rules made under ``missing="any"``, everything.

        Parameters
        ----------
        rows : DecisionTable or data frame
            Columns of the same names, whose cells mean what they would have meant in the rules'
            table. Numbers may be raw, or cut in the same way.

        Returns
        -------
        list
            One of `classes` for each row.
        """
        return self._ballot(_table_of(rows)).decisions

    def decide(self, rows: Any) -> list[Vote]:
        """As `predict`, with the rules that decided each row."""
        ballot = self._ballot(_table_of(rows))
        voters: list[list[Rule]] = [[] for _ in ballot.decisions]
        for rule, share in ballot.shares():
            for row in (share == ballot.best).nonzero()[0].tolist():
                voters[row].append(rule)
        return list(map(Vote, ballot.decisions, map(tuple, voters), (ballot.best == 1).tolist()))

    def evaluate(self, rows: Any) -> Evaluation:
        """Compare the predictions with the true classes, which the rows hold under their name."""
        table = _table_of(rows)
        ballot, size = self._ballot(table), len(table)
        names = [each.name for each in table.all_columns]
        # A decision may go by another name, but an attribute that stands last is not one.
        used = {name for rule in self for name, _ in rule.conditions}
        if table.decision_column and self.decision not in names and table.decision not in used:
            truth = table.decision_column
        else:
            truth = _column(table, str(self.decision))
        truth = self._vocabulary(str(self.decision), self.classes).read(truth)
        if truth.is_missing.any():
            raise InputError(f"Some rows have no {truth.name!r}. Leave them out, or use predict.")
        if truth.name != self.decision and set(self.classes).isdisjoint(truth.known_values):
            raise unknown("column", self.decision, names)
        confusion = Counter(zip(truth.cells(), ballot.decisions, strict=True))
        right = sum(count for (true, taken), count in confusion.items() if true == taken)
        return Evaluation(
            accuracy=Fraction(right, size),
            coverage=Fraction(int((ballot.best == 1).sum()), size),
            confusion=dict(confusion.most_common()),
            kind=None,
            missing=self.missing,
            notes=table.notes,
        )

    def _ballot(self, table: DecisionTable) -> Ballot:
        matchers = {
            name: Matcher(
                _column(table, name),
                self._vocabulary(name, wanted),
                wanted,
                self.rounding.get(name),
                self.missing == "any",
            )
            for name, wanted in values_by_attribute(self.rules).items()
        }
        return Ballot(self.rules, self.classes, matchers, len(table))

    def _vocabulary(self, name: str, values: Iterable[Hashable]) -> Vocabulary:
        """Of rules that do not record their table's values, only those that they name are known."""
        return self._vocabularies.get(name) or Vocabulary(values, Conventions(), {})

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


def _table_of(rows: Any) -> DecisionTable:
    if isinstance(rows, DecisionTable):
        return rows
    if series_of(rows) is None:
        raise InputError(
            "Rules need rows with named columns: a frame, or a table such as "
            "DecisionTable.from_arrays(rows, names=[...])."
        )
    return DecisionTable.from_frame(rows, decision=None)


def _column(table: DecisionTable, name: str) -> Column:
    columns = table.all_columns
    return columns[position_of(name, [each.name for each in columns], "column")]
