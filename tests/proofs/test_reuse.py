"""A minimum's own clauses spare a second solve, but only for the claim and table they prove."""

from dataclasses import replace

import pytest

import logicred as lr
from logicred.proofs import check, pools
from tests.samples import table_of

ROWS = [[0, 0, 0], [1, 1, 0], [0, 1, 1], [1, 0, 1]]
TABLE = table_of(ROWS, [0, 1, 2, 3])


def test_a_minimum_is_certified_without_solving_again(monkeypatch):
    best = lr.minimum_reduct(TABLE)
    monkeypatch.setattr(pools, "proved_up_to", None)
    files = lr.certify(TABLE, best).files
    assert "at cost 2" in check.check(files["table.csv"], files["certificate.json"].decode())


@pytest.mark.parametrize(
    "other",
    [table_of(ROWS, [0, 1, 0, 1]), table_of(ROWS[:2], [0, 1]), table_of([[0, 0, 0]] * 4, range(4))],
)
def test_its_clauses_prove_nothing_of_another_table(other):
    with pytest.raises(lr.InputError, match="does not hold"):
        lr.certify(other, lr.minimum_reduct(TABLE))


def test_they_prove_nothing_under_other_costs():
    best = lr.minimum_reduct(TABLE)
    (spare,) = set(TABLE.attributes) - set(best.attributes)
    with pytest.raises(lr.InputError, match="lower bound"):
        lr.certify(TABLE, replace(best, costs={spare: 0}))
