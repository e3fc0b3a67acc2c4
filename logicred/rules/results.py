"""Rules, and what they make of new rows."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any

from logicred.errors import InputError, unknown
from logicred.rules.matching import Ballot, Matcher
from logicred.rules.rule import Rule, values_by_attribute
from logicred.runtime import markup
from logicred.runtime.layout import Part, Tabular, View
from logicred.runtime.record import Numbering, Record
from logicred.solving.results import Result, ResultSequence
from logicred.tables.cells import Conventions, sort_key
from logicred.tables.column import Column
from logicred.tables.dataframes import series_of
from logicred.tables.intervals import Interval
from logicred.tables.names import position_of
from logicred.tables.table import DecisionTable
from logicred.tables.vocabulary import Vocabulary

FORMAT_VERSION = 2

_CONFUSION = ("true", "predicted", "rows")


@dataclass(frozen=True)
class Vote:
    """How one row was decided.

    The class `decision` won among the `rules` that voted, for any class. The row is `covered` if
    they match it in full.
    """

    decision: Hashable
    rules: tuple[Rule, ...]
    covered: bool


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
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
        accuracy, coverage = float(self.accuracy), float(self.coverage)
        return f"Accuracy {accuracy:.1%} and coverage {coverage:.1%} on {rows}"

    def _layout(self, view: View) -> Iterable[Part]:
        classes = sorted(set(chain.from_iterable(self.confusion)), key=sort_key)
        if view.form != "text" and len(classes) <= markup.SHOWN:
            rows = [
                [true, *(self.confusion.get((true, each), 0) for each in classes)]
                for true in classes
            ]
            return [Tabular(["true \\ predicted", *classes], rows)]
        errors = [
            (markup.printable(true), markup.printable(taken), count)
            for (true, taken), count in self.confusion.items()
            if true != taken
        ]
        return view.listed(errors, "{0[0]} taken for {0[1]}: {0[2]:,}".format, _CONFUSION, list)

    def _record(self, numbering: Numbering) -> Record:
        rows = [(*classes, count) for classes, count in self.confusion.items()]
        values = {
            "accuracy": float(self.accuracy),
            "coverage": float(self.coverage),
            "confusion": [dict(zip(_CONFUSION, row, strict=True)) for row in rows],
        }
        return Record(lambda: values, [_CONFUSION, *rows])


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Rules(ResultSequence[Rule]):
    """A sequence of `rules`, those with the most support first.

    Attributes
    ----------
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
        """The class of each row of a table or a data frame: one of `classes`.

        The columns go by their names, and their cells mean what they would have meant in the rules'
        table. Numbers may be raw, or cut in the same way.

        The rules that match a row vote with their support. If none does, those vote that have the
        largest share of their conditions met. A value that was never seen meets no equality. A
        missing cell meets only "is missing" or, for rules made under ``missing="any"``, everything.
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
        if self.is_cover or self.theta == 1:
            noun = "covering rule" if self.is_cover else "certain rule"
            return markup.counted(len(self), noun) + self.caveat
        rules = markup.counted(len(self), "rule")
        return f"{rules} of confidence at least {self.theta}{self.caveat}"

    def _layout(self, view: View) -> Iterable[Part]:
        return view.listed(
            self,
            str,
            ["conditions", "decision", "support", "confidence"],
            lambda rule: [rule.premise, rule.decision, rule.support, rule.confidence],
        )

    def _record(self, numbering: Numbering) -> Record:
        header = ["conditions", "decision", "support", "matches", "confidence"]
        rows = (
            [each.premise, each.decision, each.support, each.matches, float(each.confidence)]
            for each in self
        )
        return Record(self._saved, chain([header], rows))

    def _saved(self) -> dict[str, Any]:
        """The members of the JSON that `read_rules` reads back."""
        intervals: dict[str, dict[str, list[Any]]] = {}
        used = values_by_attribute(self)
        for name, values in used.items():
            for value in values:
                if isinstance(value, Interval):
                    ends = [_stored(value.low), _stored(value.high)]
                    intervals.setdefault(name, {})[str(value)] = ends
        return {
            "format_version": FORMAT_VERSION,
            "count": len(self),
            "complete": self.complete,
            "stopped": self.stopped,
            "theta": self.theta,
            "is_cover": self.is_cover,
            "decision": self.decision,
            "classes": list(map(_stored, self.classes)),
            "rounding": self.rounding,
            "intervals": intervals,
            "columns": {
                name: _column_fields(vocabulary)
                for name, vocabulary in self._vocabularies.items()
                if name in used or name == self.decision
            },
            "rules": map(_fields, self),
        }


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class EvaluatedRules(Result):
    """Rules with their evaluation on other rows, as ``logicred rules --test`` shows them."""

    rules: Rules
    test: Evaluation

    def summary(self) -> str:
        return self.rules.summary()

    def _layout(self, view: View) -> Iterable[Part]:
        return chain(self.rules._layout(view), [self.test.summary()], self.test._layout(view))

    def _record(self, numbering: Numbering) -> Record:
        rules, test = self.rules._record(numbering), self.test._record(numbering)
        return Record(lambda: rules.values() | {"test": test.values()}, rules.rows)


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


def _fields(rule: Rule) -> dict[str, Any]:
    figures = {"support": rule.support, "matches": rule.matches, "confidence": rule.confidence}
    conditions = {name: _stored(value) for name, value in rule.conditions}
    return {"conditions": conditions, "decision": _stored(rule.decision), **figures}


def _column_fields(vocabulary: Vocabulary) -> dict[str, Any]:
    file = vocabulary.conventions
    return {
        "values": list(map(_stored, vocabulary.values)),
        "written": {text: _stored(value) for text, value in vocabulary.written.items()},
        "file": file and asdict(file) | {"marks": sorted(file.marks)},
    }


def _stored(value: Hashable) -> Any:
    if isinstance(value, Interval):
        return str(value)
    if isinstance(value, Decimal) or value in (math.inf, -math.inf):
        return {"decimal": str(value)}
    if not isinstance(value, str | int | float | None):
        raise InputError(f"JSON cannot hold the value {value!r}. Turn such cells into text first.")
    return value
