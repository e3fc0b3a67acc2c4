"""Every finite float is cut and binned as its decimal text says."""

import math
from fractions import Fraction
from statistics import variance

import pytest

import logicred as lr
from logicred.discretization.recipes import fit_discretization
from tests.samples import EXTREME_POOLS

pytestmark = pytest.mark.filterwarnings("error")


def samples(rng):
    """Tables of one column, each with the exact values of its cells."""
    for pool in [*EXTREME_POOLS, [0.1, 0.2, 0.3], [-1, 1e-160, 1]] * 8:
        cells = rng.sample(pool, 2) + rng.choices(pool, k=rng.choice([1, 1, 4, 30]))
        exact = [Fraction(str(cell)) for cell in cells]
        threshold = rng.choice(sorted(set(exact))[1:])
        classes = [int(each >= threshold) for each in exact]
        yield lr.DecisionTable.from_arrays([[cell] for cell in cells], classes), exact


def same_blocks(one, other):
    return len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True)))


def test_equal_widths_are_exact(rng):
    for table, exact in samples(rng):
        bins, low, high = rng.randint(2, 7), min(exact), max(exact)
        expected = [min(bins - 1, (each - low) * bins // (high - low)) for each in exact]
        assert same_blocks(lr.fit_cuts(table, "width", bins).apply(table).rows, expected)


@pytest.mark.parametrize("recipe", ["frequency:3", "fuzzy:3", "mdl", "auto", "exact"])
def test_cuts_do_not_depend_on_magnitude(rng, recipe):
    for table, exact in samples(rng):
        cut = fit_discretization(table, recipe, None).apply(table).rows
        if recipe == "fuzzy:3":
            assert cut[exact.index(min(exact))] != cut[exact.index(max(exact))]
        elif recipe != "auto":
            ranks = [[sorted(exact).index(each)] for each in exact]
            tame = lr.DecisionTable.from_arrays(ranks, table.decisions)
            assert same_blocks(cut, fit_discretization(tame, recipe, None).apply(tame).rows)
        elif len(exact) > 30:
            assert same_blocks(cut, table.decisions) or not table.columns[0].is_measured


def test_mdl_takes_no_bins():
    with pytest.raises(lr.InputError, match="Leave `bins` out"):
        lr.fit_cuts(lr.DecisionTable.from_arrays([[1], [2]], [0, 1]), "mdl", 4)


def test_a_cell_that_could_be_a_bin_or_a_measurement_is_refused():
    raw = lr.DecisionTable.from_arrays([[10.0], [10.2], [19.0], [19.2]], list("nnyy"))
    scaled = lr.multiscale.MultiScaleTable.from_numeric(raw)
    live = lr.DynamicReducer(scaled.at([2]))
    with pytest.raises(lr.InputError, match="could be a measurement"):
        live.add([1], "n")
    live.add(scaled.apply(lr.DecisionTable.from_arrays([[1]], ["n"])).at([2]))
    assert live.table.rows[-1] == (0,)


def test_bins_of_one_deviation_are_exact(rng):
    for table, exact in samples(rng):
        squares = [(each - min(exact)) ** 2 / variance(exact) for each in exact]
        expected = [math.isqrt(math.floor(each)) for each in squares]
        level = lr.multiscale.MultiScaleTable.from_numeric(table).scales[0][1]
        assert level.cells() == expected
        for (cell,), own in zip(table.rows, expected, strict=True):
            interval = level.bounds[own]
            assert level.discretizer.of(cell) == own
            assert interval.low is None or interval.low <= cell
            assert interval.high is None or cell < interval.high


@pytest.mark.parametrize("cut", [1e18, 2.0**53 + 4, 2**53 + 1, -(10**18) - 1])
def test_large_integers_fall_on_their_side_of_a_cut(cut):
    point = int(Fraction(str(cut)))
    cells = [point - 1, point, point + 1]
    table = lr.Cuts({"a1": (cut,)}).apply(lr.DecisionTable.from_arrays([[each] for each in cells]))
    column = table.columns[0]
    assert [cell[0] for cell in column.cells()] == ["<", "≥", "≥"]
    assert list(map(column.discretizer, cells)) == list(column.cells())


def test_integers_with_no_float_between_them_are_not_cut_wrongly():
    table = lr.DecisionTable.from_arrays([[2**53 + 2], [2**53 + 3]], [0, 1])
    with pytest.raises(lr.InputError, match="common offset"):
        fit_discretization(table, "exact", None)
