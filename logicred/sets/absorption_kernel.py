"""Subset queries on a tree of intersections.

The sets lie in buckets, sorted by a one-word signature. A query skips each node of the tree whose
shared bits its own signature lacks, and compares whole sets only where the signatures allow it.
"""

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Flags
from logicred.sets.bitvector import Sets
from logicred.sets.wide_kernel import within

__all__ = ["Sets", "mark_absorbed"]


@kernel
def mark_absorbed(
    sets: Sets, signatures: Sets, tree: Sets, bucket: int, start: int, absorbed: Flags
) -> None:
    """From `start` on, mark each set that contains another or repeats an earlier one."""
    leaves = len(tree) // 2
    for query in range(start, start + len(absorbed)):
        node = 1
        while True:
            if not tree[node] & ~signatures[query]:
                if node < leaves:
                    node *= 2
                    continue
                first = (node - leaves) * bucket
                if _holds_absorber(sets, signatures, first, min(first + bucket, len(sets)), query):
                    absorbed[query - start] = True
                    break
            # Node n has the children 2n and 2n + 1. Climb past right children, then step right.
            while node & 1:
                node >>= 1
            if node == 0:
                break
            node += 1


@inline
def _holds_absorber(sets: Sets, signatures: Sets, first: int, end: int, query: int) -> bool:
    lacking = ~signatures[query]
    possible = 0
    for other in range(first, end):
        possible += not signatures[other] & lacking
    if possible:
        for other in range(first, end):
            inside = not signatures[other] & lacking and within(sets, other, sets, query)
            if inside and (other < query or not within(sets, query, sets, other)):
                return True
    return False
