import signal
import threading
import time

import pytest

import logicred as lr
from logicred.runtime import workers
from tests.samples import pairs_function


def test_a_call_under_a_deadline_never_returns_a_cut_list_to_its_caller(ticking):
    def claim(table):
        return lr.reducts(pairs_function(30), engine="sat").complete

    search = lr.theory.find_counterexample(claim, timeout=20)
    assert (search.table, search.stopped) == (None, "timeout")


def test_the_deadline_of_a_stream_does_not_reach_the_code_that_reads_it(ticking):
    stream = lr.iter_reducts(pairs_function(30), engine="sat", timeout=50)
    next(stream)
    assert all(lr.reducts(pairs_function(3), engine="sat").complete for _ in range(30))
    with pytest.raises(lr.OutOfTime):
        list(stream)


def test_ctrl_c_as_a_solver_starts_still_waits_for_it(monkeypatch):
    """The caller deletes the solver next, which would crash a call that still runs."""
    start, stopped, ended = threading.Thread.start, threading.Event(), []

    def start_and_interrupt(thread):
        start(thread)
        signal.raise_signal(signal.SIGINT)

    def solve():
        stopped.wait()
        time.sleep(0.05)
        ended.append(True)

    monkeypatch.setattr(threading.Thread, "start", start_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        workers.in_background(solve, stopped.set, wait=True)
    assert ended
