"""Tall and wide tables, and reading them."""

import math
import statistics
import tempfile
import time

import numpy as np
import peers
import pyarrow
import pyarrow.csv
from harness import (
    fresh,
    in_new_process,
    known_answers,
    known_count,
    load,
    path_of,
    report,
    require_equal,
    timed,
)
from listing import distinct_rows_file

import logicred as lr
from logicred.kinds import KINDS

PLANTED = """
import time, numpy as np, logicred as lr
X = np.random.default_rng(0).integers({values}, size=({rows}, 20), dtype=np.int8)
y = (X[:, 2] + X[:, 7] * X[:, 11] + X[:, 13] + X[:, 19]) % {values}
table = lr.DecisionTable.from_arrays(X, y)
times = []
for _ in range({runs}):
    start = time.process_time()
    found = lr.reducts(table, jobs=1)
    times.append(time.process_time() - start)
print(min(times), len(found), found[0] == ("a3", "a8", "a12", "a14", "a20") and found.complete)
"""


def tall():
    """All keys from the same CSV file, on one thread, beside HPIValid; and all reducts."""
    ratios = []
    threads = pyarrow.cpu_count()
    pyarrow.set_cpu_count(1)
    for name in ("adult", "connect-4", "kddcup99-10pct", "nycflights13"):
        with tempfile.TemporaryDirectory() as folder:
            path = distinct_rows_file(name, folder)
            found, ours = timed(lambda: lr.reducts(lr.read_table(path, None), jobs=1), 5)
            peer, theirs = timed(lambda: peers.run_hpivalid(peers.hpivalid(path)), 5)
        require_equal(len(found), len(peer.get_uccs()))
        ratios.append(theirs / ours)
        report(f"keys of {name}", f"{ours:.2f} s, HPIValid {theirs:.2f} s", ratios[-1], least=1.1)
        table = load(name)
        found, ours = timed(lambda: lr.reducts(fresh(table), jobs=1))
        require_equal(len(found), known_count(name))
        report(f"reducts of {name}", f"{len(found)} in {ours:.2f} s")
    pyarrow.set_cpu_count(threads)
    report("geometric mean", "", statistics.geometric_mean(ratios), least=1.8)


def million():
    """20 uniform random attributes, five of which decide. More values bring chance reducts."""
    for values in (2, 3, 4):
        seconds = []
        for rows in (100_000, 1_000_000):
            (spent, count, right), peak = in_new_process(
                PLANTED.format(rows=rows, values=values, runs=2)
            )
            require_equal(right, "True")
            seconds.append(float(spent))
            report(
                f"{rows:,} rows, {values} values",
                f"{count} reducts in {seconds[-1]:.2f} s",
                peak,
                most=1500,
                unit=" MB",
            )
        report(f"ten times the rows, {values} values", "", seconds[1] / seconds[0], most=15)


def choice():
    """The automatic way to the clauses, beside the better of the scan and the lazy method."""
    worst = []
    for row in known_answers():
        table = load(row["table"].partition(".")[0], missing=row["missing"])
        kind = KINDS[row["kind"]](*filter(None, (row["threshold"], row["classes"])))

        def seconds(method, timeout=None):
            try:
                return timed(
                    lambda: lr.discernibility_function(
                        fresh(table), kind, method=method, jobs=1, timeout=timeout
                    ),
                    2,
                )[1]
            except lr.OutOfTime:
                return math.inf

        lr.reducts(table, kind, engine="search", limit=1)
        auto = seconds("auto")
        better = min(seconds(method, 1 + 2 * auto) for method in ("scan", "lazy"))
        worst.append((min(auto / better, 2 * (auto - better) / 0.05), row["table"], auto, better))
    _, name, auto, better = max(worst)
    figures = f"{auto:.3f} s, better method {better:.3f} s"
    if auto - better <= 0.05:
        report(
            f"worst of {len(worst)}: {name}", figures, 1000 * (auto - better), most=50, unit=" ms"
        )
    else:
        report(f"worst of {len(worst)}: {name}", figures, auto / better, most=2)


def wide():
    """The CNF of 279 attributes beside a pair-by-pair compiled scan, and limited jobs."""
    table = load("arrhythmia")
    rows = np.stack([column.codes for column in table.columns], axis=1)
    peers.pair_by_pair(rows[:3], table.decision_column.codes[:3].copy())
    count, theirs = timed(lambda: peers.pair_by_pair(rows, table.decision_column.codes.copy()), 2)
    function, ours = timed(lambda: lr.discernibility_function(fresh(table), jobs=1))
    require_equal(len(function), count)
    report(
        f"{count:,} clauses of arrhythmia",
        f"{ours:.2f} s, pair by pair {theirs:.2f} s",
        theirs / ours,
        least=5,
    )
    for name in ("arrhythmia", "semeion", "cnae-9"):
        table = load(name)
        core, core_seconds = timed(lambda: lr.core(table), 1, time.perf_counter)
        _, some_seconds = timed(lambda: lr.reducts(table, limit=100), 2, time.perf_counter)
        report(
            name,
            f"core of {len(core)} in {core_seconds:.2f} s, 100 reducts in {some_seconds:.2f} s",
        )
        best, spent = timed(lambda: lr.minimum_reduct(table, timeout=20), 2, time.perf_counter)
        report(name, f"minimum {best.lower_bound} to {best.cost} after {spent:.1f} s")


def reading():
    """A large gzipped file, beside Arrow reading it as dictionary text."""
    path = path_of("kddcup99-10pct")
    table, ours = timed(lambda: lr.read_table(path), 5)
    text = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    options = pyarrow.csv.ConvertOptions(
        column_types={each.name: text for each in table.all_columns}
    )
    bare, theirs = timed(lambda: pyarrow.csv.read_csv(path, convert_options=options), 5)
    require_equal(len(table), bare.num_rows)
    report("kddcup99-10pct", f"{ours:.2f} s, Arrow {theirs:.2f} s", ours / theirs, most=1.5)


READ = """
import time, {module}
start = time.perf_counter()
{module}.{call}({path!r})
print(time.perf_counter() - start)
"""


def columns():
    """A CSV file of 200 rows of numbers, beside pandas. Each reading is a new process's first."""
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        for width in (2_000, 20_000):
            path, cells = f"{folder}/wide.csv", np.random.default_rng(0).normal(size=(200, width))
            cells[:, -1] = cells[:, -1] > 0
            header = ",".join(f"g{at}" for at in range(width))
            np.savetxt(path, cells, "%.4f", ",", header=header, comments="")
            (ours,), peak = in_new_process(
                READ.format(module="logicred", call="read_table", path=path)
            )
            (theirs,), _ = in_new_process(READ.format(module="pandas", call="read_csv", path=path))
            seconds[width] = float(ours)
    figures = f"{float(ours):.2f} s, pandas {float(theirs):.2f} s"
    report("200 rows of 20,000 numbers", figures, float(ours) / float(theirs), most=3)
    report("their memory", "", peak, most=500, unit=" MB")
    report("ten times the columns", "", seconds[20_000] / seconds[2_000], most=15)


BENCHMARKS = [tall, million, choice, wide, reading, columns]
