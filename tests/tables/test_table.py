import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

import logicred as lr

Table = lr.DecisionTable


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("classes", [[0, 1, 1], ["n", "y", "y"], [False, True, True]])
def test_the_decision_may_be_any_column_of_any_frame(frame, classes):
    table = Table.from_frame(frame({"a": [0, 1, 1], "d": classes, "b": [0, 0, 1]}), decision="d")
    assert (table.attributes, table.decisions) == (("a", "b"), classes)
    assert list(lr.reducts(table)) == [("a",)]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(
            {
                "a": pd.array([2**53, 2**53 + 1, None], "Int64"),
                "b": [0.5, np.nan, np.nan],
                "c": pd.Categorical(["x", None, "x"]),
            }
        ),
        pl.DataFrame(
            {
                "a": [2**53, 2**53 + 1, None],
                "b": [0.5, np.nan, None],
                "c": pl.Series(["x", None, "x"], dtype=pl.Categorical),
            }
        ),
        pa.table(
            {
                "a": [2**53, 2**53 + 1, None],
                "b": [0.5, np.nan, None],
                "c": pa.array(["x", None, "x"]).dictionary_encode(),
            }
        ),
    ],
)
def test_nulls_and_nans_are_one_missing_value_and_integers_stay_whole(frame):
    rows = Table.from_frame(frame, decision=None).rows
    assert rows == [(2**53, 0.5, "x"), (2**53 + 1, None, None), (None, None, "x")]


def test_python_values_are_taken_as_they_are():
    table = Table.from_arrays([[1], ["1"], [" 1"], [1.0], [float("nan")], [None], [pd.NA]])
    assert lr.blocks(table) == [(0, 3), (1,), (2,), (4, 5, 6)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Table.from_arrays([], []), "no rows"),
        (lambda: Table.from_frame(pd.DataFrame({"a": [], "d": []})), "no rows"),
        (lambda: Table.from_arrays([[0, 1], [0]], [0, 1]), "Row 1 has 1 values"),
        (lambda: Table.from_arrays([0, 1], [0, 1]), "must be a list"),
        (lambda: Table.from_arrays([[0], [1]], [0]), "one value per row"),
        (lambda: Table.from_arrays([[0, 1]], [0], names=["a", "a"]), "2 columns are named 'a'"),
        (lambda: Table.from_frame(pd.DataFrame([[0, 1, 2]], columns=list("aad"))), "named 'a'"),
        (lambda: Table.from_frame(pd.DataFrame({"a": [0], "type": [0]}), "typ"), "mean 'type'"),
        (lambda: Table.from_arrays([[0], [1]], [0, None]), "missing in data row 2"),
        (lambda: Table.from_arrays([[None]], [0], missing="drop"), "Every row"),
        (lambda: Table.from_arrays([[0]], [0], missing="skip"), "Choose from"),
        (lambda: lr.reducts(pd.DataFrame({"a": [0]})), "needs a DecisionTable"),
    ],
)
def test_bad_tables_get_a_clear_error(call, message):
    with pytest.raises(lr.InputError, match=message):
        call()


def test_a_large_table_prints_briefly_and_escapes_html():
    table = Table.from_arrays(np.zeros((500, 300), int), ["<b>"] * 500)
    assert len(str(table)) < 3000
    assert "&lt;b&gt;" in table._repr_html_()
    assert "<b>" not in table._repr_html_()


def test_masked_cells_are_missing_and_sparse_ones_are_zero():
    assert Table.from_arrays(np.ma.masked_equal([[1, 9]], 9)).rows == [(1, None)]
    assert Table.from_arrays(scipy.sparse.csr_array([[1, 0]])).rows == [(1, 0)]
