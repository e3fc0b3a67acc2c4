"""A short list of rules, by sequential covering.

All values of all attributes lie in one row of *slots*: each attribute's sorted values, and then its
missing cell. Each slot offers two conditions. For a number they are "below the next number" and
"from the next on", for any other value "equal" alone, and for the missing cell of numbers "missing"
and "not missing". The order of the conditions is that in which they win ties.
"""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache

import numpy as np

from logicred.errors import require_count
from logicred.rules.ranking import Placed, ranked, tie_order
from logicred.rules.results import Rule, Rules
from logicred.runtime import deadline
from logicred.sets.bitsets import Flags, Integers
from logicred.tables.cells import Exact, sort_key, threshold
from logicred.tables.intervals import Interval, shortest_decimal
from logicred.tables.names import Names
from logicred.tables.partition import commonest
from logicred.tables.table import DecisionTable, require_table


def fit_rules(
    table: DecisionTable, attributes: Names | None = None, *, min_confidence: Exact = 1,
    min_support: int = 1, timeout: float | None = None,
) -> Rules:  # fmt: skip
    """A short list of rules that cover the table, on categories and on raw numbers.

    Identical rows first take their commonest class. For each class, a rule gains the condition with
    the most information until it is confident enough, and new rules are grown until all rows of the
    class are covered. Needless conditions and rules are then dropped. This is a heuristic: a
    shorter list may exist.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    attributes : str, int or iterable of them, optional
        The attributes to look at, by name or position or as a mask. By default all.
    min_confidence : number or str, default 1
        A rule stops growing at this confidence, in (0, 1].
    min_support : int, default 1
        A rule that holds for fewer objects is left out.
    timeout : float, optional
        The time limit in seconds. None means that there is none.

    Returns
    -------
    Rules
        The rules. After a time-out, those of the classes that were finished.

    Examples
    --------
    >>> print(fit_rules(lr.DecisionTable.from_arrays([[1.2], [1.96], [2.5]], ["no", "no", "yes"])))
    2 covering rules
      a1 < 2 → no (support 2, confidence 1)
      a1 ≥ 2 → yes (support 1, confidence 1)
    """
    require_table(table)
    require_count("min_support", min_support, least=1)
    least, part = threshold(min_confidence, "min_confidence"), table.select(attributes)
    part.require_decision()
    part.require_partition("Covering")
    part.require_unweighted("Covering")
    for column in part.columns:
        if column.looks_numeric and not column.is_numeric:
            raise column.not_numbers("If its values are only names, declare it `nominal`.")
    return ranked(part, _covering(part, least, min_support), least, None, timeout, is_cover=True)


