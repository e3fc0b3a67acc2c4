"""About how long the checker will take.

Its search is sampled level by level: a few branches stand for all of their depth, as in Knuth's
estimate of a backtracking search (Estimating the Efficiency of Backtrack Programs, 1975).
"""

import random
from bisect import bisect_left
from collections.abc import Callable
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
_PER_ROW_TESTED = {"labels": 1.3e-7, "clauses": 5e-8, "loss": 5e-7, "pairs": 1e-6, "sums": 5e-6}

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
    def expand(branch: Any) -> tuple[list[Any], Effort]:
        _, _, _, unmet, _, sample = branch
        if not unmet:
            return [], Effort(1, tests=1 + chosen.bit_count())
        children = list(search.split(*branch))
        tried = min(map(int.bit_count, sample), default=len(search.order))
        sifted = (len(sample) or len(search.pool)) * (2 + len(children))
        seconds = _PER_BRANCH + tried * _PER_ATTRIBUTE_TRIED + sifted * _PER_CLAUSE_SIFTED
        return children, Effort(1, seconds)

    return _of_tree(search.root(chosen, free, left), expand) if left >= 0 else Effort()


def of_trying(
    search: Search, criterion: Criterion, chosen: int, order: list[int], left: int
) -> Effort:
    def expand(branch: Any) -> tuple[list[Any], Effort]:
        chosen, bits, left = branch
        if not bits or criterion.preserves(chosen):
            return [], Effort(1, tests=2 if bits else 1)
        # Where the later attributes stop sufficing is found here by halving.
        end = bisect_left(
            range(len(bits)), True, key=lambda at: not criterion.preserves(chosen | sum(bits[at:]))
        )
        enough = set(bits[:end])
        children = search.extensions(lambda _: True, chosen, bits, left)
        kept = [each for each in children if each[0] ^ chosen in enough or not each[1]]
        return kept, Effort(1, tests=1 + sum(bool(later) for _, later, _ in kept))

    return _of_tree((chosen, [1 << at for at in order], left), expand) if left >= 0 else Effort()


def _of_tree(root: Any, expand: Callable[[Any], tuple[list[Any], Effort]]) -> Effort:
    level, total, weight, rng = [root], Effort(), 1.0, random.Random(0)
    while level and weight < _LARGEST:
        deadline.check()
        below = []
        for children, own in map(expand, level):
            below += children
            total += Effort(weight * own.steps, weight * own.seconds, weight * own.tests)
        # Early branches are far larger than late ones, so the sample is spread evenly.
        stride = max(1, len(below) / _BRANCHES_PER_LEVEL)
        start, count = rng.random() * stride, min(len(below), _BRANCHES_PER_LEVEL)
        level, weight = [below[int(start + at * stride)] for at in range(count)], weight * stride
    return total


def in_words(seconds: float) -> str:
    """Such as "about 40 seconds", to one digit."""
    for unit, length in (("years", 3.15e7), ("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"about {float(f'{seconds / length:.1g}'):,.0f} {unit}"
    return f"about {float(f'{seconds:.1g}'):.0f} seconds" if seconds >= 1.5 else "about a second"
