import signal
import threading
from collections import Counter
from itertools import islice

import pytest
import sympy

import logicred as lr
from logicred.sets import ordering
from tests import oracle
from tests.samples import (
    function_of,
    indices,
    numbered,
    pairs_function,
    path_function,
    random_clauses,
    table_of,
)

ENGINES = ["auto", "sympy", "sat", "search"]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("rows", "decisions", "expected"),
    [
        ([[0, 0], [1, 1]], [0, 1], [(0,), (1,)]),
        ([[0, 0], [1, 0], [1, 1]], [0, 1, 1], [(0,)]),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], [(0, 1)]),
        ([[0, 0], [1, 1]], [0, 0], [()]),
        ([[0, 1]], [0], [()]),
    ],
)
def test_the_smallest_tables(engine, rows, decisions, expected):
    assert numbered(lr.reducts(table_of(rows, decisions), engine=engine)) == expected


@pytest.mark.parametrize("engine", ENGINES)
def test_filters_limits_counts_and_streams_agree_with_brute_force(rng, engine):
    for _ in range(150):
        width = rng.randint(2, 8)
        clauses = random_clauses(rng, width, rng.randint(0, 9))
        function, everything = function_of(clauses, width), oracle.hitting_sets(clauses, width)
        picked = rng.sample(range(width), rng.randint(0, min(width, 3)))
        split, size = rng.randint(0, len(picked)), rng.choice([None, None, 0, 1, 2, 3, 4])
        asked = {
            "include": picked[:split],
            "exclude": picked[split:],
            "max_size": size,
            "engine": engine,
        }
        expected = [
            one
            for one in everything
            if set(one) & set(picked) == set(picked[:split]) and (size is None or len(one) <= size)
        ]
        found = lr.reducts(function, **asked)
        assert (numbered(found), indices(found.core)) == (expected, oracle.core(everything))
        assert sorted(numbered(lr.iter_reducts(function, **asked))) == sorted(expected)
        count = lr.count_reducts(function, **asked)
        assert (count.total, count.by_size) == (len(expected), Counter(map(len, expected)))
        assert list(count.by_attribute.values()) == [
            sum(a in one for one in expected) for a in range(width)
        ]
        some = lr.reducts(function, limit=2, **asked)
        assert set(numbered(some)) <= set(expected)
        assert (len(some), some.complete) == (min(2, len(expected)), len(expected) <= 2)


@pytest.mark.parametrize("width", [63, 64, 65, 128, 129, 2100])
@pytest.mark.slow
def test_any_number_of_attributes(rng, width):
    for _ in range(6):
        rows = [[rng.randrange(2) for _ in range(6)] for _ in range(8)]
        decisions = [rng.randrange(2) for _ in rows]
        places = sorted([0, *rng.sample(range(1, width - 2), 3), width - 2, width - 1])
        wide = [
            [dict(zip(places, row, strict=True)).get(a, 0) for a in range(width)] for row in rows
        ]
        expected = [
            tuple(places[a] for a in one)
            for one in oracle.reducts(rows, decisions, "PositiveRegion")
        ]
        table = table_of(wide, decisions)
        for engine in ENGINES[: 3 if width > 2048 else 4]:
            assert numbered(lr.reducts(table, engine=engine)) == expected
        assert lr.discernibility_function(table, method="lazy") == lr.discernibility_function(table)


def test_both_forms_are_equivalent_formulas(rng):
    function = function_of(random_clauses(rng, 6, 6), 6)
    dnf = lr.reducts(function, engine="sympy").to_sympy()
    assert not sympy.satisfiable(sympy.Xor(function.to_sympy(), dnf))


def test_formulas_keep_names_as_text():
    function = lr.DiscernibilityFunction.from_clauses([["x_1%", "crossbar"], ["E"]])
    assert function.to_latex() == r"\text{E} \wedge (\text{x\_1\%} \vee \text{crossbar})"
    assert lr.reducts(function_of([], 1)).to_latex() == r"\top"
    with pytest.raises(lr.InputError, match="incomplete"):
        lr.reducts(function, limit=1).to_sympy()


def test_a_small_job_stays_on_pysat_and_a_large_one_moves_on():
    assert lr.reducts(pairs_function(5)).engine == "sat"
    large = lr.reducts(pairs_function(14))
    assert (large.engine, len(large)) == ("search", 2**14)


