from itertools import combinations, pairwise

import numpy as np
import pytest

import logicred as lr
from logicred.discretization.cuts import midpoint
from tests import oracle
from tests.samples import EXAMPLES, table_of


def column(values):
    return table_of([[value] for value in values], [0] * len(values))


def test_cuts_are_fitted_once_and_applied_to_new_rows():
    cuts = lr.fit_cuts(column([0.1, 0.4, None]), "width", 3)
    assert cuts.points == {"0": (0.2, 0.3)}
    assert cuts.apply(column([-5, 0.2, 0.3, None])).rows == [
        ("< 0.2",),
        ("[0.2, 0.3)",),
        ("≥ 0.3",),
        (None,),
    ]


def test_equal_frequency_keeps_equal_values_together():
    assert lr.fit_cuts(column(range(9)), "frequency", 3).points == {"0": (2.5, 5.5)}
    assert lr.fit_cuts(column([0] * 8 + [1]), "frequency", 3).points == {"0": (0.5,)}


def test_ties_cost_no_bin_that_could_be_had(rng):
    assert lr.fit_cuts(column([0] * 8 + [1, 2, 3]), "frequency", 4).points == {"0": (0.5, 1.5, 2.5)}
    for _ in range(200):
        values = [int(rng.expovariate(0.7)) * rng.choice([0, 1, -1]) for _ in range(30)]
        table, bins = column(values), rng.randint(2, 7)
        cut = lr.fit_cuts(table, "frequency", bins).apply(table)
        assert len(set(cut.rows)) == min(bins, len(set(values)))


def test_mdl_gives_the_known_cuts_of_iris():
    points = lr.fit_cuts(lr.read_table(EXAMPLES / "iris.csv"), "mdl").points
    assert list(points.values()) == [(5.55, 6.15), (2.95, 3.35), (2.45, 4.75), (0.8, 1.75)]


def test_mdl_matches_its_definition(rng):
    for _ in range(100):
        values = [rng.randrange(12) for _ in range(rng.randint(1, 80))]
        classes = [value // 3 if rng.random() < 0.8 else rng.randrange(4) for value in values]
        table = table_of([[value] for value in [*values, None]], [*classes, 0])
        expected = oracle.mdl_cuts(sorted(zip(values, classes, strict=True)))
        assert list(lr.fit_cuts(table, "mdl").points["0"]) == expected


def test_fuzzy_cuts_lie_between_the_clusters():
    values = [centre + offset for centre in (0, 10, 30) for offset in (-0.1, 0, 0.1)]
    assert lr.fit_cuts(column(values), "fuzzy", 3).points["0"] == pytest.approx((5, 20), abs=0.01)


def test_rounding_goes_by_the_decimal_text():
    table = column([2.675, -0.005, 1, None, 2.68])
    assert lr.fit_rounding(table, 2).apply(table).rows == [
        (2.68,),
        (-0.01,),
        (1,),
        (None,),
        (2.68,),
    ]


def test_only_numbers_are_cut():
    table = table_of([["a", 1, True], ["b", 1, False]], [0, 1])
    assert lr.fit_cuts(table).points == {"1": ()}
    with pytest.raises(lr.InputError, match="must hold numbers"):
        lr.fit_cuts(table, attributes=["0"])


def test_minimum_cuts_match_brute_force(rng):
    for _ in range(50):
        rows = [
            [rng.randrange(4), rng.choice([0, 0.5, 2, 7, None]), rng.choice("xxy")]
            for _ in range(8)
        ]
        decisions = [rng.randrange(3) for _ in rows]
        table = table_of(rows, decisions)
        wanted = oracle.quantity(rows, decisions, range(3), "DiscerniblePairs")
        candidates = [
            (a, high)
            for a in (0, 1)
            for _, high in pairwise(sorted({row[a] for row in rows} - {None}))
        ]

        def keeps(cuts, rows=rows, decisions=decisions, wanted=wanted):
            coarse = [
                [row[1] is None, row[2], *(row[a] is not None and row[a] >= at for a, at in cuts)]
                for row in rows
            ]
            return (
                oracle.quantity(coarse, decisions, range(2 + len(cuts)), "DiscerniblePairs")
                == wanted
            )

        fewest = next(size for size in range(7) if any(map(keeps, combinations(candidates, size))))
        found = lr.minimum_cuts(table)
        assert (found.count, found.lower_bound, found.optimal) == (fewest, fewest, True)
        assert (
            oracle.quantity(found.apply(table).rows, decisions, range(3), "DiscerniblePairs")
            == wanted
        )


def test_too_many_candidate_cuts_are_refused():
    with pytest.raises(lr.LimitError, match="candidate cuts"):
        lr.minimum_cuts(
            lr.DecisionTable.from_arrays(np.arange(30_000).reshape(-1, 2), [0, 1] * 7500)
        )


@pytest.mark.parametrize("cells", [[*map(str, range(20)), "about 7"], ['"2,500"', "10"]])
def test_numbers_that_cannot_all_be_read_are_not_passed_over(tmp_path, cells):
    (tmp_path / "t.csv").write_text("a,d\n" + "".join(f"{cell},x\n" for cell in cells))
    with pytest.raises(lr.InputError, match="must hold numbers"):
        lr.fit_cuts(lr.read_table(tmp_path / "t.csv"))


def test_integers_that_floats_cannot_tell_apart_are_not_cut():
    with pytest.raises(lr.InputError, match="offset"):
        lr.minimum_cuts(table_of([[2**60], [2**60 + 1]], [0, 1]))
    table = column([2**60, 2**60 + 1])
    assert lr.fit_rounding(table).apply(table).rows == table.rows


def test_cuts_and_roundings_take_every_magnitude(rng):
    sizes = [0, 5e-324, 1e-323, 1e-160, 0.5, 1e23, 1.7e308, 1.7976931348623157e308]
    numbers = sorted({sign * size for size in sizes for sign in (1, -1)})
    table = lr.DecisionTable.from_arrays([[each] for each in numbers])
    for _ in range(40):
        low, high = sorted(rng.sample(numbers, 2))
        cut = midpoint(low, high)
        assert low < cut <= high
        binned = lr.Cuts({"a1": [cut]}).apply(table).rows
        assert [name.startswith("≥") for (name,) in binned] == [each >= cut for each in numbers]
    assert midpoint(1.6e308, 1.7e308) == 1.65e308
    rounded = [float(cell) for (cell,) in lr.fit_rounding(table, 2).apply(table).rows]
    assert rounded == [each if abs(each) > 0.1 else 0 for each in numbers]


@pytest.mark.parametrize("method", ["width", "frequency", "fuzzy", "mdl"])
def test_integers_that_coincide_as_floats_are_not_merged(method):
    with pytest.raises(lr.InputError, match="Subtract a common offset"):
        lr.fit_cuts(column([2**53, 2**53 + 1, 2**53 + 2, 2**53 + 4]), method)


def test_rounding_checks_the_deadline_within_a_column(monkeypatch):
    table, checks = column([at / 8 for at in range(5000)]), []
    rounding = lr.fit_rounding(table, 1)
    monkeypatch.setattr("logicred.runtime.deadline.check", lambda: checks.append(1))
    assert rounding.apply(table).rows[2] == (0.3,)
    assert len(checks) >= 5
