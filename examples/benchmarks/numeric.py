"""Neighbourhoods and dominance on raw numbers."""

import time

import numpy as np
from harness import fresh, in_new_process, load, path_of, report, require_equal, timed
from sklearn.neighbors import NearestNeighbors

import logicred as lr

CLAUSES = """
import logicred as lr
table = lr.read_table({path!r})
table = lr.read_table({path!r}, orders={{table.decision: sorted(table.classes)}})
lr.discernibility_function(table, lr.{kind})
"""


def in_blocks(cells, classes, apart, required):
    """The number of absorbed clauses, by dense NumPy on up to 16 attributes.

    `required` takes each object's least and greatest class among those that it is not told from.
    """
    size, width = cells.shape
    columns, bits = cells.T.copy(), 1 << np.arange(width, dtype=np.uint16)

    def entries():
        for first in range(0, size, 50):
            rows, sets = slice(first, first + 50), 0
            for column, bit in zip(columns, bits, strict=True):
                sets = sets | apart(column[rows, None], column) * bit
            yield rows, sets

    least, greatest, seen = classes.copy(), classes.copy(), np.zeros(1 << width, bool)
    for rows, sets in entries():
        x, y = np.nonzero(sets == 0)
        np.minimum.at(least, x + rows.start, classes[y])
        np.maximum.at(greatest, y, classes[x + rows.start])
    for rows, sets in entries():
        seen[sets[required(rows, least == greatest)]] = True
    left, count = np.flatnonzero(seen), 0
    while len(left):
        left, count = left[left & left[0] != left[0]], count + 1
    return count


def relations():
    """The clauses of letter on one thread, beside NumPy in blocks of rows."""
    table = load("letter")
    table = load("letter", orders={table.decision: sorted(table.classes)})
    cells, classes = (
        np.array(table.rows, np.float32),
        np.unique(table.decisions, return_inverse=True)[1],
    )
    cells /= np.ptp(cells, axis=0)
    for kind, apart, required in (
        (
            "Neighbourhood(0.15, 'maximum')",
            lambda x, y: abs(x - y) > 0.15,
            lambda x, sure: sure[x, None] & (classes[x, None] != classes),
        ),
        (
            "Dominance()",
            np.greater,
            lambda x, sure: (classes[x, None] > classes) & (sure[x, None] | sure),
        ),
    ):
        chosen = lr.Dominance() if kind == "Dominance()" else lr.Neighbourhood(0.15, "maximum")
        function, ours = timed(lambda: lr.discernibility_function(fresh(table), chosen, jobs=1), 2)
        count, theirs = timed(lambda: in_blocks(cells, classes, apart, required), 1)
        require_equal(len(function), count)
        report(chosen.name, f"{ours:.2f} s, NumPy {theirs:.1f} s", theirs / ours, least=10)
        _, peak = in_new_process(CLAUSES.format(path=str(path_of("letter")), kind=kind))
        report("its memory", "", peak, most=500, unit=" MB")


def radius():
    """Euclidean neighbourhoods at 0.15: a verdict beside scikit-learn, minima, and a count."""
    table, kind = load("letter"), lr.Neighbourhood(0.15)
    cells, classes = np.array(table.rows, float), np.array(table.decisions)
    cells /= np.ptp(cells, axis=0)

    def region(width):
        near = (
            NearestNeighbors(radius=0.15)
            .fit(cells[:, :width])
            .radius_neighbors(return_distance=False)
        )
        return sum(
            (classes[others] == own).all() for own, others in zip(classes, near, strict=True)
        )

    judged, ours = timed(lambda: lr.verify(fresh(table), range(12), kind, minimum=False, jobs=1), 2)
    sizes, theirs = timed(lambda: [region(16), region(12)], 1)
    require_equal([len(table) * each for each in judged.degrees.values()], sizes)
    report(
        f"12 attributes of letter: {judged.verdict}",
        f"{ours:.2f} s, scikit-learn {theirs:.2f} s",
        theirs / ours,
        least=1,
    )
    for name, size in (("wdbc", 9), ("ionosphere", 6)):
        table = load(name)
        best, spent = timed(lambda: lr.minimum_reduct(fresh(table), kind), 2, time.perf_counter)
        require_equal((best.cost, best.optimal), (size, True))
        report(f"minimum of {name}, by the clock", str(size), spent, most=2, unit=" s")
    count, spent = timed(lambda: lr.count_reducts(load("wdbc"), kind), 1, time.perf_counter)
    require_equal(count.total, 1_825_733)
    report("reducts of wdbc, by the clock", f"{count.total:,}", spent, most=60, unit=" s")


def ties():
    """Counts on coarse, fine and one-hot columns, where many distances tie with the radius."""
    for groups, total in ((1, 54), (4, 42_597)):
        rng, categories = np.random.default_rng(0), 24 // groups
        coarse = rng.integers(0, 11, (60, 2))
        coarse[0], coarse[1] = 0, 10
        fine = rng.random((60, 1)).round(7)
        hot = [np.eye(categories)[rng.integers(0, categories, 60)] for _ in range(groups)]
        table = lr.DecisionTable.from_arrays(
            np.hstack([coarse, fine, *hot]), rng.integers(0, 2, 60)
        )
        count, spent = timed(lambda: lr.count_reducts(fresh(table), lr.Neighbourhood(0.1), jobs=1))
        require_equal(count.total, total)
        report(
            f"24 one-hot columns in groups of {categories}", f"{total:,}", spent, most=1, unit=" s"
        )


BENCHMARKS = [relations, radius, ties]
