"""The same call gives the same optimum, on a busy machine and for any number of threads."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import logicred as lr
from logicred.engines import branch_and_bound, search
from logicred.solving import turns
from tests.samples import function_of, real_table


@contextmanager
def busy_machine():
    hogs = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        yield
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["sonar-2bins.csv.gz", "waveform-3bins.csv.gz", "audiology.csv", "lung-discrete.csv.gz"]
)
def test_real_minima_are_the_same_under_load(name):
    table = real_table(name)
    alone = lr.minimum_reduct(table, jobs=1, timeout=None)
    with busy_machine():
        assert [lr.minimum_reduct(table, jobs=jobs, timeout=None) for jobs in (2, 5)] == [alone] * 2
    assert alone.optimal


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["auto", "bound", "search"])
def test_many_short_turns_take_one_course(rng, monkeypatch, engine):
    monkeypatch.setattr(turns, "_FIRST_TURN", 3_000_000)
    monkeypatch.setattr(branch_and_bound, "WORK_PER_PIECE", 3000)
    monkeypatch.setattr(search, "_WORK_PER_PIECE", 3000)
    for _ in range(4):
        function = function_of([rng.sample(range(30), 6) for _ in range(150)], 30)
        asked = {"engine": engine, "include": rng.choice([[], [0]])}
        first, *others = (lr.minimum_reduct(function, jobs=jobs, **asked) for jobs in (1, 2, 7))
        with ThreadPoolExecutor(3) as executor:
            others.append(lr.minimum_reduct(function, executor=executor, **asked))
        assert others == [first] * 3


def test_minima_that_say_different_things_differ():
    function = function_of([[0, 1]], 2)
    assert lr.minimum_reduct(function) == lr.minimum_reduct(function)
    assert lr.minimum_reduct(function) != lr.minimum_reduct(function, costs={"1": 2})


def test_equality_goes_by_the_answer_and_not_by_the_engine():
    function = function_of([[0], [1, 2], [1, 3]], 4)
    for call, engines in (
        (lr.minimum_reduct, ["ilp", "bound"]),
        (lr.count_reducts, ["sat", "sympy"]),
    ):
        one, other = (call(function, engine=each) for each in engines)
        assert one == other
    assert lr.reducts(function, timeout=0) != lr.reducts(function, max_size=0)


def test_results_under_a_kind_that_is_no_dataclass_are_equal():
    class Classes(lr.LabelKind):
        def label(self, counts):
            return frozenset(counts)

    table = lr.theory.random_table(9, 4)
    assert lr.minimum_reduct(table, Classes()) == lr.minimum_reduct(table, Classes())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kind"),
    [("letter", None), ("mushroom", None), ("arrhythmia", None), ("wine", lr.Neighbourhood(0.15))],
)
def test_the_rows_behind_the_clauses_are_the_same_for_any_jobs(name, kind):
    table = real_table(f"{name}.csv")
    one, *others = (
        lr.discernibility_function(table, kind, jobs=jobs).witnesses.tolist() for jobs in (1, 2, 4)
    )
    assert others == [one] * 2
