"""Where to cut one attribute: by width, by frequency, by fuzzy clusters, or by the decision."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

import numpy as np

from logicred.discretization.cuts import Cuts, cuttable_numbers, marks_of, midpoint, numeric_columns
from logicred.errors import InputError, require_count, unknown
from logicred.runtime import deadline
from logicred.runtime.docstrings import with_shared_parameters
from logicred.sets.bitsets import Floats, Integers
from logicred.tables.column import Column
from logicred.tables.gaps import Axis, chunks
from logicred.tables.intervals import float_at_least
from logicred.tables.names import Names
from logicred.tables.table import DecisionTable

MAX_BINS = 1000

_CELLS_PER_STEP = 1 << 18


@with_shared_parameters
def fit_cuts(
    table: DecisionTable,
    method: str = "width",
    bins: int | None = None,
    attributes: Names | None = None,
) -> Cuts:
    """Find cuts for each numeric attribute. Their `apply` discretizes these rows or new ones.

    Parameters
    ----------
    method : str, default 'width'
        "width" makes intervals of equal width, and "frequency" of equally many objects. "fuzzy"
        cuts between the centres of fuzzy c-means. "mdl" is Fayyad and Irani's method, which cuts
        where the classes change, and so needs a decision.
    bins : int, optional
        How many intervals to make of each attribute, from 2 to 1,000, and by default 3. An
        attribute with few distinct values may get fewer. Not for "mdl", which finds its own number.
    attributes : str, int or iterable of them, optional
        The attributes to cut. By default all that hold numbers.

    Examples
    --------
    >>> fit_cuts(DecisionTable.from_arrays([[0], [1], [9]]), "width", 3).points
    {'a1': (3.0, 6.0)}
    """
    if method not in CUT_METHODS:
        raise unknown("discretization", method, CUT_METHODS)
    if method == "mdl" and bins is not None:
        raise InputError('"mdl" finds its own number of intervals. Leave `bins` out.')
    bins = 3 if bins is None else bins
    require_count("bins", bins, least=2)
    if bins > MAX_BINS:
        raise InputError(f"`bins` is limited to {MAX_BINS:,}. Round the values instead.")
    points = {}
    for column in numeric_columns(table, attributes):
        deadline.check()
        numbers = cuttable_numbers(column, least_share=0.5)
        objects = np.flatnonzero(np.isfinite(numbers))
        objects = objects[np.argsort(numbers[objects])]
        values = numbers[objects]
        if method == "mdl":
            cuts = _minimum_description(values, table.require_decision().codes[objects])
        else:
            cuts = _UNSUPERVISED[method](values, bins) if len(_changes(values)) else []
        points[column.name] = tuple(sorted(set(cuts)))
    return Cuts(points, marks_of(table))


def _changes(values: Floats) -> Integers:
    """The places in sorted values at which a new one begins."""
    return np.flatnonzero(values[1:] != values[:-1]) + 1


def _equal_width(values: Floats, bins: int) -> list[float]:
    low, high = Fraction(str(values[0])), Fraction(str(values[-1]))
    return [_as_float(low + (high - low) * step / bins, values) for step in range(1, bins)]


def _as_float(cut: Fraction, values: Floats) -> float:
    """The nearest float that leaves each value on its side of the cut."""
    return float_at_least(cut) if float(cut) in values else float(cut)


def _equal_frequency(values: Floats, bins: int) -> list[float]:
    """Equal values stay together, so each cut goes to the nearest place where the value changes.

    If cuts coincide, each spare one halves the fullest interval that holds two distinct values.
    """
    changes = _changes(values)

    def nearest(place: float, among: Integers) -> int:
        deadline.check()
        return int(among[abs(among - place).argmin()])

    places = {nearest(len(values) * step / bins, changes) for step in range(1, bins)}
    while len(places) < min(bins - 1, len(changes)):
        intervals = pairwise(sorted({0, *places, len(values)}))
        _, start, end = min((a - b, a, b) for a, b in intervals if values[a] < values[b - 1])
        places.add(nearest((start + end) / 2, changes[(start < changes) & (changes < end)]))
    return [midpoint(values[place - 1], values[place]) for place in places]


def _fuzzy_c_means(values: Floats, bins: int) -> list[float]:
    """Bezdek's iteration with exponent 2, from evenly spread centres, so that it is repeatable."""
    distinct, weights = np.unique(values, return_counts=True)
    if len(distinct) <= bins:
        return [midpoint(low, high) for low, high in pairwise(distinct)]
    least = Fraction(str(distinct[0]))
    width = Fraction(str(distinct[-1])) - least
    places = Axis(Column.of("", distinct), width, missing_matches=False).places
    scaled = places - places[0]
    centres = np.quantile(scaled, (np.arange(bins) + 0.5) / bins)
    for _ in range(500):
        moments, masses = np.zeros(bins), np.zeros(bins)
        for some in chunks(len(scaled), _CELLS_PER_STEP // bins):
            closeness = 1 / np.maximum((scaled[some, None] - centres) ** 2, 1e-30)
            pull = weights[some, None] * (closeness / closeness.sum(axis=1, keepdims=True)) ** 2
            moments += scaled[some] @ pull
            masses += pull.sum(axis=0)
        previous, centres = centres, np.sort(moments / masses)
        if abs(centres - previous).max() < 1e-10:
            break
    digits = 6 - (Decimal(width.numerator) / width.denominator).adjusted()
    shares = map(Fraction, (centres[1:] + centres[:-1]) / 2)
    return [_as_float(round(least + width * share, digits), distinct) for share in shares]


def _minimum_description(values: Floats, classes: Integers) -> list[float]:
    """Fayyad and Irani (1993): split where the classes' entropy falls most, while that pays.

    A split of n objects must save more bits than it takes to describe: log(n − 1) for its place,
    and Δ for the classes on either side.
    """
    cuts, parts = [], [(0, len(values))]
    while parts:
        deadline.check()
        start, end = parts.pop()
        if not len(places := _changes(values[start:end])):
            continue
        own, size = classes[start:end], end - start
        below, above = _bits_of_prefixes(own), _bits_of_prefixes(own[::-1])[::-1]
        place = int(places[(below + above)[places].round(9).argmin()])
        in_all, low, high = (len(np.unique(part)) for part in (own, own[:place], own[place:]))
        delta = math.log2(3**in_all - 2) - in_all * below[size] / size
        delta += low * below[place] / place + high * above[place] / (size - place)
        if below[size] - below[place] - above[place] > math.log2(size - 1) + delta + 1e-9:
            cuts.append(midpoint(values[start + place - 1], values[start + place]))
            parts += [(start, start + place), (start + place, end)]
    return cuts


def _bits_of_prefixes(classes: Integers) -> Floats:
    """For each k from 0, k times the entropy of the first k classes: k log k − Σ c log c."""
    order = np.argsort(classes, kind="stable")
    earlier = np.empty_like(order)  # how often each object's class has occurred before it
    earlier[order] = np.arange(len(order)) - np.searchsorted(classes[order], classes[order])
    sizes = np.arange(len(classes) + 1)
    bits = sizes * np.log2(np.maximum(sizes, 1))
    return bits - np.concatenate([[0], np.cumsum(np.diff(bits)[earlier])])


_UNSUPERVISED: dict[str, Callable[[Floats, int], list[float]]] = {
    "width": _equal_width,
    "frequency": _equal_frequency,
    "fuzzy": _fuzzy_c_means,
}
CUT_METHODS = (*_UNSUPERVISED, "mdl")
