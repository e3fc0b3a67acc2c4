"""Decision rules, with exact support and confidence.

A rule "these values → this class" is θ-possible if its confidence is at least θ, and certain if it
is 1 (Chen, Yang and Zhang, 2012).
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, reduce
from operator import and_, itemgetter
from typing import Any, TypeAlias, overload

import numpy as np

from logicred.discernibility.known import KnownClauses
from logicred.errors import TooMany, advising, require_count
from logicred.kinds.labels import PositiveRegion, kind_for
from logicred.kinds.local import Classes, ObjectLocal, class_list
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import attempt
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags
from logicred.solving.enumeration import Enumeration
from logicred.solving.results import Filters, Result
from logicred.tables.approximations import cut
from logicred.tables.cells import Exact, threshold
from logicred.tables.names import Names
from logicred.tables.partition import first_objects
from logicred.tables.profiles import Counts, profiles_of
from logicred.tables.table import DecisionTable, require_table

Placed: TypeAlias = tuple[list[int], "Rule"]
"""A rule, after the positions of its attributes."""

MAX_RULES = 1_000_000

_RANKED_AT_ONCE = 50_000
_KEPT_CONDITIONS = 4096


@dataclass(frozen=True, slots=True)
class Rule:
    """A decision rule.

    Attributes
    ----------
    conditions : tuple[tuple[str, Hashable], ...]
        Each attribute of the premise, with its value.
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
        parts = (f"{markup.printable(a)} = {markup.printable(v)}" for a, v in self.conditions)
        return " and ".join(parts) or "always"

    def __str__(self) -> str:
        figures = f"support {self.support}, confidence {self.confidence}"
        return f"{self.premise} → {markup.printable(self.decision)} ({figures})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules(Result, Sequence[Rule]):
    """A sequence of rules, those with the most support first.

    Attributes
    ----------
    rules : tuple[Rule, ...]
        The rules.
    theta : Fraction
        The confidence that each reaches.
    """

    rules: tuple[Rule, ...]
    theta: Fraction

    @property
    def complete(self) -> bool:
        """Whether these are all the rules that were asked for."""
        return self.stopped is None

    def __len__(self) -> int:
        return len(self.rules)

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | Sequence[Rule]:
        return self.rules[index]

    def summary(self) -> str:
        if self.theta == 1:
            return markup.counted(len(self), "certain rule") + self.caveat
        return (
            f"{markup.counted(len(self), 'rule')} of confidence at least {self.theta}{self.caveat}"
        )

    def lines(self, most: int | None = markup.SHOWN) -> Iterable[str]:
        return markup.listing(self.rules, most)

    def _columns(self) -> dict[str, Any]:
        return {
            "conditions": [rule.premise for rule in self],
            "decision": [rule.decision for rule in self],
            "support": [rule.support for rule in self],
            "matches": [rule.matches for rule in self],
            "confidence": [float(rule.confidence) for rule in self],
        }


def decision_rules(
    table: DecisionTable,
    attributes: Names | None = None,
    *,
    theta: Exact = 1,
    classes: Classes | None = None,
    timeout: float | None = None,
) -> Rules:
    """A rule for each block of the attributes, such as a reduct, and each class that reaches θ.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    attributes : str, int or iterable of them, optional
        The attributes to look at, by name or position or as a mask. By default all.
    theta : number or str, default 1
        The least share θ, in (0, 1]. A float is read through its decimal text.
    classes : class or iterable of classes, optional
        Only rules for these classes.
    timeout : float, optional
        The time limit in seconds. None means that there is none.

    Returns
    -------
    Rules
        The rules, or those found in time.

    References
    ----------
    Chen, Yang and Zhang, Parameterized Local Reduction of Decision Systems, 2012.

    Examples
    --------
    >>> table = DecisionTable.from_arrays([[0], [0], [0], [1]], ["no", "no", "yes", "yes"])
    >>> print(decision_rules(table, theta=0.6))
    2 rules of confidence at least 3/5
      a1 = 0 → no (support 2, confidence 2/3)
      a1 = 1 → yes (support 1, confidence 1)
    """
    require_table(table)
    if (least := threshold(theta, "theta")) < 1:
        table.require_unweighted("A `theta` below 1")
    part = table.select(attributes)
    return _ranked(part, _block_rules(part, least, classes), least, None, timeout)


