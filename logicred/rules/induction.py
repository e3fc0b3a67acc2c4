"""Decision rules, with exact support and confidence.

A rule "these values → this class" is θ-possible if its confidence is at least θ, and certain if it
is 1 (Chen, Yang and Zhang, 2012).
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from operator import and_
from typing import Any, overload

import numpy as np

from logicred.errors import LimitError, require_count
from logicred.kinds.kind import Classes, ObjectLocal, class_list
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import Stop, attempt
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags
from logicred.solving.question import Question
from logicred.solving.reduction import Listing
from logicred.solving.results import Result
from logicred.tables.approximations import cut
from logicred.tables.cells import Exact, threshold
from logicred.tables.partition import Counts, first_objects, partition_of, profiles_of
from logicred.tables.table import DecisionTable, Names, require_table

MAX_RULES = 1_000_000


@dataclass(frozen=True)
class Rule:
    """`matches` objects meet the conditions, and `support` of them have the decision."""

    conditions: tuple[tuple[str, Hashable], ...]
    decision: Hashable
    support: int
    matches: int

    @property
    def confidence(self) -> Fraction:
        return Fraction(self.support, self.matches)

    @property
    def premise(self) -> str:
        parts = (f"{markup.printable(a)} = {markup.printable(v)}" for a, v in self.conditions)
        return " and ".join(parts) or "always"

    def __str__(self) -> str:
        figures = f"support {self.support}, confidence {self.confidence}"
        return f"{self.premise} → {markup.printable(self.decision)} ({figures})"


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules(Result, Sequence[Rule]):
    """Rules of confidence at least `theta`, those with the most support first."""

    rules: tuple[Rule, ...]
    theta: Fraction

    @property
    def complete(self) -> bool:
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
        return f"{markup.counted(len(self), 'rule')} of confidence at least {self.theta}"

    def lines(self) -> list[str]:
        return markup.listing(self.rules)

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
) -> Rules:
    """A rule for each block of the attributes, such as a reduct, and each class that reaches θ.

    >>> table = DecisionTable.from_arrays([[0], [0], [0], [1]], ["no", "no", "yes", "yes"])
    >>> print(decision_rules(table, theta=0.6))
    2 rules of confidence at least 3/5
      a1 = 0 → no (support 2, confidence 2/3)
      a1 = 1 → yes (support 1, confidence 1)
    """
    require_table(table)
    least = threshold(theta, "theta")
    part = table.select(attributes)
    found = [
        Rule(
            _conditions(part, index, range(len(part.columns))),
            name,
            counts[name],
            sum(counts.values()),
        )
        for index, counts, name in _conclusions(part, least, classes)
    ]
    return _ranked(table, found, least, None)


def minimal_rules(
    table: DecisionTable,
    attributes: Names | None = None,
    *,
    classes: Classes | None = None,
    max_size: int | None = None,
    limit: int | None = None,
    timeout: float | None = None,
) -> Rules:
    """Every certain rule that holds for some object and has no needless condition.

    These are the object-local reducts of the objects in the positive region.

    >>> print(minimal_rules(DecisionTable.from_arrays([[0, 0], [1, 0], [1, 1]], [0, 1, 1])))
    3 certain rules
      a1 = 1 → 1 (support 2, confidence 1)
      a1 = 0 → 0 (support 1, confidence 1)
      a2 = 1 → 1 (support 1, confidence 1)
    """
    require_table(table)
    require_count("limit", limit)
    part = table.select(attributes)
    found: list[Rule] = []
    stopped: Stop | None = None
    with attempt(timeout) as ending, Workers(jobs=1):
        for rule in _minimal_rules(part, classes, max_size):
            if len(found) == limit:
                stopped = "limit"
                break
            if len(found) == MAX_RULES:
                raise LimitError(
                    f"There are more than {MAX_RULES:,} minimal rules, which is the limit. Ask "
                    "for some with `max_size`, `classes` or `limit`."
                )
            found.append(rule)
    return ending.deliver(_ranked(table, found, Fraction(1), ending.stopped or stopped))


def _minimal_rules(
    table: DecisionTable, classes: Classes | None, max_size: int | None
) -> Iterator[Rule]:
    @cache
    def matching(attribute: int, code: int) -> int:
        column = table.columns[attribute]
        return _objects((column.codes == code) | (column.is_missing & table.blocks_overlap))

    seen = set()
    for index, _, name in _conclusions(table, Fraction(1), classes):
        question = Question.of(table, ObjectLocal(index), max_size)
        codes = [int(column.codes[index]) for column in table.columns]
        for batch in Listing(question, "auto", None).batches():
            for chosen in bitsets.to_lists(batch, np.arange(len(codes))):
                deadline.check()
                key = tuple((at, codes[at]) for at in chosen)
                if key not in seen:
                    seen.add(key)
                    matched = reduce(and_, (matching(*each) for each in key), (1 << len(table)) - 1)
                    support = matched.bit_count()
                    yield Rule(_conditions(table, index, chosen), name, support, support)


def _conclusions(
    table: DecisionTable, theta: Fraction, classes: Classes | None
) -> Iterator[tuple[int, Counts, Hashable]]:
    """Each block's first object and class counts, with each wanted class that reaches θ."""
    wanted = table.classes if classes is None else list(map(table.class_named, class_list(classes)))
    blocks = partition_of(table)
    profiles = profiles_of(table, blocks)
    cuts = [cut(counts, theta).intersection(wanted) for counts in profiles.counts]
    for index in np.sort(first_objects(blocks)).tolist():
        profile = profiles.index[index]
        counts = profiles.counts[profile]
        yield from ((index, counts, name) for name in counts if name in cuts[profile])


def _conditions(
    table: DecisionTable, index: int, attributes: Iterable[int]
) -> tuple[tuple[str, Hashable], ...]:
    columns = (table.columns[at] for at in attributes)
    cells = ((column.name, column.values[column.codes[index]]) for column in columns)
    return tuple(cell for cell in cells if cell[1] is not None or table.missing != "any")


def _objects(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _ranked(
    table: DecisionTable, found: list[Rule], theta: Fraction, stopped: Stop | None
) -> Rules:
    position = {name: at for at, name in enumerate(table.attributes)}

    def rank(rule: Rule) -> tuple[int, int, list[int]]:  # the engine's order must not show
        return -rule.support, len(rule.conditions), [position[name] for name, _ in rule.conditions]

    ranked = tuple(sorted(found, key=rank))
    return Rules(rules=ranked, theta=theta, kind=None, missing=table.missing, stopped=stopped)