class _Conditions:
    """Condition 2s and 2s + 1 are those of slot s."""

    def __init__(self, table: DecisionTable) -> None:
        self._columns, self._values = table.columns, list[Hashable]()
        self.slots = np.empty((len(table), len(table.columns)), np.int32)
        starts = [0]
        for at, column in enumerate(table.columns):
            deadline.check()
            values = [*sorted(column.known_values, key=sort_key), None]
            place = {value: starts[-1] + rank for rank, value in enumerate(values)}
            self.slots[:, at] = np.array([place.get(value, 0) for value in column.values])[
                column.codes
            ]
            self._values += values
            starts.append(len(self._values))
        self._attribute = np.repeat(np.arange(len(table.columns)), np.diff(starts))
        self._first = np.array(starts)[self._attribute]
        self._last = np.array(starts)[self._attribute + 1] - 1
        numeric = np.array([column.is_numeric for column in table.columns], np.bool_)[
            self._attribute
        ]
        own = np.arange(len(self._values))
        ordered, absent = numeric & (own < self._last - 1), own == self._last
        # Each condition holds for the slots from its low end on and below its high end.
        self._low = np.stack(
            [np.where(ordered, self._first, own), np.where(ordered, own + 1, self._first)], axis=1
        ).ravel()
        plain = absent | ~numeric
        self._high = np.stack(
            [
                np.where(ordered | plain, own + 1, own),
                np.where(ordered | (absent & numeric), self._last, self._first),
            ],
            axis=1,
        ).ravel()
        self._by_attribute = self.slots.T.copy()
        self.flags = lru_cache(1024)(self._flags)

    def counts(self, rows: Integers) -> Integers:
        """How many of these rows meet each condition."""
        totals = np.zeros(len(self._values) + 1, np.int64)
        np.cumsum(
            np.bincount(self.slots.take(rows, axis=0).ravel(), minlength=len(self._values)),
            out=totals[1:],
        )
        return totals[self._high] - totals[self._low]

    def _flags(self, condition: int) -> Flags:
        slots = self._by_attribute[self._attribute[condition // 2]]
        return (slots >= self._low[condition]) & (slots < self._high[condition])

    def spelled(self, conditions: list[int]) -> dict[int, Hashable]:
        """The value or interval of each attribute. Two bounds on one become one interval."""
        found: dict[int, Hashable] = {}
        attributes = self._attribute[np.array(conditions, np.intp) // 2]
        for at in sorted(set(attributes.tolist())):
            own = np.array(conditions)[attributes == at]
            low, high, slot = self._low[own].max(), self._high[own].min(), own[0] // 2
            if low == self._last[slot] or not self._columns[at].is_numeric:
                found[at] = self._values[low]
            else:
                ends = (
                    None
                    if end in (self._first[slot], self._last[slot])
                    else shortest_decimal(*self._values[end - 1 : end + 1])
                    for end in (low, high)
                )
                found[at] = Interval(*ends)
        return found


def _covering(table: DecisionTable, least: Fraction, min_support: int) -> Iterator[Placed]:
    decision, conditions, order = table.require_decision(), _Conditions(table), tie_order(table)
    place = {name: at for at, name in enumerate(order)}
    own = np.array([place.get(name, 0) for name in decision.values])[decision.codes]
    labels = commonest(table.relation.identical, own)
    for label, name in enumerate(order):
        for chosen in _cover(conditions, labels == label, own == label, least, min_support):
            matched, premise = _matched(conditions, chosen), conditions.spelled(chosen)
            named = tuple((table.attributes[at], value) for at, value in premise.items())
            yield (
                list(premise),
                Rule(named, name, int((matched & (own == label)).sum()), int(matched.sum())),
            )


def _cover(
    conditions: _Conditions, inside: Flags, truly: Flags, least: Fraction, min_support: int
) -> list[list[int]]:
    """The conditions of rules for one class, none of which the others make needless."""

    def is_confident(chosen: list[int]) -> bool:
        matched = _matched(conditions, chosen)
        return bool(
            np.count_nonzero(matched & inside) * least.denominator
            >= np.count_nonzero(matched) * least.numerator
        )

    uncovered, others, rules = inside.copy(), np.flatnonzero(~inside), []
    at_first = conditions.counts(others)
    while uncovered.any():
        deadline.check(f"{np.count_nonzero(uncovered):,} rows of a class to cover")
        chosen: list[int] = []
        wanted, unwanted = np.flatnonzero(uncovered), others
        while not is_confident(chosen):
            rivals = conditions.counts(unwanted) if chosen else at_first
            chosen.append(_best(conditions.counts(wanted), rivals, len(wanted), len(unwanted)))
            flags = conditions.flags(chosen[-1])
            wanted, unwanted = wanted[flags[wanted]], unwanted[flags[unwanted]]
        for condition in chosen.copy():
            if is_confident(rest := [each for each in chosen if each != condition]):
                chosen = rest
        matched = _matched(conditions, chosen)
        uncovered &= ~matched
        if np.count_nonzero(matched & truly) >= min_support:
            rules.append((chosen, np.flatnonzero(matched & inside)))
    times = np.bincount(np.concatenate([np.zeros(0, np.intp), *(rows for _, rows in rules)]))
    for at in reversed(range(len(rules))):
        if times[rules[at][1]].min() > 1:
            times[rules.pop(at)[1]] -= 1
    return [chosen for chosen, _ in rules]


def _best(kept: Integers, rivals: Integers, wanted: int, unwanted: int) -> int:
    """The condition with the greatest gain in information, and then the most rows."""
    useful = np.flatnonzero((kept > 0) & (rivals < unwanted))
    kept, rivals = kept[useful], rivals[useful]
    gains = (kept * (np.log(kept / (kept + rivals)) - np.log(wanted / (wanted + unwanted)))).round(
        9
    )
    return int(useful[(kept * (gains == gains.max())).argmax()])


def _matched(conditions: _Conditions, chosen: list[int]) -> Flags:
    matched = np.ones(len(conditions.slots), np.bool_)
    for condition in chosen:
        matched &= conditions.flags(condition)
    return matched
