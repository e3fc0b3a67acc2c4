from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import logicred as lr
from tests import oracle
from tests.samples import CASES, case_table, random_rows, table_of, tuples


@pytest.mark.parametrize("missing", ["value", "any"])
def test_the_notions_match_their_definitions(rng, missing):
    for _ in range(100):
        rows, decisions = random_rows(rng, holes=0.15)
        table, objects = table_of(rows, decisions, missing=missing), range(len(rows))
        chosen = rng.choice(oracle.subsets(range(len(rows[0]))))
        blocks = [oracle.block(rows, x, chosen, missing == "any") for x in objects]
        target, beta = set(rng.choices(objects, k=5)), Fraction(rng.randint(1, 5), 5)
        shares = [Fraction(len(target.intersection(each)), len(each)) for each in blocks]
        classes = [{decisions[y] for y in each} for each in blocks]
        pure = tuple(x for x in objects if len(classes[x]) == 1)

        assert lr.blocks(table, chosen) == list(dict.fromkeys(tuples(blocks)))
        lower = lr.lower_approximation(table, target, chosen, beta=float(beta))
        upper = lr.upper_approximation(table, target, chosen, beta=float(beta))
        assert lower == tuple(x for x in objects if shares[x] >= beta)
        assert upper == tuple(x for x in objects if shares[x] > 1 - beta)
        assert lr.generalized_decisions(table, chosen) == classes
        assert lr.positive_region(table, chosen) == pure
        assert set(lr.boundary_region(table, chosen)) == set(objects) - set(pure)
        assert lr.dependency_degree(table, chosen) == Fraction(len(pure), len(rows))
        assert lr.is_consistent(table, chosen) == (len(pure) == len(rows))


def test_the_first_worked_example():
    table = case_table(CASES["ms_example_1"])
    target = lr.decision_class(table, 1)
    assert lr.lower_approximation(table, target) == (0, 1)
    assert lr.upper_approximation(table, target) == (0, 1, 2, 3)


def test_significance_is_the_drop_in_dependency():
    table = table_of([[0, 0], [1, 0], [1, 1]], [0, 1, 1])
    assert [lr.significance(table, name) for name in table.attributes] == [Fraction(2, 3), 0]
    assert lr.significance(table, "1", []) == Fraction(1, 3)


def test_blocks_stay_exact_when_codes_overflow_one_word(rng):
    rows = [[rng.randrange(9) for _ in range(70)] for _ in range(30)]
    rows += [[*row[:69], 9] for row in rows[:5]] + rows[5:8]
    assert len(lr.blocks(table_of(rows, None))) == 35


def test_a_class_by_its_name_is_a_target():
    table = lr.DecisionTable.from_arrays([[0], [0], [1], [2]], ["flu", 1, "flu", 1])
    assert (lr.lower_approximation(table, "flu"), lr.lower_approximation(table, 1)) == ((2,), (3,))
    assert lr.upper_approximation(table, "flu") == (0, 1, 2)
    with pytest.raises(lr.InputError, match="Did you mean 'flu'"):
        lr.lower_approximation(table, "Flu")


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series])
def test_truth_values_are_a_mask_and_never_the_objects_0_and_1(wrap):
    table = lr.DecisionTable.from_arrays([[0], [1], [2], [3]], [False, False, True, True])
    mask = wrap([False, False, True, True])
    assert table.take(mask).rows == [(2,), (3,)]
    assert lr.lower_approximation(table, mask) == lr.lower_approximation(table, "True") == (2, 3)
    assert lr.core(table, lr.ThetaTargets(1, [mask])) == ("a1",)
    with pytest.raises(lr.InputError, match="each of 4 objects"):
        table.take(mask[:3])
