import pytest

import logicred as lr
from tests import oracle
from tests.samples import (
    CASES,
    READINGS,
    case_table,
    indices,
    random_problem,
    random_rows,
    table_of,
)


@pytest.mark.parametrize(("name", "missing"), READINGS)
def test_the_greedy_result_is_a_reduct(rng, name, missing):
    for _ in range(40):
        rows, decisions, kind, table, ours = random_problem(rng, name, missing)
        expected = oracle.reducts(rows, decisions, *kind, wild=missing == "any")
        assert indices(lr.greedy_reduct(table, ours).attributes) in expected


def test_the_last_step_drops_what_became_redundant():
    case = CASES["greedy_needs_pruning"]
    found = lr.greedy_reduct(case_table(case), lr.ThetaLocal(1, [0]))
    assert (sorted(indices(found.added)), indices(found.attributes)) == (
        case["wrong_result"],
        (1, 3),
    )


def test_quickreduct_keeps_the_positive_region(rng):
    for _ in range(60):
        rows, decisions = random_rows(rng)
        found = lr.quick_reduct(table_of(rows, decisions))
        assert indices(found.attributes) in oracle.preserving(rows, decisions, "PositiveRegion")
