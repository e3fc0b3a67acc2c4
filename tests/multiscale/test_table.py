import pytest

import logicred as lr
from logicred import multiscale as ms
from tests import oracle
from tests.multiscale.tables import case_scaled, scaled_of
from tests.samples import EXAMPLES, random_rows, table_of

SCORES = table_of([[95], [85], [40], [None]], [1, 1, 0, 0])


def test_hierarchies_and_cuts_build_levels():
    by_name = ms.MultiScaleTable.from_hierarchies(
        SCORES, {"0": [{95: "A", 85: "B", 40: "F"}, {"A": 1, "B": 1, "F": 0}]}
    )
    by_cuts = ms.MultiScaleTable.from_cuts(SCORES, {"0": [[60, 90], [60]]})
    assert by_name.at([3]).rows == [(1,), (1,), (0,), (None,)]
    assert lr.blocks(by_cuts.at([3])) == [(0, 1), (2,), (3,)]


def test_the_recipe_gives_the_figures_of_the_paper_on_wine():
    scaled = ms.MultiScaleTable.from_numeric(lr.read_table(EXAMPLES / "wine.csv"))
    assert scaled.coarsest == (5, 5, 7, 6, 7, 5, 5, 5, 6, 6, 6, 4, 5)
    for ties in ("first", "last"):
        found = ms.algorithm_1(scaled, ties=ties)
        assert (found.levels, found.optimal) == ((3, 5, 7, 6, 7, 5, 5, 5, 6, 6, 6, 1, 5), True)


def test_with_attributes_droppable_the_optima_are_the_reducts(rng):
    for _ in range(30):
        rows, decisions = random_rows(rng)
        optima = ms.optimal_scales(
            ms.MultiScaleTable.from_table(table_of(rows, decisions)).droppable()
        )
        kept = {
            tuple(a for a, level in enumerate(levels) if level == 1) for levels in optima.levels
        }
        assert kept == set(oracle.reducts(rows, decisions, "GeneralizedDecision"))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (
            lambda: scaled_of([[[0, 1, 0], [0, 0, 1]]], [0, 1, 0]),
            "'0' do not nest: data rows 1 and 3",
        ),
        (lambda: ms.MultiScaleTable.from_cuts(SCORES, {"0": [[60], [90]]}), "do not nest"),
        (
            lambda: ms.MultiScaleTable.from_hierarchies(SCORES, {"0": [{95: "A"}]}),
            "what 85 becomes",
        ),
        (
            lambda: ms.MultiScaleTable.from_table(
                lr.DecisionTable.from_arrays([[0, 0]], [0], names=["a@1", "a@3"])
            ),
            "Number them",
        ),
        (lambda: case_scaled("ms_table_3").at([5, 1, 1]), "levels 1 to 4"),
        (lambda: ms.optimal_scale(SCORES), "needs a MultiScaleTable"),
    ],
)
def test_bad_scales_get_a_clear_error(build, message):
    with pytest.raises(lr.InputError, match=message):
        build()
