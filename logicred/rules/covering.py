"""A short list of rules, by sequential covering."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from logicred.errors import require_count
from logicred.rules.conditions import Condition, Conditions
from logicred.rules.ranking import ranked, tie_order
from logicred.rules.results import Rules
from logicred.rules.rule import FoundRule, Rule
from logicred.runtime import deadline
from logicred.runtime.docstrings import with_shared_parameters
from logicred.sets.bitsets import Flags
from logicred.tables.cells import Exact, threshold
from logicred.tables.names import Names
from logicred.tables.partition import commonest
from logicred.tables.table import DecisionTable, require_table


@with_shared_parameters
def fit_rules(
    table: DecisionTable,
    attributes: Names | None = None,
    *,
    min_confidence: Exact = 1,
    min_support: int = 1,
    timeout: float | None = None,
) -> Rules:
    """A short list of rules that cover the table, on categories and on raw numbers.

    Identical rows first take their commonest class. For each class, a rule gains the condition with
    the most information until it is confident enough, and new rules are grown until all rows of the
    class are covered. Needless conditions and rules are then dropped. This is a heuristic: a
    shorter list may exist. After a time-out, the rules are those of the classes that were finished.

    Parameters
    ----------
    min_confidence : number or str, default 1
        A rule stops growing at this confidence, in (0, 1].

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
    return ranked(part, _covering(part, least, min_support), least, None, timeout, is_cover=True)


def _covering(table: DecisionTable, least: Fraction, min_support: int) -> Iterator[FoundRule]:
    decision, conditions, order = table.require_decision(), Conditions(table), tie_order(table)
    place = {name: at for at, name in enumerate(order)}
    classes = np.array([place.get(name, 0) for name in decision.values])[decision.codes]
    voted = commonest(table.relation.identical, classes)
    for label, name in enumerate(order):
        in_class = classes == label
        for chosen in _cover(conditions, voted == label, in_class, least, min_support):
            matched, premise = conditions.matched(chosen), conditions.premise(chosen)
            named = tuple((table.attributes[at], value) for at, value in premise.items())
            support = np.count_nonzero(matched & in_class)
            yield list(premise), Rule(named, name, int(support), int(np.count_nonzero(matched)))


def _cover(
    conditions: Conditions, target: Flags, in_class: Flags, least: Fraction, min_support: int
) -> list[list[Condition]]:
    """The conditions of rules that cover the target, none of which the others make needless.

    The target is the rows that count for the class, and `in_class` those that really have it.
    """

    def is_confident(chosen: list[Condition]) -> bool:
        matched = conditions.matched(chosen)
        hits, matches = int(np.count_nonzero(matched & target)), int(np.count_nonzero(matched))
        return hits * least.denominator >= matches * least.numerator

    uncovered, others, rules = target.copy(), np.flatnonzero(~target), []
    all_others = conditions.tally(others, often=True)
    while uncovered.any():
        chosen: list[Condition] = []
        positives, negatives = np.flatnonzero(uncovered), others
        status = f"{len(positives):,} rows of a class to cover"
        while not is_confident(chosen):
            deadline.check(status)
            tally = conditions.tally(negatives) if chosen else all_others
            chosen.append(conditions.best(positives, negatives, tally))
            meets = conditions.meeting(chosen[-1])
            positives = positives.compress(meets.take(positives))
            negatives = negatives.compress(meets.take(negatives))
        for condition in chosen.copy():
            if is_confident(rest := [each for each in chosen if each != condition]):
                chosen = rest
        matched = conditions.matched(chosen)
        uncovered &= ~matched
        if np.count_nonzero(matched & in_class) >= min_support:
            rules.append((chosen, np.flatnonzero(matched & target)))
    times = np.bincount(np.concatenate([np.zeros(0, np.intp), *(rows for _, rows in rules)]))
    for at in reversed(range(len(rules))):
        if times[rules[at][1]].min() > 1:
            times[rules.pop(at)[1]] -= 1
    return [chosen for chosen, _ in rules]
