import numpy as np
import pytest

from logicred import multiscale as ms
from tests.samples import CASES, case_table


@pytest.mark.parametrize("size", [1, 63, 64, 65, 130])
def test_packed_operations_match_dense_ones(size):
    a, b = np.random.default_rng(size).random((2, size, size)) < 0.1
    left, right = ms.BooleanMatrix.of(a), ms.BooleanMatrix.of(b)
    assert ((left & ~right).flags() == (a & ~b)).all()
    assert ((left @ right).flags() == (a @ b)).all()
    assert ((~left).count(), left <= right, left & right <= right) == (
        (~a).sum(),
        (a <= b).all(),
        True,
    )
    codes = np.arange(size) % 7
    assert (ms.BooleanMatrix.of_equality(codes).flags() == (codes[:, None] == codes)).all()


def test_examples_1_2_and_6():
    table = case_table(CASES["ms_example_1"])
    relation, target = ms.relation_matrix(table), ms.characteristic(table, [0, 1, 2])
    assert ms.lower_approximation(relation, target).to_lists() == [[1, 1, 0, 0, 0]]
    assert ms.upper_approximation(relation, target).to_lists() == [[1, 1, 1, 1, 0]]

    table = case_table(CASES["ms_table_1"])
    assert ms.decision_matrix(table).to_lists()[0] == [1, 0, 1, 0, 0, 1, 0]
    assert ms.is_consistent(table)

    table = case_table(CASES["ms_table_4"])
    assert [sorted(ms.generalized_decision(table, x)) for x in range(6)] == CASES["ms_table_4"][
        "generalized_decision_by_object"
    ]
    assert [ms.is_consistent(table, at) for at in (None, 0, 3)] == [False, False, True]
