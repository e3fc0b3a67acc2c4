from fractions import Fraction

import pytest

import logicred as lr
from tests import oracle
from tests.samples import random_rows, table_of


def as_tuples(rules):
    found = [
        (tuple((int(a), v) for a, v in each.conditions), each.decision, each.support, each.matches)
        for each in rules
    ]
    assert len(set(found)) == len(found)
    return set(found)


def rules_at(rows, decisions, x, attributes, theta, wild):
    classes = [decisions[y] for y in oracle.block(rows, x, attributes, wild)]
    conditions = tuple((a, rows[x][a]) for a in attributes if rows[x][a] is not None or not wild)
    return {
        (conditions, k, classes.count(k), len(classes))
        for k in classes
        if classes.count(k) >= theta * len(classes)
    }


@pytest.mark.parametrize("missing", ["value", "any"])
def test_rules_match_their_definitions(rng, missing):
    wild = missing == "any"
    for _ in range(60):
        rows, decisions = random_rows(rng, holes=0.1)
        table, sets = (
            table_of(rows, decisions, missing=missing),
            oracle.subsets(range(len(rows[0]))),
        )
        chosen, theta = rng.choice(sets), Fraction(rng.randint(1, 4), 4)
        possible, shortest = set(), set()
        for x in range(len(rows)):
            possible |= rules_at(rows, decisions, x, chosen, theta, wild)
            for one in oracle.minimal(
                [b for b in sets if rules_at(rows, decisions, x, b, 1, wild)]
            ):
                shortest |= rules_at(rows, decisions, x, one, 1, wild)
        assert as_tuples(lr.decision_rules(table, chosen, theta=theta)) == possible
        assert as_tuples(lr.minimal_rules(table)) == shortest
        only = lr.minimal_rules(table, classes=decisions[0], max_size=1)
        assert as_tuples(only) == {
            each for each in shortest if each[1] == decisions[0] and len(each[0]) <= 1
        }


def test_a_limited_list_of_rules_says_so():
    found = lr.minimal_rules(table_of([[0, 0], [1, 1]], [0, 1]), limit=3)
    assert (len(found), found.complete, list(found.to_frame()["confidence"])) == (
        3,
        False,
        [1, 1, 1],
    )


def test_rules_of_equal_support_stand_in_column_order():
    found = lr.minimal_rules(table_of([[0] * 3, [1] * 3], [0, 1]))
    assert [each.conditions[0] for each in found] == [(a, v) for a in "012" for v in (0, 1)]
