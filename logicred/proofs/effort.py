"""About how long the checker will take.

Its search is sampled level by level: a few branches stand for all of their depth, as in Knuth's
estimate of a backtracking search (Estimating the Efficiency of Backtrack Programs, 1975).
"""

import random
from dataclasses import dataclass
from typing import Any

from logicred.kinds.criterion import Criterion
from logicred.kinds.pairs import RequiredBlocks
from logicred.proofs.check import Search
from logicred.runtime import deadline
from logicred.solving.subject import Subject

# Seconds of plain Python, measured by the benchmark "certificates".
_PER_BRANCH = 4e-6
_PER_ATTRIBUTE_TRIED = 8e-7
_PER_CLAUSE_SIFTED = 6e-8
_PER_CELL = 3e-7
_PER_ROW_TESTED = {"labels": 1.3e-7, "clauses": 5e-8, "loss": 8e-7, "pairs": 1e-6, "sums": 2e-5}

_BRANCHES_PER_LEVEL = 12
_LARGEST = 1e30


@dataclass(frozen=True)
class Effort:
    """The checker's counted `steps`, its `seconds` of search, and its `tests` on the cells."""

    steps: float = 0
    seconds: float = 0
    tests: float = 0

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(
            self.steps + other.steps, self.seconds + other.seconds, self.tests + other.tests
        )

    def total_seconds(self, subject: Subject, criterion: Criterion) -> float:
        sort = "labels" if isinstance(criterion, RequiredBlocks) else criterion.form
        rows = len(subject)
        per_test = (
            rows * _PER_ROW_TESTED[sort] * (1 + rows / 4000 if sort in ("pairs", "sums") else 1)
        )
        return self.seconds + self.tests * per_test + rows * criterion.width * _PER_CELL


def of_search(search: Search, chosen: int, free: int, left: int) -> Effort:
    level: list[Any] = [branch for _, branch in search.open_leaves(["search"], chosen, free, left)]
    effort, weight, rng = Effort(), 1.0, random.Random(0)
    while level and weight < _LARGEST:
        deadline.check()
        below: list[Any] = []
        tests = seconds = 0.0
        for branch in level:
            _, _, _, unmet, _, sample = branch
            if not unmet:
                tests += 1 + chosen.bit_count()
                continue
            children = list(search.split(*branch))
            tried = min(map(int.bit_count, sample), default=len(search.order))
            sifted = (len(sample) or len(search.pool)) * (2 + len(children))
            seconds += _PER_BRANCH + tried * _PER_ATTRIBUTE_TRIED + sifted * _PER_CLAUSE_SIFTED
            below += children
        effort += Effort(weight * len(level), weight * seconds, weight * tests)
        # Early branches are far larger than late ones, so the sample is spread evenly.
        stride = max(1, len(below) / _BRANCHES_PER_LEVEL)
        start, count = rng.random() * stride, min(len(below), _BRANCHES_PER_LEVEL)
        level, weight = [below[int(start + at * stride)] for at in range(count)], weight * stride
    return effort


def in_words(seconds: float) -> str:
    """Such as "about 40 seconds", to one digit."""
    for unit, length in (("years", 3.15e7), ("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"about {float(f'{seconds / length:.1g}'):,.0f} {unit}"
    return f"about {float(f'{seconds:.1g}'):.0f} seconds" if seconds >= 1.5 else "about a second"
