"""Minimal sets of any predicate, monotone or not, by trying subsets in order of size."""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb

from logicred.errors import TooMany
from logicred.runtime import deadline
from logicred.sets import bitsets

MAX_SUBSETS = 1 << 20


def minimal_subsets(
    holds: Callable[[int], bool], attributes: int, max_size: int | None
) -> Iterator[int]:
    """The subsets that satisfy the predicate while no proper subset does, in the usual order."""
    singles = [1 << attribute for attribute in bitsets.members(attributes)]
    sizes = range(1 + (len(singles) if max_size is None else min(max_size, len(singles))))
    if sum(comb(len(singles), size) for size in sizes) > MAX_SUBSETS:
        raise TooMany(
            f"A search over subsets is limited to {MAX_SUBSETS:,} of them, which is all subsets of "
            f"20 attributes, and there are {len(singles)}."
        )
    covered: set[int] = set()  # the sets of the previous size that contain an answer
    for size in sizes:
        smaller, covered = covered, set()
        for chosen in combinations(singles, size):
            deadline.check(f"trying sets of {size} attributes")
            subset = sum(chosen)
            if any(subset ^ single in smaller for single in chosen):
                covered.add(subset)
            elif holds(subset):
                covered.add(subset)
                yield subset
        if len(covered) == comb(len(singles), size):
            return
