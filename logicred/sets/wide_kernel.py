"""Helpers of kernels that work on sets of any width, segment by segment.

A set is given as a family and a row in it.
"""

from logicred.runtime.compiling import inline
from logicred.sets.bitvector import SEGMENT_WIDTH, Set, Sets, index, nothing, part, segments, size


@inline
def assign(family: Sets, row: int, source: Sets, at: int) -> None:
    for segment in range(segments(family)):
        part(family, segment)[row] = part(source, segment)[at]


@inline
def meet(family: Sets, row: int, other: Sets, at: int) -> bool:
    segment = 0
    while (
        segment < segments(family) - 1 and not part(family, segment)[row] & part(other, segment)[at]
    ):
        segment += 1
    return bool(part(family, segment)[row] & part(other, segment)[at])


@inline
def within(family: Sets, row: int, other: Sets, at: int) -> bool:
    segment = 0
    while (
        segment < segments(family) - 1
        and not part(family, segment)[row] & ~part(other, segment)[at]
    ):
        segment += 1
    return not part(family, segment)[row] & ~part(other, segment)[at]


@inline
def size_of(family: Sets, row: int) -> int:
    count = 0
    for segment in range(segments(family)):
        count += size(part(family, segment)[row])
    return count


@inline
def shared(family: Sets, row: int, other: Sets, at: int) -> int:
    """The number of members that the two sets have in common."""
    count = 0
    for segment in range(segments(family)):
        count += size(part(family, segment)[row] & part(other, segment)[at])
    return count


@inline
def first_segment(family: Sets, row: int) -> int:
    """The first segment in which the set has a member, or else the last."""
    segment = 0
    while segment < segments(family) - 1 and not part(family, segment)[row]:
        segment += 1
    return segment


@inline
def number(segment: int, attribute: Set) -> int:
    """Which attribute this is, given the segment that it was taken from."""
    return segment * SEGMENT_WIDTH + index(attribute)


@inline
def clear(family: Sets, row: int) -> None:
    for segment in range(segments(family)):
        part(family, segment)[row] = nothing(family)
