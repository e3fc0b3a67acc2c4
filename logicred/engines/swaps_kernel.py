"""Local search for a light hitting set, with penalties on the clauses that stay open.

While the set is too heavy, it drops the attribute whose loss is least. Otherwise it draws an open
clause and adds its attribute with the greatest gain. Both are measured in penalties per weight, and
a tie goes to the attribute that has rested longest. A clause that is still open after a step gains
penalty, which drives the search out of local optima.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Integers
from logicred.sets.bitvector import Sets, index, nothing, pick

__all__ = ["ADDED", "DROPPED", "SIZE", "STEP", "Incidence", "Sets", "swap"]

SIZE, STEP, ADDED, DROPPED = range(4)


Position: TypeAlias = tuple[Integers, Integers, Integers, Integers]
"""The clauses' `penalties`, the `current` set, when each attribute `moved`, and the `state`."""


class Incidence(NamedTuple):
    """`rows` has `words` items for each of `length` clauses. All sets here are single words.

    `columns` has `stride` words for each attribute, with a bit for each clause. In the same way,
    `twice` marks the clauses that the current set meets more than once.
    """

    rows: Sets
    words: int
    length: int
    columns: Sets
    stride: int
    twice: Sets


@kernel
def swap(clauses: Incidence, position: Position, weights: Integers, budget: int, work: int) -> int:
    """Swap until the `current` set is within budget and meets all clauses. Returns the work left.

    That is negative unless the search succeeded.
    """
    (penalties, current, moved, state), words, count = position, clauses.words, clauses.length
    np.random.seed(state[STEP] % (1 << 31))
    opened, gains = np.empty(count + 64, np.intp), np.zeros(64 * words, np.int64)
    weight = weights[current[: state[SIZE]]].sum()
    # `weight` is always that of current[:state[SIZE]], and moved[a] is the step when a last moved.
    while work >= 0:
        state[STEP] += 1
        size = state[SIZE]
        still_open = _cover(clauses, current[:size], opened)
        work -= 64 + size * (count // 32)
        if weight > budget:
            at = _least_loss(clauses, position, weights)
            state[DROPPED], current[at] = current[at], current[size - 1]
            state[SIZE] -= 1
            moved[state[DROPPED]] = state[STEP]
            weight -= weights[state[DROPPED]]
            work -= count // 2
            continue
        if still_open == 0:
            return max(work, 0)
        drawn = opened[np.random.randint(still_open)]
        work -= _gains(clauses, opened[:still_open], drawn, penalties, gains) + 16 * words
        added = _greatest_gain(clauses, position, drawn, gains, weights)
        current[size], moved[added], state[ADDED] = added, state[STEP], added
        state[SIZE] += 1
        weight += weights[added]
        for clause in opened[:still_open]:
            penalties[clause] += 1
    return work


@inline
def _cover(clauses: Incidence, current: Integers, opened: Integers) -> int:
    """Mark the clauses that are met twice, list the open ones, and count those."""
    _, _, count, columns, stride, twice = clauses
    still_open = 0
    for word in range((count + 63) // 64):
        once = again = nothing(columns)
        for attribute in current:
            again |= once & columns[attribute * stride + word]
            once |= columns[attribute * stride + word]
        twice[word], twice[stride] = again, ~once
        left = twice[stride]
        while left:
            opened[still_open] = 64 * word + index(left)
            still_open += opened[still_open] < count
            left ^= pick(left)
    return still_open


@inline
def _least_loss(clauses: Incidence, position: Position, weights: Integers) -> int:
    """The place in `current` of the attribute that alone meets the least penalty per weight."""
    (_, _, count, columns, stride, twice), (penalties, current, moved, state) = clauses, position
    best, least, spared = 0, np.inf, state[ADDED]
    for at, attribute in enumerate(current[: state[SIZE]]):
        loss = 0
        for word in range((count + 63) // 64):
            alone = columns[attribute * stride + word] & ~twice[word]
            while alone:
                loss += penalties[uintp(64 * word + index(alone))]
                alone ^= pick(alone)
        price = (loss + 0.01) / (weights[attribute] + 1e-9)
        older = moved[attribute] < moved[current[best]]
        if attribute != spared and (price < least or (price == least and older)):
            best, least = at, price
    return best


@inline
def _gains(
    clauses: Incidence, opened: Integers, drawn: int, penalties: Integers, gains: Integers
) -> int:
    """For each attribute of the drawn clause, the penalties of the open clauses that hold it."""
    rows, words = clauses.rows, clauses.words
    gains[:], work = 0, 0
    for clause in opened:
        for word in range(words):
            both = rows[clause * words + word] & rows[drawn * words + word]
            while both:
                gains[uintp(64 * word + index(both))] += penalties[clause]
                both ^= pick(both)
                work += 1
    return work


@inline
def _greatest_gain(
    clauses: Incidence, position: Position, drawn: int, gains: Integers, weights: Integers
) -> int:
    """The drawn clause's attribute of most gain per weight. The one just dropped comes last."""
    _, _, moved, state = position
    best, most, barred = state[DROPPED], -1.0, state[DROPPED]
    for word in range(clauses.words):
        left = clauses.rows[drawn * clauses.words + word]
        while left:
            attribute = 64 * word + index(left)
            left ^= pick(left)
            worth = gains[attribute] / (weights[attribute] + 1e-9)
            if attribute != barred and (
                worth > most or (worth == most and moved[attribute] < moved[best])
            ):
                best, most = attribute, worth
    return best
