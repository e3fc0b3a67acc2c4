"""Local search for a light hitting set, with penalties on the clauses that stay open.

While the set is too heavy, it drops the attribute whose loss is least. Otherwise it draws an open
clause and adds its attribute with the greatest gain. Both are measured in penalties per weight, and
a tie goes to the attribute that has rested longest. A clause that is still open after a step gains
penalty, which drives the search out of local optima.
"""

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import inline, kernel
from logicred.sets.bitsets import Integers
from logicred.sets.bitvector import Sets, index, nothing, pick

__all__ = ["ADDED", "DROPPED", "SIZE", "STEP", "Sets", "swap"]

SIZE, STEP, ADDED, DROPPED = range(4)


@kernel
def swap(
    rows: Sets,
    words: int,
    columns: Sets,
    stride: int,
    count: int,
    penalties: Integers,
    weights: Integers,
    budget: int,
    current: Integers,
    moved: Integers,
    state: Integers,
    work: int,
    twice: Sets,
) -> int:
    """Swap until the `current` set is within budget and meets all clauses. Returns the work left.

    All sets here are single words: `rows` has so many `words` for each of `count` clauses, and
    `columns` has `stride` words for each attribute, with a bit for each clause. The work left is
    negative unless the search succeeded.
    """
    np.random.seed(state[STEP] % (1 << 31))
    opened, gains = np.empty(count + 64, np.intp), np.zeros(64 * words, np.int64)
    weight = weights[current[: state[SIZE]]].sum()
    # `weight` is always that of current[:state[SIZE]], and moved[a] is the step when a last moved.
    while work >= 0:
        state[STEP] += 1
        size = state[SIZE]
        still_open = _cover(columns, stride, count, current[:size], twice, opened)
        work -= 64 + size * (count // 32)
        if weight > budget:
            at = _least_loss(
                columns,
                stride,
                count,
                penalties,
                weights,
                current[:size],
                twice,
                moved,
                state[ADDED],
            )
            state[DROPPED], current[at] = current[at], current[size - 1]
            state[SIZE] -= 1
            moved[state[DROPPED]] = state[STEP]
            weight -= weights[state[DROPPED]]
            work -= count // 2
            continue
        if still_open == 0:
            return max(work, 0)
        drawn = opened[np.random.randint(still_open)]
        work -= _gains(rows, words, opened[:still_open], drawn, penalties, gains) + 16 * words
        added = _greatest_gain(rows, words, drawn, gains, weights, moved, state[DROPPED])
        current[size], moved[added], state[ADDED] = added, state[STEP], added
        state[SIZE] += 1
        weight += weights[added]
        for clause in opened[:still_open]:
            penalties[clause] += 1
    return work


@inline
def _cover(
    columns: Sets, stride: int, count: int, current: Integers, twice: Sets, opened: Integers
) -> int:
    """Mark the clauses that are met twice, list the open ones, and count those."""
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
def _least_loss(
    columns: Sets,
    stride: int,
    count: int,
    penalties: Integers,
    weights: Integers,
    current: Integers,
    twice: Sets,
    moved: Integers,
    spared: int,
) -> int:
    """The place in `current` of the attribute that alone meets the least penalty per weight."""
    best, least = 0, np.inf
    for at, attribute in enumerate(current):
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
    rows: Sets, words: int, opened: Integers, drawn: int, penalties: Integers, gains: Integers
) -> int:
    """For each attribute of the drawn clause, the penalties of the open clauses that hold it."""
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
    rows: Sets,
    words: int,
    drawn: int,
    gains: Integers,
    weights: Integers,
    moved: Integers,
    barred: int,
) -> int:
    """The drawn clause's attribute of most gain per weight. It is `barred` only if it is alone."""
    best, most = barred, -1.0
    for word in range(words):
        left = rows[drawn * words + word]
        while left:
            attribute = 64 * word + index(left)
            left ^= pick(left)
            worth = gains[attribute] / (weights[attribute] + 1e-9)
            if attribute != barred and (
                worth > most or (worth == most and moved[attribute] < moved[best])
            ):
                best, most = attribute, worth
    return best
