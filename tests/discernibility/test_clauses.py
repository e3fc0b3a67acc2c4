import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import logicred as lr
from logicred.discernibility import refinement, scan
from logicred.runtime import workers
from logicred.sets import bitsets
from logicred.solving import planning
from tests import oracle
from tests.samples import READINGS, numbered, random_problem, table_of


@pytest.fixture
def compiled(monkeypatch):
    """Send even tiny tables through the kernels, in many pieces."""
    for name, value in {
        "_NUMPY_PAIRS": 0,
        "_PAIRS_PER_PIECE": 3000,
        "_SURVIVORS_PER_PIECE": 64,
        "_SIEVE": 16,
    }.items():
        monkeypatch.setattr(scan, name, value)
    monkeypatch.setattr(refinement, "_VISITS_PER_PIECE", 2000)
    monkeypatch.setattr(refinement, "_ROWS_WORTH_SHARING", 0)


@pytest.mark.parametrize("method", ["scan", "lazy"])
@pytest.mark.parametrize(("name", "missing"), READINGS)
@pytest.mark.slow
@pytest.mark.kernels
def test_each_method_gives_the_dual_of_the_reducts(rng, compiled, method, name, missing):
    for _ in range(30):
        rows, decisions, kind, table, ours = random_problem(rng, name, missing)
        expected = oracle.reducts(rows, decisions, *kind, wild=missing == "any")
        function = lr.discernibility_function(table, ours, method=method)
        assert numbered(function.clauses) == oracle.hitting_sets(expected, len(rows[0]))


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize(
    ("objects", "width", "method"),
    [(700, 12, "scan"), (700, 12, "lazy"), (50, 64, "scan"), (50, 129, "scan")],
)
@pytest.mark.slow
@pytest.mark.kernels
def test_larger_tables_match_a_loop_over_pairs(rng, compiled, jobs, objects, width, method):
    rows = list({tuple(rng.randrange(4) for _ in range(width)): 0 for _ in range(objects)})
    rows[:2] = [(4,) * width, (5,) * width]
    decisions = [rng.randrange(3) for _ in rows]

    def clause(x, y):
        return frozenset(a for a in range(width) if rows[x][a] != rows[y][a])

    entries = {
        clause(x, y) for x, y in combinations(range(len(rows)), 2) if decisions[x] != decisions[y]
    }
    function = lr.discernibility_function(table_of(rows, decisions), method=method, jobs=jobs)
    found = [frozenset(one) for one in numbered(function.clauses)]
    assert set(found) == {one for one in entries if not any(other < one for other in entries)}
    assert [clause(*pair) for pair in function.witnesses] == found
    assert all(decisions[x] != decisions[y] for x, y in function.witnesses)


@pytest.mark.slow
def test_a_clause_of_all_64_attributes_is_not_taken_for_none(compiled):
    assert len(lr.reducts(table_of([[0] * 64, [1] * 64], [0, 1]))) == 64


@pytest.mark.parametrize(
    "pairs_per_visit", [1e-9, 0.5, 10**9], ids=["lazy", "falls back", "at once"]
)
@pytest.mark.slow
def test_lazy_runs_list_each_reduct_once_even_if_the_scan_takes_over(
    rng, monkeypatch, pairs_per_visit
):
    tables = [
        lr.theory.random_table(120, 13, values=3, inconsistency=0.1, seed=seed) for seed in range(6)
    ]
    truths = [lr.reducts(lr.discernibility_function(table, method="scan")) for table in tables]
    for name, value in {
        "_PAIRS_WORTH_AVOIDING_IF_FILTERED": 0,
        "_PAIRS_WORTH_AVOIDING": 0,
        "_LEAST_ROW_BUDGET_IF_FILTERED": 0,
        "_PAIRS_PER_ROW_VISIT": pairs_per_visit / 20,
    }.items():
        monkeypatch.setattr(planning, name, value)
    for table, truth in zip(tables, truths, strict=True):
        size, name = len(truth[0]) + 1, rng.choice(table.attributes)
        for asked, expected in [
            ({}, list(truth)),
            ({"engine": "sat"}, list(truth)),
            ({"max_size": size}, [one for one in truth if len(one) <= size]),
            ({"exclude": name}, [one for one in truth if name not in one]),
            ({"include": name}, [one for one in truth if name in one]),
        ]:
            found = lr.reducts(table, **asked)
            assert (list(found), found.core, found.complete) == (expected, truth.core, True)
            assert lr.count_reducts(table, **asked).total == len(expected)
        some = lr.reducts(table, limit=7)
        assert (len(set(some) & set(truth)), some.core) == (7, truth.core)


