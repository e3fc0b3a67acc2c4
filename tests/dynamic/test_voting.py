from fractions import Fraction

import pytest

import logicred as lr
from tests import oracle
from tests.samples import CASES, case_table, numbered, random_rows, table_of, tuples


def test_voting_turns_variable_precision_into_the_positive_region(rng):
    for _ in range(100):
        rows, decisions = random_rows(rng)
        beta = Fraction(rng.randint(6, 10), 10)
        voted = lr.voted_table(table_of(rows, decisions), beta).decisions
        assert oracle.reducts(rows, voted, "PositiveRegion") == oracle.reducts(
            rows, decisions, "VariablePrecision", beta
        )


@pytest.mark.parametrize(
    "name", [name for name, case in CASES.items() if "voted_decisions" in case]
)
def test_the_objects_of_the_paper(name):
    case, table = CASES[name], case_table(CASES[name])
    voted = lr.voted_table(table, case["threshold"])
    assert voted.decisions == case["voted_decisions"]
    matrix = lr.positive_region_matrix(voted).to_lists()
    assert list(map(numbered, matrix)) == list(
        map(tuples, case["positive_region_matrix_of_voted_table"])
    )
    assert lr.cut_matrix(table, case["threshold"]) == [
        [int(k in cut) for k in table.classes] for cut in case["cut_by_object"]
    ]
    assert lr.class_shares(table)[0] == [Fraction(1, 2), Fraction(1, 2), 0]


def test_voting_is_refused_where_it_is_ambiguous():
    with pytest.raises(lr.InputError, match="above 1/2"):
        lr.voted_table(case_table(CASES["voting_at_one_half"]), 0.5)
