"""A route that meets a limit gives way to another, and no route depends on what ran before."""

import numpy as np
import pytest

import logicred as lr
from logicred.runtime import workers
from logicred.sets.clauses import TooManyClauses
from tests import oracle
from tests.samples import indices, numbered, random_problem, real_table, table_of


@pytest.mark.parametrize("missing", ["value", "any"])
@pytest.mark.slow
def test_narrow_jobs_go_on_when_the_clauses_are_too_many(rng, monkeypatch, missing):
    def overflow(*_):
        raise TooManyClauses("Too many.")

    monkeypatch.setattr("logicred.solving.driver.scan", overflow)
    for _ in range(30):
        rows, decisions, kind, table, ours = random_problem(rng, "PositiveRegion", missing)
        expected = oracle.reducts(rows, decisions, *kind, wild=missing == "any")
        found = lr.reducts(table, ours, limit=99)
        assert (numbered(found), indices(found.core)) == (expected, oracle.core(expected))
        with_first = [one for one in expected if 0 in one]
        assert numbered(lr.reducts(table, ours, limit=99, include=0)) == with_first
        for engine in ("ilp", "search"):
            best = lr.minimum_reduct(table, ours, include=0, engine=engine)
            assert (best.cost, best.stopped) == (min(map(len, with_first), default=None), None)
        report = lr.audit(table, expected, ours, exhaustive=True)
        assert (report.exhaustive, report.minimum_bounds) == (True, (len(expected[0]),) * 2)


def test_a_minimum_that_meets_every_limit_keeps_its_verdict_and_bounds(monkeypatch):
    monkeypatch.setattr("logicred.sets.clauses.MAX_CLAUSES", 5)
    table = lr.theory.random_table(60, 20)
    judged = lr.verify(table, table.attributes)
    assert (judged.verdict, judged.minimum_size) == ("superreduct", None)
    assert lr.minimum_reduct(table).stopped == "limit"


@pytest.mark.slow
@pytest.mark.parametrize("rows", [1100, 1300])
def test_a_limit_works_on_either_side_of_the_threshold(rows):
    cells = np.random.default_rng(0).integers(2, size=(rows, 65))
    table = table_of(cells[:, :64], cells[:, 64])
    found = lr.reducts(table, limit=5)
    assert [lr.verify(table, one, timeout=1).verdict for one in found[:1]] == ["reduct"]
    assert len(found) == 5


@pytest.mark.slow
def test_an_included_attribute_does_not_need_every_clause():
    table = real_table("semeion.csv.gz")
    (found,) = lr.reducts(table, include=[0], limit=1)
    assert (found[0], lr.verify(table, found, minimum=False).verdict) == (
        table.attributes[0],
        "reduct",
    )


@pytest.mark.slow
def test_the_same_call_gives_the_same_result_whatever_ran_before():
    def answers(table):
        some, function = lr.reducts(table, limit=2), lr.discernibility_function(table)
        return list(some), some.engine, list(lr.iter_reducts(table)), function.witnesses.tolist()

    tables = [lr.theory.random_table(rows, 11, seed=rows) for rows in (20, 60, 300)]
    cold = list(map(answers, tables))
    lr.reducts(lr.theory.random_table(1500, 24), engine="search", max_size=9)
    lr.discernibility_function(lr.theory.random_table(1500, 24))
    assert all(workers.is_warm(kernel, 1) for kernel in ("search", "scan", "absorb"))
    assert list(map(answers, tables)) == cold