@pytest.mark.slow
def test_a_tall_table_is_never_scanned(monkeypatch):
    rows = np.random.default_rng(0).integers(3, size=(60_000, 14))
    table = table_of(rows, (rows[:, 1] + rows[:, 4] * rows[:, 9]) % 3)
    monkeypatch.setattr("logicred.solving.driver.scan", None)
    assert numbered(lr.reducts(table)) == [(1, 4, 9)]


def test_small_jobs_use_numpy_until_a_kernel_has_run(monkeypatch):
    monkeypatch.setattr(workers, "_warm", set())
    function = lr.discernibility_function(lr.theory.random_table(100, 10))
    assert not workers.is_warm("scan", 1)
    assert function == lr.discernibility_function(lr.theory.random_table(100, 10), method="lazy")


def test_one_warm_kernel_does_not_make_a_hurried_job_compile_another(monkeypatch):
    monkeypatch.setattr(workers, "_warm", {("refine", 1)})
    assert lr.reducts(lr.theory.random_table(300, 8), timeout=10).complete
    assert workers._warm == {("refine", 1)}


@pytest.mark.parametrize("bits", [3, 20])
@pytest.mark.slow
@pytest.mark.kernels
def test_refinement_decides_every_candidate_as_the_blocks_do(rng, bits):
    """With 20 bits to a code, the rows take several words. All subsets share many beginnings."""
    rows = list({tuple(rng.randrange(4) for _ in range(8)): 0 for _ in range(24)})
    decisions = [rng.randrange(2) for _ in rows]
    table = table_of(rows, decisions)
    spread = (replace(each, values=range(1 << bits)) for each in table.columns)
    pairs = lr.PositiveRegion().criterion(replace(table, columns=tuple(spread)))
    subsets, good = oracle.subsets(range(8)), oracle.preserving(rows, decisions, "PositiveRegion")
    # One that fails among many that pass is not ruled out by an earlier one's clause.
    for asked in [subsets, *([*good, one] for one in subsets[::3] if one not in good)]:
        outcome = refinement.validate(pairs, bitsets.pack(map(bitsets.set_of, asked), 8), math.inf)
        assert outcome.passed.tolist() == [one in good for one in asked]


@pytest.mark.slow
@pytest.mark.kernels
def test_rows_whose_hashes_meet_are_still_compared():
    from logicred.discernibility.refinement_kernel import _GOLDEN, _group

    golden = int(_GOLDEN)
    cells = np.array([[0, 1, 1], [0, *[golden ^ golden >> 32] * 2]], np.uint64)
    data = cells, np.zeros(0, np.uintp), np.zeros(0, np.uint64), np.array([0, 0, 1], np.int32)
    scratch = np.empty(3, np.uint64), *np.empty((3, 4), np.uint32), np.empty(12, np.uint32)
    conflicts = _group(data, ~np.zeros(2, np.uint64), np.arange(3, dtype=np.uint32), scratch)
    assert scratch[0].tolist() == [0, 0, 0]
    assert (conflicts, scratch[1][:3].tolist()) == (1, [0, 1, 1])


@pytest.mark.slow
def test_a_clause_keeps_the_same_pair_on_any_number_of_threads(monkeypatch):
    for name, value in {
        "_NUMPY_PAIRS": 0,
        "_PAIRS_PER_PIECE": 9000,
        "_SURVIVORS_PER_PIECE": 4,
    }.items():
        monkeypatch.setattr(scan, name, value)
    table = lr.theory.random_table(600, 18)
    one, *others = (
        lr.discernibility_function(table, method="scan", jobs=jobs).witnesses.tolist()
        for jobs in (1, 2, 5)
    )
    assert others == [one] * 2