@pytest.mark.parametrize("jobs", [1, 2, 5])
@pytest.mark.slow
def test_a_long_list_is_ordered_and_the_same_for_any_number_of_jobs(jobs):
    found = lr.reducts(pairs_function(20), engine="search", jobs=jobs)
    assert (len(found), found[0], found[-1]) == (
        2**20,
        tuple(map(str, range(0, 40, 2))),
        tuple(map(str, range(1, 40, 2))),
    )
    assert (found.packed[:-1] > found.packed[1:]).all()
    count = lr.count_reducts(pairs_function(21), jobs=jobs)
    assert (count.by_size, set(count.by_attribute.values())) == ({21: 2**21}, {2**20})


@pytest.mark.parametrize("engine", ["sat", "search"])
def test_a_time_out_returns_true_reducts_marked_incomplete(ticking, engine):
    lr.reducts(pairs_function(2), engine=engine)
    found = lr.reducts(pairs_function(30), engine=engine, timeout=12, jobs=1)
    assert (found.complete, found.stopped, found.core, list(found.by_size)) == (
        False,
        "timeout",
        (),
        [30],
    )
    assert not lr.count_reducts(path_function(64), engine=engine, timeout=12).complete
    with pytest.raises(lr.OutOfTime):
        list(lr.iter_reducts(pairs_function(30), engine=engine, timeout=12))


def test_a_stopped_scan_returns_no_reduct_and_no_core():
    table = lr.theory.random_table(200, 12)
    found = lr.reducts(table, timeout=0)
    assert (len(found), found.core, found.complete) == (0, None, False)
    for call in (lr.core, lr.discernibility_function):
        with pytest.raises(lr.OutOfTime):
            call(table, timeout=0)


@pytest.mark.parametrize("engine", ["sat", "search"])
@pytest.mark.slow
def test_ctrl_c_carries_the_partial_result(engine):
    endless = path_function(120)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        lr.count_reducts(endless, engine=engine)
    assert (caught.value.partial.stopped, caught.value.partial.complete) == ("interrupt", False)


@pytest.mark.slow
def test_a_stream_starts_before_an_endless_search_ends():
    assert len(set(islice(lr.iter_reducts(pairs_function(60)), 10_000))) == 10_000


@pytest.mark.slow
def test_limits_name_the_ways_out(monkeypatch):
    monkeypatch.setattr(ordering, "MAX_BYTES", 1 << 16)
    monkeypatch.setattr("logicred.sets.clauses.MAX_CLAUSES", 20)
    with pytest.raises(lr.LimitError, match=r"about 1.10e.12. That is too many.*`limit`"):
        lr.reducts(pairs_function(40))
    with pytest.raises(lr.LimitError, match='engine="sat"'):
        lr.reducts(pairs_function(12), engine="sympy")
    with pytest.raises(lr.LimitError, match="20 clauses"):
        lr.reducts(lr.theory.random_table(40, 30))


@pytest.mark.parametrize(
    "options",
    [
        {"engine": "mmcs"},
        {"limit": -1},
        {"max_size": 1.5},
        {"timeout": -1},
        {"jobs": 0},
        {"include": ["9"]},
        {"include": "0", "exclude": "0"},
        {"executor": 3},
    ],
)
def test_bad_options_are_refused_at_the_call(options):
    with pytest.raises(lr.InputError):
        lr.iter_reducts(pairs_function(2), **options)


@pytest.mark.parametrize("pairs", [0, 4, 23])
@pytest.mark.slow
def test_results_print_briefly_at_any_size(pairs):
    found = lr.reducts(pairs_function(pairs))
    assert f"{2**pairs:,} reduct" in repr(found)
    assert max(len(str(found)), len(found._repr_html_())) < 4000


def test_results_are_sequences_and_frames():
    found = lr.reducts(pairs_function(2))
    assert ({"2", "0"} in found, ("0",) in found, ("0", "2", "x") in found) == (True, False, False)
    assert found == [("0", "2"), ("0", "3"), ("1", "2"), ("1", "3")]
    assert found.to_frame().sum().to_dict() == found.by_attribute == dict.fromkeys("0123", 2)
    assert lr.count_reducts(pairs_function(2)).to_frame("polars")["reducts"].to_list() == [2] * 4
