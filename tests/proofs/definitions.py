"""Whether what a certificate says is true of its table, by trying every subset.

It reads the same two files as the checker, but never the pool or the tree.
"""

import csv
import io
import json
from collections import Counter
from fractions import Fraction
from functools import lru_cache

from tests import oracle
from tests.kinds import graded_oracle


def holds(data, certificate):
    setting = json.dumps([certificate["reading"], certificate["kind"]])
    width, passing, reducts = _answers(data, setting)
    return all(_holds(claim, width, passing, reducts) for claim in certificate["claims"])


@lru_cache(maxsize=16)
def _answers(data, setting):
    reading, kind = json.loads(setting)
    header, *rows = csv.reader(io.StringIO(data.decode(), newline=""))
    if reading is None:
        width = len(header)
        passing = [
            one
            for one in oracle.subsets(range(width))
            if all(any(header[at] in row for at in one) for row in rows)
        ]
    else:
        width = len(header) - reading["has_decision"]
        classes = [row[-1] if reading["has_decision"] else tuple(row) for row in rows]
        rows = [[None if cell == "?" else cell for cell in row[:width]] for row in rows]
        passes = _test(rows, classes, reading["missing"] == "any", width, **kind)
        passing = list(filter(passes, oracle.subsets(range(width))))
    return width, passing, oracle.minimal(passing)


def _test(rows, classes, wild, width, /, name, **given):
    if name == "approximate":
        return _within_the_loss(rows, classes, width, **given)
    if name == "neighbourhood":
        quantity = _positive_region(rows, classes, wild, **given)
    elif name == "dominance":
        columns = map(_merits, zip(*rows, strict=True), given["orders"])
        ranked = _merits(classes, given["class_order"])
        rows = list(zip(*columns, strict=True))
        quantity = graded_oracle.dominance(rows, ranked, given["keep"], [], wild)
    else:
        shares = [Fraction(given[key]) for key in ("beta", "theta") if key in given]
        others = [given[key] for key in ("classes", "row") if key in given]
        parameters = [None, given["targets"]] if "targets" in given else shares + others

        def quantity(held):
            kind = name.title().replace("-", "")
            return oracle.quantity(rows, classes, held, kind, *parameters, wild=wild)

    whole = quantity(range(width))
    return lambda held: quantity(held) == whole


def _merits(cells, order):
    if order == "nominal":
        return cells
    if isinstance(order, list):
        return [None if cell is None else order.index(cell) for cell in cells]
    sign = {"increasing": 1, "decreasing": -1}[order]
    return [None if cell is None else sign * Fraction(cell) for cell in cells]


def _positive_region(rows, classes, wild, radius, norm, strict, scales):
    gaps = [
        graded_oracle.gaps_of(
            [[cell if cell is None or how == "nominal" else Fraction(cell)] for cell in column],
            how,
            wild,
        )
        for column, how in zip(zip(*rows, strict=True), scales, strict=True)
    ]
    power = 2 if norm == "euclidean" else 1

    def near(x, y, held):
        terms = [0, *(gaps[at][x][y][0] ** power for at in held)]
        distance, reach = max(terms) if norm == "maximum" else sum(terms), Fraction(radius) ** power
        return distance < reach if strict else distance <= reach

    every = range(len(rows))
    return lambda held: [
        all(classes[x] == classes[y] or not near(x, y, held) for y in every) for x in every
    ]


def _within_the_loss(rows, classes, width, measure, epsilon, max_loss):
    def loss(held):
        total = 0
        for block in {tuple(oracle.block(rows, x, held)) for x in range(len(rows))}:
            counts = Counter(classes[x] for x in block).values()
            discordant = sum(classes[x] != classes[y] for x in block for y in block)
            total += {
                "majority": len(block) - max(counts),
                "positive": len(block) if discordant else 0,
                "pairs": discordant // 2,
                "gini": Fraction(discordant, len(block)),
            }[measure]
        return total

    least = loss(range(width))
    most = Fraction(max_loss) if epsilon is None else least + Fraction(epsilon) * (loss([]) - least)
    return lambda held: loss(held) <= most


def _holds(claim, width, passing, reducts):
    chosen, sort = tuple(sorted(claim.get("attributes", ()))), claim["claim"]
    if not all(type(at) is int and 0 <= at < width for at in chosen):
        return False
    if sort == "verdict":
        verdict = "superreduct" if chosen in passing else "insufficient"
        return claim["verdict"] == ("reduct" if chosen in reducts else verdict)
    if sort == "core":
        return chosen == oracle.core(reducts)
    search = claim["search"]
    costs = list(map(Fraction, search.get("costs", [1] * width)))
    priced = {
        one: sum(costs[at] for at in one)
        for one in reducts
        if set(search["include"]) <= set(one) and not set(search["exclude"]) & set(one)
    }
    listed = sorted(tuple(sorted(one)) for one in claim.get("reducts", ()))
    if sort in ("list", "count"):
        most = width if claim["max_size"] is None else claim["max_size"]
        found = sorted(one for one in priced if len(one) <= most)
        if sort == "list":
            return listed == found
        by_size = [sum(len(one) == size for one in found) for size in range(width + 1)]
        by_attribute = [sum(at in one for one in found) for at in range(width)]
        return (claim["by_size"], claim["by_attribute"]) == (by_size, by_attribute)
    least = Fraction(claim["cost"])
    optima = sorted(one for one in priced if priced[one] == least)
    is_bound = all(cost >= least for cost in priced.values())
    return (
        is_bound
        and {"bound": True, "minimum": chosen in optima, "optima": [] != listed == optima}[sort]
    )
