"""Referee a heuristic of your own over several tables: python examples/referee.py [TABLE ...]"""

import sys
from pathlib import Path

import logicred as lr


def my_heuristic(table):
    """Take attributes from the left until the dependency degree is full. Put yours here."""
    full = lr.dependency_degree(table)
    prefixes = (table.attributes[:size] for size in range(len(table.attributes) + 1))
    return next(names for names in prefixes if lr.dependency_degree(table, names) == full)


paths = sys.argv[1:] or [
    Path(__file__).parent / "tables" / name for name in ("iris.csv", "wine.csv")
]
print(lr.compare({"mine": my_heuristic}, {Path(path).stem: lr.read_table(path) for path in paths}))