def minimal_rules(
    table: DecisionTable,
    attributes: Names | None = None,
    *,
    classes: Classes | None = None,
    max_size: int | None = None,
    limit: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
) -> Rules:
    """Every certain rule that holds for some object and has no needless condition.

    These are the object-local reducts of the objects in the positive region.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    attributes : str, int or iterable of them, optional
        The attributes to look at, by name or position or as a mask. By default all.
    classes : class or iterable of classes, optional
        Only rules for these classes.
    max_size : int, optional
        Only rules of at most so many conditions.
    limit : int, optional
        Stop after any so many.
    timeout : float, optional
        The time limit in seconds. None means that there is none.
    jobs : int, optional
        How many threads to use. By default every core.

    Returns
    -------
    Rules
        The rules, and whether they are `complete`.

    Raises
    ------
    LimitError
        Past a million rules.

    Examples
    --------
    >>> print(minimal_rules(DecisionTable.from_arrays([[0, 0], [1, 0], [1, 1]], [0, 1, 1])))
    3 certain rules
      a1 = 1 → 1 (support 2, confidence 1)
      a1 = 0 → 0 (support 1, confidence 1)
      a2 = 1 → 1 (support 1, confidence 1)
    """
    require_table(table)
    require_count("limit", limit)
    part = table.select(attributes)
    with Workers(jobs), advising("Ask for some rules with `max_size`, `classes` or `limit`."):
        return _ranked(part, _minimal_rules(part, classes, max_size), Fraction(1), limit, timeout)


def _block_rules(
    table: DecisionTable, theta: Fraction, classes: Classes | None
) -> Iterator[Placed]:
    for index, counts, name in _conclusions(table, theta, classes):
        cells = list(zip(table.attributes, table.row(index), strict=True))
        used = [
            at for at, cell in enumerate(cells) if cell[1] is not None or table.missing != "any"
        ]
        yield used, Rule(tuple(cells[at] for at in used), name, counts[name], sum(counts.values()))


def _minimal_rules(
    table: DecisionTable, classes: Classes | None, max_size: int | None
) -> Iterator[Placed]:
    @lru_cache(_KEPT_CONDITIONS)
    def matching(attribute: int, first: int) -> int:
        return _objects(~table.relation.tells_apart(table.columns[attribute], first, slice(None)))

    problem = Filters.of(table.attributes, max_size, (), ()).problem(table.attributes)
    firsts = [first_objects(column.codes) for column in table.columns]  # one object for each value

    seen: set[tuple[tuple[int, int], ...]] = set()
    for index, _, name in _conclusions(table, Fraction(1), classes):
        known = KnownClauses(ObjectLocal(index).criterion(table))
        cells = list(zip(table.attributes, table.row(index), strict=True))
        codes = [
            (at, int(firsts[at][column.codes[index]])) for at, column in enumerate(table.columns)
        ]
        for batch in Enumeration(known, problem).batches():
            for used in bitsets.to_lists(batch, np.arange(len(codes))):
                deadline.check(f"{len(seen):,} rules found")
                if (key := tuple(codes[at] for at in used)) in seen:
                    continue
                seen.add(key)
                if len(seen) > MAX_RULES:
                    raise TooMany(
                        f"There are more than {MAX_RULES:,} minimal rules, which is the limit."
                    )
                matched = reduce(and_, (matching(*each) for each in key), (1 << len(table)) - 1)
                support = matched.bit_count()
                yield used, Rule(tuple(cells[at] for at in used), name, support, support)


def _conclusions(
    table: DecisionTable, theta: Fraction, classes: Classes | None
) -> Iterator[tuple[int, Counts, Hashable]]:
    """Each block's first object and class counts, with each wanted class that reaches θ."""
    wanted = set(table.classes if classes is None else map(table.class_named, class_list(classes)))
    blocks = table.relation.identical
    profiles = profiles_of(table)
    reached = cache(lambda profile: cut(profiles.counts[profile], theta) & wanted)
    for index in np.sort(first_objects(blocks)).tolist():
        deadline.check()
        profile = int(profiles.index[index])
        counts = profiles.counts[profile]
        yield from ((index, counts, name) for name in counts if name in reached(profile))


def _objects(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _ranked(
    table: DecisionTable,
    found: Iterator[Placed],
    theta: Fraction,
    limit: int | None,
    timeout: float | None,
) -> Rules:
    """The rules by support, size and column order, so that the engine's order does not show."""
    notes = kind_for(table, PositiveRegion()).notes(table)
    ranked: list[tuple[tuple[int, ...], Rule]] = []
    with attempt(timeout) as ending:
        for used, rule in found:
            if len(ranked) == limit:
                ending.stopped = "limit"
                break
            ranked.append(((-rule.support, len(used), *used), rule))
            if len(ranked) % _RANKED_AT_ONCE == 0:  # so that little is left to do at the deadline
                ranked.sort(key=itemgetter(0))
    rules = tuple(map(itemgetter(1), sorted(ranked, key=itemgetter(0))))
    return ending.deliver(
        Rules(
            rules=rules,
            theta=theta,
            kind=None,
            missing=table.missing,
            stopped=ending.stopped,
            notes=notes,
        )
    )
