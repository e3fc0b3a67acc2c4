"""Decision rules, with exact support and confidence.

A rule "these values → this class" is θ-possible if its confidence is at least θ, and certain if it
is 1 (Chen, Yang and Zhang, 2012).
"""

from collections.abc import Hashable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import accumulate, islice
from math import comb
from operator import and_, itemgetter
from typing import Any, TypeAlias

import numpy as np

from logicred.discernibility.known import KnownClauses
from logicred.errors import TooMany, advising, require_count
from logicred.kinds.local import Classes, ObjectLocal, class_list
from logicred.rules.results import Rule, Rules
from logicred.runtime import deadline
from logicred.runtime.deadline import attempt
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags
from logicred.solving.enumeration import Enumeration
from logicred.solving.results import Filters
from logicred.tables.approximations import cut
from logicred.tables.cells import Exact, threshold
from logicred.tables.intervals import Interval
from logicred.tables.names import Names
from logicred.tables.notes import telling_columns
from logicred.tables.partition import first_objects, refine
from logicred.tables.profiles import Counts, profiles_of
from logicred.tables.table import DecisionTable, require_table

Placed: TypeAlias = tuple[list[int], "Rule"]
"""A rule, after the positions of its attributes."""

MAX_RULES = 1_000_000

_RANKED_AT_ONCE = 50_000
_MOST_BYTES = 512 << 20
_KEPT_CONDITIONS = 4096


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
    return ranked(part, _block_rules(part, least, classes), least, None, timeout)


def minimal_rules(
    table: DecisionTable,
    attributes: Names | None = None,
    *,
    theta: Exact = 1,
    min_support: int = 1,
    classes: Classes | None = None,
    max_size: int | None = None,
    limit: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
) -> Rules:
    """Every rule that reaches θ while no proper subset of its conditions does.

    The certain ones are the object-local reducts of the objects in the positive region.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    attributes : str, int or iterable of them, optional
        The attributes to look at, by name or position or as a mask. By default all.
    theta : number or str, default 1
        The least confidence θ, in (0, 1]. A float is read through its decimal text.
    min_support : int, default 1
        Only rules that hold for at least so many objects.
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
    require_count("max_size", max_size)
    require_count("min_support", min_support, least=1)
    part, least = table.select(attributes), threshold(theta, "theta")
    width = len(part.columns)
    longest = width if max_size is None else min(max_size, width)
    if least < 1:
        part.require_partition("A `theta` below 1")
        part.require_unweighted("A `theta` below 1")
    few_sets = part.relation.partitions and all(
        total <= len(part) for total in accumulate(comb(width, size) for size in range(longest + 1))
    )
    if least < 1 or few_sets:
        found = _by_levels(part, least, min_support, classes, longest)
    else:
        found = (
            each
            for each in _minimal_rules(part, classes, max_size)
            if each[1].support >= min_support
        )
    with Workers(jobs), advising("Ask for some rules with `max_size`, `classes` or `limit`."):
        return ranked(part, _not_too_many(found), least, limit, timeout)


def _not_too_many(found: Iterator[Placed]) -> Iterator[Placed]:
    yield from islice(found, MAX_RULES)
    if next(found, None):
        raise TooMany(f"There are more than {MAX_RULES:,} minimal rules, which is the limit.")


def _by_levels(
    table: DecisionTable, theta: Fraction, min_support: int, classes: Classes | None, longest: int
) -> Iterator[Placed]:
    """Try the sets of attributes by size, each with the objects that are still *open* on it.

    An object is open while the rule from its cells to its class has enough support, and reaches θ
    on no subset.
    """
    decision, size = table.require_decision(), len(table)
    wanted = _wanted(table, classes)
    level: dict[tuple[int, ...], int] = {
        (): _objects(np.array([each in wanted for each in decision.values])[decision.codes])
    }
    while level:
        still_open: dict[tuple[int, ...], int] = {}
        for used, objects in level.items():
            deadline.check(f"trying sets of {len(used)} attributes")
            blocks = refine(np.zeros(size, np.int64), (table.columns[at].codes for at in used))
            cells = refine(blocks, [decision.codes])
            support, matches = np.bincount(cells)[cells], np.bincount(blocks)[blocks]
            alive = np.unpackbits(
                np.frombuffer(objects.to_bytes(size // 8 + 1, "little"), np.uint8),
                count=size,
                bitorder="little",
            ).view(np.bool_) & (support >= min_support)
            exact = np.int64 if theta.denominator < 1 << 30 else object
            reached = alive & (
                support.astype(exact) * theta.denominator >= matches.astype(exact) * theta.numerator
            )
            firsts = np.flatnonzero(reached)
            firsts = np.sort(firsts[np.unique(cells[firsts], return_index=True)[1]])
            premises = (
                zip(
                    *(
                        [(each.name, cell) for cell in each.take(firsts).cells()]
                        for each in (table.columns[at] for at in used)
                    ),
                    strict=True,
                )
                if used
                else [()] * len(firsts)
            )
            for rule in map(
                Rule,
                premises,
                decision.take(firsts).cells(),
                support[firsts].tolist(),
                matches[firsts].tolist(),
            ):
                yield list(used), rule
            if len(used) < longest and (left := _objects(alive & ~reached)):
                still_open[used] = left
        level = _next_level(still_open, len(table.columns), size)


def _next_level(
    level: dict[tuple[int, ...], int], width: int, size: int
) -> dict[tuple[int, ...], int]:
    """The sets of one more attribute, with the objects that are open on all their subsets."""
    larger = {}
    for used, objects in level.items():
        deadline.check()
        for at in range(used[-1] + 1 if used else 0, width):
            subsets = (
                level.get((*used[:out], *used[out + 1 :], at), 0) for out in range(len(used))
            )
            if shared := reduce(and_, subsets, objects):
                larger[*used, at] = shared
        if len(larger) * (size // 8 + 200) > _MOST_BYTES:
            raise TooMany(
                f"Rules of {len(used) + 1} conditions have too many sets of attributes to try."
            )
    return larger


def _wanted(table: DecisionTable, classes: Classes | None) -> set[Hashable]:
    return set(table.classes if classes is None else map(table.class_named, class_list(classes)))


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
                matched = reduce(and_, (matching(*each) for each in key), (1 << len(table)) - 1)
                support = matched.bit_count()
                yield used, Rule(tuple(cells[at] for at in used), name, support, support)


def _conclusions(
    table: DecisionTable, theta: Fraction, classes: Classes | None
) -> Iterator[tuple[int, Counts, Hashable]]:
    """Each block's first object and class counts, with each wanted class that reaches θ."""
    wanted = _wanted(table, classes)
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


