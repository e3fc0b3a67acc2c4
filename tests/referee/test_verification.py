import numpy as np
import pytest

import logicred as lr
from tests import oracle
from tests.samples import READINGS, indices, random_problem, table_of


def differing(rows, pair, wild):
    cells = enumerate(zip(rows[pair[0]], rows[pair[1]], strict=True))
    return tuple(a for a, (u, v) in cells if u != v and not (wild and None in (u, v)))


@pytest.mark.parametrize(("name", "missing"), [*READINGS, ("BetaDependency", "value")])
def test_verdicts_and_evidence_match_brute_force(rng, name, missing):
    wild = missing == "any"
    for _ in range(50):
        rows, decisions, kind, table, ours = random_problem(rng, name, missing)
        good = oracle.preserving(rows, decisions, *kind, wild=wild)
        expected = oracle.minimal(good)
        claim = rng.choice(rng.choice([oracle.subsets(range(len(rows[0]))), good]))
        judged = lr.verify(table, claim, ours)
        verdict = (
            "reduct" if claim in expected else "superreduct" if claim in good else "insufficient"
        )
        assert (judged.verdict, judged.minimum_size) == (verdict, len(expected[0]))
        if claim in good:
            removable = tuple(a for a in claim if tuple(b for b in claim if b != a) in good)
            assert (indices(judged.removable), judged.gap) == (
                removable,
                len(claim) - len(expected[0]),
            )
            assert indices(judged.reduct) in expected
            assert set(judged.reduct) <= set(judged.attributes)
        if name == "BetaDependency":
            for names, degree in judged.degrees.items():
                assert degree * len(rows) == oracle.quantity(rows, decisions, indices(names), *kind)
            continue
        evidence = (
            {(): judged.witness}
            if claim not in good
            else {indices([a]): pair for a, pair in judged.witnesses.items()}
        )
        assert claim not in good or len(evidence) == len(claim) - len(judged.removable)
        for only, pair in evidence.items():
            clause = differing(rows, pair, wild)
            assert tuple(a for a in claim if a in clause) == only
            assert all(set(one) & set(clause) for one in expected)
            assert only or indices(judged.separating) == clause
            assert name != "PositiveRegion" or decisions[pair[0]] != decisions[pair[1]]


def test_the_minimum_can_be_switched_off_or_run_out(monkeypatch):
    monkeypatch.setattr("logicred.referee.verification.SEARCH_SECONDS", 0)
    table = lr.theory.random_table(30, 12)
    assert lr.verify(table, table.attributes, minimum=False).minimum_bounds is None
    judged = lr.verify(table, table.attributes)
    assert (judged.verdict, judged.minimum_size, judged.gap) == ("superreduct", None, None)
    assert judged.minimum_bounds == (0, len(judged.reduct))


def test_a_claim_may_be_a_mask_or_a_result():
    table = table_of([[0, 0, 0], [0, 0, 1]], [0, 1])
    for claim in ([False, False, True], np.arange(3) == 2, lr.greedy_reduct(table)):
        assert lr.verify(table, claim).attributes == ("2",)
    for claim in ([0, 0, 1], [True], None, lr.count_reducts(table), lr.reducts(table), table):
        with pytest.raises(lr.InputError):
            lr.verify(table, claim)
    assert lr.verify(table, ["2"]).to_frame()["verdict"].tolist() == ["reduct"]


def test_a_set_that_raises_the_degree_is_not_called_insufficient():
    table, kind = table_of([[0], [0], [1], [1]], [0, 1, 0, 0]), lr.BetaDependency(0.75)
    assert str(lr.verify(table, [], kind)).startswith(
        "{} is no reduct: it raises the dependency degree from 1/2 to 1,"
    )
    assert "insufficient" not in str(lr.audit(table, [[]], kind))
