"""Referee a heuristic of your own over several tables: python examples/referee.py [TABLE ...]"""

import sys
from pathlib import Path

import logicred as lr


def my_heuristic(table):
    """Take attributes from the left until the dependency degree is full. Put yours here."""
    full = lr.dependency_degree(table)
    prefixes = (table.attributes[:size] for size in range(len(table.attributes) + 1))
    return next(names for names in prefixes if lr.dependency_degree(table, names) == full)


HEURISTICS = {
    "mine": my_heuristic,
    "QuickReduct": lambda table: lr.quick_reduct(table).attributes,
    "greedy": lambda table: lr.greedy_reduct(table).attributes,
}

if __name__ == "__main__":
    tables = Path(__file__).parent / "tables"
    print(f"{'table':<16}{'heuristic':<14}{'verdict':<14}{'size':>4}{'gap':>5}")
    for path in sys.argv[1:] or [tables / "iris.csv", tables / "wine.csv"]:
        table = lr.read_table(path)
        report = lr.audit(table, [heuristic(table) for heuristic in HEURISTICS.values()])
        for name, judged in zip(HEURISTICS, report.verifications, strict=True):
            gap = "?" if judged.gap is None else judged.gap
            print(
                f"{Path(path).stem:<16}{name:<14}{judged.verdict:<14}{len(judged.attributes):>4}{gap:>5}"
            )
