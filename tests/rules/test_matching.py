"""Rules and rows that came by different ways: a file, a frame, raw or cut."""

import io

import narwhals
import numpy as np
import pandas as pd
import pytest

import logicred as lr
from tests.samples import EXAMPLES

IRIS = EXAMPLES / "iris.csv"
MIXED = """windy,doors,job,age,grade
true,2, clerk,30.5,1
false,2, clerk,30.5,2
true,5more, clerk,30.5,U
true,2, cook,30.5,3
true,2, clerk,?,4
true,2, clerk,41,5
"""


def scores(rules, rows):
    tested = rules.evaluate(rows)
    return tested.accuracy, tested.coverage


@pytest.mark.parametrize("fit", [lr.fit_rules, lr.minimal_rules, lr.decision_rules])
def test_rules_from_a_file_fit_a_frame_of_it_and_the_reverse(tmp_path, fit):
    (path := tmp_path / "t.csv").write_text(MIXED)
    table = lr.read_table(path)
    for frame in (pd.read_csv(path), table.to_frame("polars"), table.to_frame("pyarrow")):
        assert scores(fit(table), frame) == (1, 1)
    frame = pd.read_csv(path, na_values="?")
    assert scores(fit(lr.DecisionTable.from_frame(frame)), table) == (1, 1)


def test_two_texts_for_one_number_stay_apart():
    rules = lr.decision_rules(lr.DecisionTable.from_arrays([["007"], ["x"], ["x"]], list("abb")))
    votes = rules.decide(pd.DataFrame({"a1": ["007", "7", 7]}))
    assert [each.covered for each in votes] == [True, False, True]


def test_the_category_any_is_no_interval():
    rules = lr.decision_rules(lr.DecisionTable.from_arrays([["any"], ["any"], [1]], list("aab")))
    assert rules.predict(pd.DataFrame({"a1": [1]})) == ["b"]


def test_a_merged_spelling_meets_a_rule_on_any_of_its_forms(tmp_path):
    (one := tmp_path / "a.csv").write_text("smokes,y\nYes,ill\nyes,ill\nNo,well\n")
    (other := tmp_path / "b.csv").write_text("smokes,y\nyes,ill\nYes,ill\nno,well\nNo,well\n")
    train, test = (lr.read_table(each, spellings="merge") for each in (one, other))
    assert scores(lr.fit_rules(train), test) == (1, 1)


def test_rules_and_rows_may_each_be_raw_or_cut_in_a_table_or_a_frame():
    table, frame = lr.read_table(IRIS), pd.read_csv(IRIS)
    cuts = lr.fit_cuts(table, "mdl")
    expected = lr.fit_rules(cuts.apply(table)).predict(cuts.apply(table))
    for train in (cuts.apply(table), lr.DecisionTable.from_frame(cuts.apply(frame))):
        for rows in (table, frame, cuts.apply(table), cuts.apply(frame)):
            assert lr.fit_rules(train).predict(rows) == expected


@pytest.mark.parametrize("backend", ["pandas", "polars", "pyarrow"])
def test_a_float32_is_its_shortest_decimal(backend):
    frame = lr.DecisionTable.from_arrays([[0.1], [None], [2.7]]).to_frame(backend)
    narrow = narwhals.from_native(frame).select(narwhals.all().cast(narwhals.Float32)).to_native()
    assert lr.DecisionTable.from_frame(narrow, None).rows == [(0.1,), (None,), (2.7,)]
    assert lr.DecisionTable.from_arrays([[np.float32(0.1)]]).rows == [(0.1,)]


@pytest.mark.parametrize(
    "call",
    [lr.fit_rules, lambda t: lr.fit_cuts(t, "mdl"), lambda t: lr.core(t, lr.Neighbourhood(0.1))],
)
def test_numbers_held_as_text_or_with_a_stray_one_are_refused(tmp_path, call):
    text = "age,y\n" + "".join(f"{age}.5,{age % 2}\n" for age in range(20)) + "-,0\n"
    (path := tmp_path / "t.csv").write_text(text)
    with pytest.raises(lr.InputError, match=r"text '-'.*`na`"):
        call(lr.read_table(path))
    frame = pd.read_csv(io.StringIO(text))
    with pytest.raises(lr.InputError, match=r"text '-'.*to_numeric"):
        call(lr.DecisionTable.from_frame(frame))
    call(lr.read_table(path, na="-"))
    call(lr.DecisionTable.from_frame(frame.apply(pd.to_numeric, errors="coerce")))
    call(lr.DecisionTable.from_frame(frame, nominal="age"))


def test_an_attribute_is_never_taken_for_the_decision():
    table = lr.read_table(IRIS)
    rules = lr.fit_rules(table, ["sepal_length"])
    with pytest.raises(lr.InputError, match="no column 'species'"):
        rules.evaluate(lr.DecisionTable.from_frame(table.to_frame().iloc[:, :4]))
    with pytest.raises(lr.InputError, match="named columns"):
        rules.predict([[1, 2, 3, 4]])


def test_a_cover_says_how_many_rules_fall_short_of_the_confidence():
    rules = lr.fit_rules(lr.DecisionTable.from_arrays([["a"], ["a"], ["a"], ["b"]], list("nnyy")))
    assert rules.notes[0].startswith("1 of the rules have a confidence below 1.")