def ranked(
    table: DecisionTable, found: Iterator[Placed], theta: Fraction, limit: int | None,
    timeout: float | None, *, is_cover: bool = False,
) -> Rules:  # fmt: skip
    """The rules by support, size and column order, so that the engine's order does not show."""
    table.require_decision()
    notes = (*table.notes, *telling_columns(table, measurements=not is_cover))
    bounds = {column.name: own for column in table.columns if (own := column.bounds)}
    keyed: list[tuple[tuple[int, ...], Rule]] = []
    with attempt(timeout) as ending:
        for used, rule in found:
            if len(keyed) == limit:
                ending.stopped = "limit"
                break
            keyed.append(
                ((-rule.support, len(used), *used), _bounded(rule, bounds) if bounds else rule)
            )
            if len(keyed) % _RANKED_AT_ONCE == 0:  # so that little is left to do at the deadline
                deadline.check()
                keyed.sort(key=itemgetter(0))
    digits = {each.name: getattr(each.discretizer, "rounding", None) for each in table.columns}
    rules = Rules(
        rules=tuple(map(itemgetter(1), sorted(keyed, key=itemgetter(0)))),
        theta=theta,
        decision=table.decision,
        classes=tie_order(table),
        rounding={name: each for name, each in digits.items() if each is not None},
        is_cover=is_cover,
        kind=None,
        missing=table.missing,
        stopped=ending.stopped,
        notes=notes,
    )
    return ending.deliver(rules)


def tie_order(table: DecisionTable) -> tuple[Hashable, ...]:
    decision = table.require_decision()
    counts = dict(zip(decision.values, np.bincount(decision.codes).tolist(), strict=False))
    return tuple(sorted(decision.known_values, key=lambda name: (-counts[name], sort_key(name))))


def sort_key(value: Any) -> tuple[bool, Any]:
    """Numbers in their order, and then all else by its text."""
    is_number = isinstance(value, int | float | Decimal | Fraction)
    return not is_number, value if is_number else str(value)


def _bounded(rule: Rule, bounds: Mapping[str, Mapping[Hashable, Interval]]) -> Rule:
    """The rule with the intervals of cut attributes in place of their names."""
    conditions = tuple(
        (name, bounds[name].get(value, value) if name in bounds else value)
        for name, value in rule.conditions
    )
    return Rule(conditions, rule.decision, rule.support, rule.matches)
