"""Helpers of kernels that work on sets of any width, block by block.

A set is given as a family and a row in it.
"""

from logicred.runtime.compiling import inline
from logicred.sets.bitvector import BLOCK_WIDTH, Set, Sets, blocks, index, nothing, part, size


@inline
def assign(family: Sets, row: int, source: Sets, at: int) -> None:
    for block in range(blocks(family)):
        part(family, block)[row] = part(source, block)[at]


@inline
def meet(family: Sets, row: int, other: Sets, at: int) -> bool:
    block = 0
    while block < blocks(family) - 1 and not part(family, block)[row] & part(other, block)[at]:
        block += 1
    return bool(part(family, block)[row] & part(other, block)[at])


@inline
def within(family: Sets, row: int, other: Sets, at: int) -> bool:
    block = 0
    while block < blocks(family) - 1 and not part(family, block)[row] & ~part(other, block)[at]:
        block += 1
    return not part(family, block)[row] & ~part(other, block)[at]


@inline
def size_of(family: Sets, row: int) -> int:
    count = 0
    for block in range(blocks(family)):
        count += size(part(family, block)[row])
    return count


@inline
def shared(family: Sets, row: int, other: Sets, at: int) -> int:
    """The number of members that the two sets have in common."""
    count = 0
    for block in range(blocks(family)):
        count += size(part(family, block)[row] & part(other, block)[at])
    return count


@inline
def first_block(family: Sets, row: int) -> int:
    """The first block in which the set has a member, or else the last."""
    block = 0
    while block < blocks(family) - 1 and not part(family, block)[row]:
        block += 1
    return block


@inline
def number(block: int, attribute: Set) -> int:
    """Which attribute this is, given the block that it was taken from."""
    return block * BLOCK_WIDTH + index(attribute)


@inline
def clear(family: Sets, row: int) -> None:
    for block in range(blocks(family)):
        part(family, block)[row] = nothing(family)
