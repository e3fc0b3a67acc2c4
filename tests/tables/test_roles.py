"""Roles of columns, and data frames in and out."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import logicred as lr
from tests.cli.running import run

SIZES = ["small", "medium", "big"]


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            "size": pd.Categorical(["big", "small", "small", "big"], SIZES, ordered=True),
            "zip": pd.Categorical([10, 20, 30, 40]),
            "price": [1.5, 2.5, 3.5, 4.5],
            "d": list("nnyy"),
        }
    )


def test_roles_come_from_dtypes_and_go_back_to_them(frame, tmp_path):
    roles = {
        "size": lr.Role("ordered", tuple(SIZES)),
        "zip": lr.Role("nominal", direction=None),
        "price": lr.Role("numeric"),
        "d": lr.Role("nominal", direction=None),
    }
    table = lr.DecisionTable.from_frame(frame)
    assert table.roles == roles
    assert lr.DecisionTable.from_frame(table.to_frame()).roles == roles
    frame.drop(columns="zip").to_parquet(tmp_path / "t.parquet")
    assert lr.read_table(tmp_path / "t.parquet").roles["size"] == roles["size"]


def test_only_numeric_columns_are_cut(frame):
    table = lr.DecisionTable.from_frame(frame)
    cut = lr.fit_cuts(table, "width", 2).apply(table)
    assert [len(set(column)) for column in zip(*cut.rows, strict=True)] == [2, 4, 2]


def test_the_user_overrides_roles(tmp_path):
    (path := tmp_path / "t.csv").write_text("size,code,price,d\nbig,007,1,n\nsmall,7,2,y\n")
    table = lr.read_table(path, nominal="code", orders={"size": SIZES}, decreasing="price,size")
    assert table.roles["size"] == lr.Role("ordered", tuple(SIZES), direction="decreasing")
    assert table.roles["price"] == lr.Role("numeric", direction="decreasing")
    assert len(lr.blocks(table, ["code"])) == 2
    run("core", path, "--order", "size=small,big")
    for options, message in (
        ({"orders": {"size": ["small"]}}, "'big'"),
        ({"orders": {"size": ["small", "big", "small"]}}, "twice"),
        ({"decreasing": "size"}, "has no order"),
    ):
        with pytest.raises(lr.InputError, match=message):
            lr.read_table(path, **options)


def test_an_index_inside_an_arrow_table_is_no_decision(frame):
    arrow = pa.Table.from_pandas(frame.set_axis(list("pqrs")))
    table = lr.DecisionTable.from_frame(arrow)
    assert (table.attributes, table.decision) == (("size", "zip", "price"), "d")


def test_distinct_instants_stay_distinct():
    nanoseconds = pl.Series([1, 2]).cast(pl.Datetime("ns"))
    hour = pd.to_datetime(["2020-10-25 00:30", "2020-10-25 01:30"], utc=True)
    repeated = hour.tz_convert("Europe/Warsaw")
    for frame in (
        pl.DataFrame({"t": nanoseconds, "d": [0, 1]}),
        pl.DataFrame({"t": pl.Series([1, 2]).cast(pl.Duration("ns")), "d": [0, 1]}),
        pd.DataFrame({"t": repeated, "d": [0, 1]}),
        pl.from_pandas(pd.DataFrame({"t": repeated, "d": [0, 1]})),
    ):
        assert lr.dependency_degree(lr.DecisionTable.from_frame(frame)) == 1


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
@pytest.mark.parametrize("cells", [(1, 2.5), (2, "5more"), (2**53 + 1, 2**53, 0.5), (1, None)])
def test_mixed_columns_go_into_any_frame(library, cells):
    table = lr.DecisionTable.from_arrays([[cell] for cell in cells], range(len(cells)))
    assert lr.dependency_degree(lr.DecisionTable.from_frame(table.to_frame(library))) == 1
