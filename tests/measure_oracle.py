"""Granules, losses and reducts under a measure, by the definitions. It imports nothing of ours.

Rows are lists of numbers, text and None. `over` is ("blocks",), ("radius", radius, norm, strict) or
("nearest", k, norm). Scales are ranges. Entropy is held as its exponential, which is a fraction.
"""

from collections import Counter
from fractions import Fraction
from math import inf, log, prod

from tests.oracle import minimal, subsets


def gaps_of(cells, wild):
    known = [cell for cell in cells if cell is not None]
    is_numeric = not any(isinstance(cell, str) for cell in known)
    exact = {cell: Fraction(str(cell)) for cell in known if is_numeric}
    scale = max(exact.values(), default=0) - min(exact.values(), default=0)

    def gap(u, v):
        if u == v or (wild and None in (u, v)):
            return 0
        return inf if None in (u, v) or not scale else abs(exact[u] - exact[v]) / scale

    return [[gap(u, v) for v in cells] for u in cells]


def granules(gaps, size, attributes, over):
    name, reach, norm, *strict = ("radius", 0, "maximum") if over == ("blocks",) else over
    power = 2 if norm == "euclidean" else 1
    for x in range(size):
        terms = [[gaps[a][x][y] ** power for a in attributes] for y in range(size)]
        distances = [max(each, default=0) if norm == "maximum" else sum(each) for each in terms]
        if name == "nearest":
            others = sorted(distances[:x] + distances[x + 1 :])
            edge = others[reach - 1] if reach <= len(others) else inf
        else:
            edge = Fraction(reach) ** power
        yield [y for y, d in enumerate(distances) if d < edge or (d == edge and not any(strict))]


def class_counts(rows, decisions, attributes, over, wild=False):
    gaps = {a: gaps_of([row[a] for row in rows], wild) for a in attributes}
    return [
        Counter(decisions[y] for y in granule)
        for granule in granules(gaps, len(rows), attributes, over)
    ]


def loss(counts, decisions, score):
    if callable(score):
        classes = sorted(set(decisions))
        totals = tuple(map(decisions.count, classes))
        return sum(
            score(tuple(each[name] for name in classes), classes.index(own), totals)
            for each, own in zip(counts, decisions, strict=True)
        )
    values = []
    for each, own in zip(counts, decisions, strict=True):
        b, s = each.total(), each[own]
        commonest = [name for name in each if each[name] == max(each.values())]
        by_score = {
            "positive": int(s < b),
            "pairs": Fraction(b - s, 2),
            "majority": 1 - Fraction(own in commonest, len(commonest)),
            "gini": 1 - Fraction(s, b),
            "entropy": Fraction(b, s),
        }
        values.append(by_score[score])
    return prod(values) if score == "entropy" else sum(values)


def losses(rows, decisions, score, over, wild=False):
    """The loss of every set."""
    return {
        chosen: loss(class_counts(rows, decisions, chosen, over, wild), decisions, score)
        for chosen in subsets(range(len(rows[0])))
    }


def number(value, score):
    return log(value) if score == "entropy" else value


def passing(by_set, score, epsilon):
    """The sets within ε or, for None, at the best loss."""
    if epsilon is None:
        return [each for each in by_set if by_set[each] == min(by_set.values())]
    least = by_set[max(by_set, key=len)]
    most, (p, q) = max(least, by_set[()]), Fraction(epsilon).as_integer_ratio()
    if score == "entropy":
        return [each for each in by_set if by_set[each] ** q <= least ** (q - p) * most**p]
    return [each for each in by_set if by_set[each] <= least + Fraction(p, q) * (most - least)]


def reducts(by_set, score, epsilon):
    return minimal(passing(by_set, score, epsilon))
