"""Neighbourhoods, dominance and fuzzy-rough sets, straight from their definitions, in fractions."""

import math
from fractions import Fraction

from tests.oracle import minimal, subsets

INFINITE = 10**1000
"""Beyond every radius. A float would overflow in a sum with the largest gaps."""


def exact(cell):
    return Fraction(str(cell))


def scale_of(cells, how):
    """None for a column that is not numeric."""
    known = [cell for cell in cells if cell is not None]
    if not known or any(isinstance(cell, str) for cell in known):
        return None
    numbers = list(map(exact, known))
    spread = max(numbers) - min(numbers)
    if how != "deviation" or not spread:
        return spread if how in ("range", "deviation") else exact(how)
    mean = sum(numbers) / len(numbers)
    variance = sum((each - mean) ** 2 for each in numbers) / (len(numbers) - 1)
    return spread * Fraction(math.isqrt(int(variance / spread**2 * 10**24)), 10**12)


def gaps_of(rows, how, wild):
    scales = [scale_of(cells, how) for cells in zip(*rows, strict=True)]

    def gap(one, other, scale):
        if one == other or (wild and None in (one, other)):
            return 0
        if None in (one, other) or not scale:
            return INFINITE
        return abs(exact(one) - exact(other)) / scale

    return [[list(map(gap, x, y, scales)) for y in rows] for x in rows]


def neighbourhood(rows, classes, radius, norm, how, wild):
    gaps, radius = gaps_of(rows, how, wild), exact(radius)

    def near(own):
        if norm == "euclidean":
            return sum(gap**2 for gap in own) <= radius**2
        return (sum(own) if norm == "manhattan" else max(own, default=0)) <= radius

    return lambda held: [
        all(
            mine == theirs or not near([own[at] for at in held])
            for theirs, own in zip(classes, row, strict=True)
        )
        for mine, row in zip(classes, gaps, strict=True)
    ]


def fuzzy(rows, classes, t_norm, how, wild):
    gaps = gaps_of(rows, how, wild)
    both = {
        "minimum": min,
        "lukasiewicz": lambda p, q: max(0, p + q - 1),
        "product": lambda p, q: p * q,
    }[t_norm]

    def similarity(own):
        degree = 1
        for gap in own:
            degree = both(degree, max(0, 1 - gap))
        return degree

    return lambda held: [
        min(
            (
                1 - similarity(own[at] for at in held)
                for theirs, own in zip(classes, row, strict=True)
                if theirs != mine
            ),
            default=1,
        )
        for mine, row in zip(classes, gaps, strict=True)
    ]


def dominance(rows, classes, keep, decreasing, wild):
    def as_good(theirs, mine, at):
        if theirs == mine or (wild and None in (theirs, mine)):
            return True
        if None in (theirs, mine) or isinstance(mine, str):
            return False
        return theirs < mine if at in decreasing else theirs > mine

    def quantity(held):
        every = range(len(rows))
        above = [
            {y for y in every if all(as_good(rows[y][at], rows[x][at], at) for at in held)}
            for x in every
        ]
        below = [{y for y in every if x in above[y]} for x in every]
        upward = [[all(classes[y] >= t for y in above[x]) for x in every] for t in set(classes)]
        downward = [[all(classes[y] <= t for y in below[x]) for x in every] for t in set(classes)]
        consistent = [
            all(classes[y] >= classes[x] for y in above[x])
            and all(classes[y] <= classes[x] for y in below[x])
            for x in every
        ]
        return {
            "quality": consistent,
            "upward": upward,
            "downward": downward,
            "both": (upward, downward),
        }[keep]

    return quantity


def reducts(quantity, width):
    whole = quantity(range(width))
    return minimal([held for held in subsets(range(width)) if quantity(held) == whole])
