import pytest
from sklearn.neighbors import KNeighborsClassifier

import logicred as lr
from logicred import plots
from logicred.sklearn import ReductSelector

TOY = lr.DecisionTable.from_arrays([[0, 0, 0], [0, 1, 1], [1, 1, 0]], ["no", "yes", "yes"])


def test_each_answer_is_judged_and_a_failure_spoils_only_its_own():
    heuristics = {
        "all_%": lambda table: table.attributes,
        "theirs": {"toy": ["a1"]},
        "broken": lambda _: 1 / 0,
    }
    board = lr.compare(heuristics, {"toy": TOY, "other & co": TOY})
    found = {each.heuristic: (each.verdict, each.size, each.gap) for each in board.entries[:5]}
    assert found == {
        "all_%": ("superreduct", 3, 2),
        "theirs": ("insufficient", 1, None),
        "broken": (None, None, None),
        "greedy": ("reduct", 1, 0),
        "QuickReduct": ("reduct", 1, 0),
    }
    assert "ZeroDivisionError" in str(board)
    assert "KeyError" in board["other & co", "theirs"].error
    assert r"{other \& co} & {all\_\%}" in board.to_latex()
    assert (
        board.to_frame("polars").shape[0] == len(plots.plot_comparison(board).axes[0].patches) == 10
    )


def test_selection_and_cuts_never_see_the_test_rows():
    wine, seen = lr.read_table("examples/tables/wine.csv"), []

    def spy(table):
        seen.append((len(table), frozenset(table.columns[-1].values)))
        return lr.greedy_reduct(table)

    board = lr.compare(
        {"spy": spy, "given": {"wine": ["hue"]}},
        {"wine": wine},
        estimator=KNeighborsClassifier(),
        folds=2,
        discretize="frequency:3",
    )
    assert [size for size, _ in seen] == [178, 89, 89]
    assert len(set(seen)) == 3
    assert 0.5 < board["wine", "spy"].accuracy < 1
    assert board["wine", "given"].accuracy is None


def test_named_claims_and_a_selector_of_ones_own():
    report = lr.audit(TOY, {"theirs": ["a1"], "ours": ["a2"]})
    assert (report.names, "ours" in str(report)) == (("theirs", "ours"), True)
    selector = ReductSelector(method=lambda table: table.attributes[:1]).fit(
        TOY.rows, TOY.decisions
    )
    assert (selector.reduct_, selector.result_.verdict) == (("x0",), "insufficient")
    with pytest.raises(lr.InputError, match="Name the heuristics"):
        lr.compare([len], [TOY])


@pytest.mark.slow
def test_another_score_is_not_called_accuracy():
    from sklearn.dummy import DummyClassifier

    table = lr.DecisionTable.from_arrays([[0], [1]] * 2, [0, 1] * 2)
    board = lr.compare({}, {"t": table}, estimator=DummyClassifier(), scoring="f1_macro", folds=2)
    assert board.to_frame()["f1_macro"][0] == pytest.approx(1 / 3)
    assert "accuracy" not in str(board) + board.to_latex()
