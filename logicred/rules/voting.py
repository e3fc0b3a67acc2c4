"""Rules applied to rows. Those that match vote with their support; failing that, the nearest do."""

from collections.abc import Hashable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from logicred.errors import InputError
from logicred.rules.matching import Matcher
from logicred.runtime import deadline
from logicred.tables.column import Column
from logicred.tables.frames import series_of
from logicred.tables.gaps import Floats
from logicred.tables.names import position_of
from logicred.tables.table import DecisionTable

if TYPE_CHECKING:
    from logicred.rules.results import Rule, Rules


class Ballot:
    """The votes of rules on rows. `best` is each row's largest share of conditions met."""

    def __init__(self, rules: "Rules", rows: Any) -> None:
        if not isinstance(rows, DecisionTable):
            if series_of(rows) is None:
                raise InputError(
                    "Rules need rows with named columns: a frame, or a table such as "
                    "DecisionTable.from_arrays(rows, names=[...])."
                )
            rows = DecisionTable.from_frame(rows, decision=None)
        wanted: dict[str, set[Hashable]] = {}
        for name, value in chain.from_iterable(rule.conditions for rule in rules):
            wanted.setdefault(name, set()).add(value)
        self.table, self._rules, size = rows, rules, len(rows)
        self._cells = {
            name: Matcher(
                self.column(name), values, rules.rounding.get(name), rules.missing == "any"
            )
            for name, values in wanted.items()
        }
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
                met += self._cells[name].meeting(value)
            yield rule, met / len(rule.conditions) if rule.conditions else met + 1

    def column(self, name: str) -> Column:
        columns = self.table.all_columns
        return columns[position_of(name, [each.name for each in columns], "column")]
