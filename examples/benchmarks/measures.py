"""The least loss of each size under measures that are not monotone."""

import math
import time
from itertools import combinations, islice

import numpy as np
from harness import in_new_process, load, path_of, report, require_equal, timed
from threadpoolctl import threadpool_limits

import logicred as lr

NEAR, NEAREST = lr.Neighbourhood(0.15), lr.NearestNeighbours(5)

MEMORY = """
import logicred as lr, numpy as np
table = lr.read_table({path!r})
table = table.take(np.arange(min(len(table), 5000)))
print(lr.tradeoff(table, lr.Measure("entropy", lr.Neighbourhood(0.15)), max_size={size}).complete)
"""


def entropy(counts, own, totals):
    return math.log(sum(counts) / counts[own])


def majority(counts, own, totals):
    return 1 - 1 / counts.count(counts[own]) if counts[own] == max(counts) else 1


def positive(counts, own, totals):
    return float(sum(counts) > counts[own])


CASES = [
    ("wdbc", entropy, NEAR, 9, 0),
    ("wdbc", majority, NEAR, 6, 7),
    ("wdbc", positive, NEAREST, 5, 59),
    ("ionosphere", entropy, NEAR, 5, 6.9577),
    ("winequality-red", entropy, NEAR, 5, 1236.0596),
]


def dense_entropy(table, count=400):
    """The seconds that dense NumPy takes for one set of three, if it reuses each prefix."""
    cells, classes = np.array(table.rows, float), np.unique(table.decisions, return_inverse=True)[1]
    columns = ((cells - cells.min(axis=0)) / np.ptp(cells, axis=0)).T.astype(np.float32, order="C")
    gaps = (columns[:, :, None] - columns[:, None, :]) ** 2
    flags = np.eye(classes.max() + 1, dtype=np.float32)[classes]
    sums, near = np.empty_like(gaps[0]), np.empty(gaps[0].shape, np.bool_)
    start, prefix = time.process_time(), None
    for first, second, last in islice(combinations(range(len(gaps)), 3), count):
        if prefix != (first, second):
            prefix, above = (first, second), gaps[first] + gaps[second]
        sums[:] = np.less_equal(np.add(above, gaps[last], out=sums), 0.15**2, out=near)
        counts = sums @ flags
        np.log(counts.sum(axis=1) / counts[np.arange(len(classes)), classes]).sum()
    return (time.process_time() - start) / count


def least_losses():
    """The proved trade-off on one thread, by a built-in score and by its equal in plain Python."""
    lr.tradeoff(load("iris"), lr.Measure(entropy, NEAR, monotone=False))
    for name, score, over, size, least in CASES:
        table, seconds = load(name), []
        for measure in (lr.Measure(score.__name__, over), lr.Measure(score, over, monotone=False)):
            found, spent = timed(lambda: lr.tradeoff(table, measure, max_size=size, jobs=1), 2)
            require_equal((round(float(found[-1].loss), 4), found.complete), (least, True))
            seconds.append(spent)
        ours, plain = seconds
        work = f"{name}, {score.__name__}, to size {size}"
        report(work, f"{ours:.2f} s, plain Python {plain:.2f} s", plain / ours, most=3)
        if (name, score) == ("wdbc", entropy):
            subsets = sum(math.comb(len(table.attributes), each + 1) for each in range(size))
            with threadpool_limits(1):
                theirs = subsets * min(dense_entropy(table) for _ in range(3))
            report("the same by dense NumPy", f"about {theirs:,.0f} s", theirs / ours, least=2000)


def sweep_threads():
    """Entropy on wdbc to size 9, on two threads beside one, by the clock."""
    table, measure = load("wdbc"), lr.Measure("entropy", NEAR)
    one, two = (
        timed(lambda: lr.tradeoff(table, measure, jobs=jobs), 3, time.perf_counter)[1]
        for jobs in (1, 2)
    )
    report("wdbc", f"two {two:.2f} s, one {one:.2f} s", one / two, least=1.7)


def sweep_memory():
    """Peak memory for few subsets, for millions, and on 5,000 rows."""
    for name, size in (("wdbc", 3), ("wdbc", 9), ("letter", 4)):
        printed, megabytes = in_new_process(MEMORY.format(path=str(path_of(name)), size=size))
        require_equal(printed, ["True"])
        report(f"{name}, to size {size}", "", megabytes, most=1000, unit=" MB")


BENCHMARKS = [least_losses, sweep_threads, sweep_memory]
