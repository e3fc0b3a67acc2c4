"""Rules applied to rows. Those that match vote with their support; failing that, the nearest do."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from logicred.discretization.cuts import rounded
from logicred.errors import InputError
from logicred.runtime import deadline
from logicred.sets.bitsets import Flags, Integers
from logicred.tables.cells import is_number
from logicred.tables.column import Column
from logicred.tables.gaps import Floats
from logicred.tables.intervals import Interval, exactly
from logicred.tables.names import position_of
from logicred.tables.table import DecisionTable

if TYPE_CHECKING:
    from logicred.rules.results import Rule, Rules


class Ballot:
    """The votes of rules on rows. `best` is each row's largest share of conditions met."""

    def __init__(self, rules: "Rules", rows: Any) -> None:
        self.table = (
            rows
            if isinstance(rows, DecisionTable)
            else DecisionTable.from_frame(rows, decision=None)
        )
        self._rules, self._cells, size = rules, dict[str, _Cells](), len(self.table)
        if not rules.classes:
            raise InputError("There is no rule and no class to fall back on. Fit some rules first.")
        place = {name: at for at, name in enumerate(rules.classes)}
        self.best, votes = np.zeros(size), np.zeros((len(place), size), np.int64)
        for rule, share in self.shares():
            if (better := share > self.best).any():
                votes[:, better], self.best = 0, np.maximum(self.best, share)
            votes[place[rule.decision]] += rule.support * (share == self.best)
        self.decisions = [rules.classes[at] for at in votes.argmax(axis=0).tolist()]

    def shares(self) -> Iterator[tuple["Rule", Floats]]:
        """Each rule, with the share of its conditions that each row meets."""
        for rule in self._rules:
            deadline.check()
            met = np.zeros(len(self.table))
            for name, value in rule.conditions:
                met += self._cells_of(name).meeting(value)
            yield rule, met / len(rule.conditions) if rule.conditions else met + 1

    def column(self, name: str) -> Column:
        columns = self.table.all_columns
        return columns[position_of(name, [each.name for each in columns], "column")]

    def _cells_of(self, name: str) -> "_Cells":
        if name not in self._cells:
            self._cells[name] = _Cells(
                self.column(name), self._rules.rounding.get(name), self._rules.missing == "any"
            )
        return self._cells[name]


class _Cells:
    """One column of the rows, which may be raw or already cut."""

    def __init__(self, column: Column, digits: int | None, wild: bool) -> None:
        if digits is not None and not column.discretizer:
            column = column.recoded(
                rounded(each, digits) if is_number(each) else each for each in column.values
            )
        self._column, self._wild = column, column.is_missing & wild
        self._codes = {value: code for code, value in enumerate(column.values)}

    def meeting(self, value: Hashable) -> Flags:
        column = self._column
        if not isinstance(value, Interval):
            own = value if column.discretizer or value is None else column.interpret(value)
            return (column.codes == self._codes.get(own, -1)) | self._wild
        if column.bounds:
            inside = [
                each in column.bounds and _within(column.bounds[each], value)
                for each in column.values
            ]
            return np.array(inside, np.bool_)[column.codes] | self._wild
        numbers, ranks = self._ranked
        low = 0 if value.low is None else bisect_left(numbers, exactly(value.low))
        high = len(numbers) if value.high is None else bisect_left(numbers, exactly(value.high))
        return ((ranks >= low) & (ranks < high)) | self._wild

    @cached_property
    def _ranked(self) -> tuple[list[Any], Integers]:
        column = self._column
        for each in column.known_values:
            if not is_number(each):
                raise InputError(
                    f"The rules compare {column.name!r} with numbers, but it holds {each!r}. Give "
                    "the raw "
                    "number, or mark such cells as missing with `na`."
                )
        numbers = sorted(column.known_values, key=exactly)
        ranks = {value: rank for rank, value in enumerate(numbers)}
        return list(map(exactly, numbers)), np.array(
            [ranks.get(each, -1) for each in column.values]
        )[column.codes]


def _within(inner: Interval, outer: Interval) -> bool:
    above = outer.low is None or (inner.low is not None and inner.low >= outer.low)
    return above and (outer.high is None or (inner.high is not None and inner.high <= outer.high))
