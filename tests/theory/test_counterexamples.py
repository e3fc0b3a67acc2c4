from itertools import permutations

import pytest

import logicred as lr
from logicred import theory


def visited(**options):
    seen = []
    search = theory.find_counterexample(
        lambda table: seen.append(table) is None, random_tables=0, **options
    )
    assert (search.table, search.covered.small_tables) == (None, len(seen))
    return seen


def test_every_small_table_is_tried_once_in_order_of_size():
    seen = visited(max_objects=3, max_attributes=2)
    assert (
        len({(tuple(each.rows), tuple(each.decisions)) for each in seen}) == len(seen) == 84 + 584
    )
    cells = [len(each) * len(each.all_columns) for each in seen]
    assert cells == sorted(cells)


@pytest.mark.parametrize("levels", [None, 2])
@pytest.mark.slow
def test_symmetry_skips_only_tables_that_have_a_twin(levels):
    def shape(table):
        scales = table.scales if levels else [[column] for column in table.columns]
        decision = (table.finest if levels else table).decision_column

        def pattern(column, order):
            cells = [column.cells()[at] for at in order]
            return tuple(map(cells.index, cells))

        return min(
            (
                pattern(decision, order),
                *sorted(tuple(pattern(each, order) for each in scale) for scale in scales),
            )
            for order in permutations(range(len(table)))
        )

    size = {"max_objects": 3, "max_attributes": 2, "levels": levels}
    few = list(map(shape, visited(symmetric=True, **size)))
    assert sorted(few) == sorted(set(map(shape, visited(**size))))


def test_a_claim_that_depends_on_order_is_refuted():
    search = theory.find_counterexample(lambda table: table.decisions == sorted(table.decisions))
    assert search.table.decisions == [1, 0]


def test_a_random_failure_is_shrunk():
    search = theory.find_counterexample(
        lambda table: len(lr.blocks(table)) < 5, max_objects=3, max_attributes=2
    )
    assert (len(search.table), len(search.table.attributes), search.table.decisions) == (
        5,
        3,
        [0] * 5,
    )
    assert search.covered.random_tables > 0


def test_a_search_that_was_cut_short_claims_no_coverage():
    search = theory.find_counterexample(lambda table: True, timeout=0)
    assert (search.stopped, search.covered.shapes) == ("timeout", ())


def test_a_claim_must_answer():
    with pytest.raises(lr.InputError, match="True or False"):
        theory.find_counterexample(lambda table: None)


def test_a_claim_may_name_a_class_that_a_table_lacks():
    search = theory.find_counterexample(lambda table: lr.core(table, lr.ThetaLocal(1, [1])) == ())
    assert sorted(search.table.decisions) == [0, 1]


@pytest.mark.slow
def test_the_default_reaches_three_classes_and_three_values():
    def same_reducts(table):
        return lr.reducts(table) == lr.reducts(table, lr.GeneralizedDecision())

    assert len(theory.find_counterexample(same_reducts).table.classes) == 3
    assert len(theory.find_counterexample(lambda table: len(lr.blocks(table, [0])) < 3).table) == 3


def test_the_default_ends_by_itself_and_given_limits_are_kept():
    search = theory.find_counterexample(lambda table: True)
    assert (search.stopped, search.covered.small_tables) == (None, 2500)

    def two_of_each(table):
        return {cell for column in table.all_columns for cell in column.cells()} <= {0, 1}

    search = theory.find_counterexample(two_of_each, values=2, classes=2, max_objects=3)
    assert (search.table, search.covered.shapes[-1]) == (None, (3, 3))


def test_a_limit_keeps_a_wide_search_over_subsets_short():
    names = [f"a{at}" for at in range(40)]
    assert list(lr.theory.reducts_of(lambda held: len(held) >= 2, names, limit=1)) == [("a0", "a1")]
