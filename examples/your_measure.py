"""Referee a forward greedy search under four measures from papers, and print LaTeX tables.

python examples/your_measure.py [TABLE ...]

The default is wine. Try the UCI tables wdbc and ionosphere beside it, with the class last.
"""

import math
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path

import logicred as lr

NEAR = lr.Neighbourhood(0.15)


def conditional_entropy(counts, own, totals):
    return math.log(sum(counts) / counts[own])


def decision_error(counts, own, totals):
    most = max(counts)
    return 1 - Fraction(1, counts.count(most)) if counts[own] == most else 1


def outside_the_region(counts, own, totals):
    return sum(counts) > counts[own]


def discrimination_index(table, names):
    """The logarithm of a ratio of two sums, and so no sum over objects."""
    granules = lr.class_counts(table, names, kind=NEAR)
    related = sum(sum(counts.values()) for counts in granules)
    alike = sum(counts[own] for counts, own in zip(granules, table.decisions, strict=True))
    return math.log(related / alike)


entropy = lr.Measure(conditional_entropy, over=NEAR, monotone=False)
error = lr.Measure(decision_error, over=NEAR, monotone=False)
nearest = lr.Measure(outside_the_region, over=lr.NearestNeighbours(5), monotone=False)
index = lr.Measure.of_sets(discrimination_index, monotone=False)


def forward(measure, table):
    """Add the attribute that lowers the loss most, until the gain is under 1% of the first loss."""
    chosen, loss = [], lr.loss(table, [], measure)
    least_gain = loss / 100
    while others := [name for name in table.attributes if name not in chosen]:
        after, best = min((lr.loss(table, [*chosen, name], measure), name) for name in others)
        if loss - after < least_gain:
            break
        chosen, loss = [*chosen, best], after
    return chosen


if __name__ == "__main__":
    paths = list(map(Path, sys.argv[1:])) or [Path(__file__).parent / "tables" / "wine.csv"]
    tables = {path.stem: lr.read_table(path) for path in paths}
    for measure in (entropy, error, nearest, index):
        heuristics = {"forward": partial(forward, measure)}
        board = lr.compare(heuristics, tables, lr.Approximate(0, measure), baselines=False)
        print(f"% {measure}\n{board.to_latex()}\n", flush=True)
