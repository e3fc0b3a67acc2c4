import numpy as np
import pytest

import logicred as lr
from tests import oracle
from tests.cli.running import run
from tests.samples import READINGS, indices, random_problem, table_of, tuples


@pytest.mark.parametrize(("name", "missing"), READINGS)
def test_the_entries_are_symmetric_and_their_hitting_sets_are_the_reducts(rng, name, missing):
    for _ in range(25):
        rows, decisions, kind, table, ours = random_problem(rng, name, missing)
        matrix = lr.discernibility_matrix(table, ours).to_lists()
        assert tuples(matrix) == list(zip(*matrix, strict=True))
        entries = [indices(entry) for row in matrix for entry in row if entry]
        assert oracle.hitting_sets(entries, len(rows[0])) == oracle.reducts(
            rows, decisions, *kind, wild=missing == "any"
        )


def test_names_stay_text():
    matrix = lr.discernibility_matrix(
        lr.DecisionTable.from_arrays([[0] * 3, [1] * 3], names=["<b>", "x_1%", "\x1b[2J"])
    )
    assert "a = &lt;b&gt;, b = x_1%, c = \\x1b[2J" in matrix.to_html()
    assert r"\text{a = \textless{}b\textgreater{}, b = x\_1\%," in matrix.to_latex()
    assert "\x1b" not in str(matrix)


def test_a_symmetric_matrix_is_a_triangle_with_a_legend_and_the_core_marked():
    rows, names = [[0, 0], [0, 1], [1, 1]], ["outlook", "windy"]
    matrix = lr.discernibility_matrix(lr.DecisionTable.from_arrays(rows, [0, 1, 1], names=names))
    assert matrix.to_text("xyz").splitlines()[:4] == [
        "   x   y",
        "y  w*",
        "z  ow  ∅",
        "o = outlook, w = windy",
    ]
    assert "<td><mark>w</mark></td>" in matrix.to_html()
    assert r"\text{1} & \boxed{\text{w}} \\" in matrix.to_latex()
    with pytest.raises(lr.InputError, match="each of the 3 objects"):
        matrix.to_text("xy")


def test_a_matrix_of_ordered_pairs_keeps_both_halves(tmp_path):
    table = lr.DecisionTable.from_arrays([[1, 1], [2, 1], [0, 0]], [1, 2, 0])
    matrix = lr.discernibility_matrix(table, lr.Dominance())
    assert [line.split()[1:] for line in matrix.to_text().splitlines()[1:4]] == [
        ["∅", "∅", "a1,a2"],
        ["a1*", "∅", "a1,a2"],
        ["∅", "∅", "∅"],
    ]
    lr.write_table(table, path := tmp_path / "t.csv")
    saved = run("matrix", path, "--kind", "dominance", "--format", "csv").stdout
    assert saved.splitlines()[1:] == ["1,3,1,1", "2,1,1,0", "2,3,1,1"]


@pytest.mark.parametrize("width", [4, 26, 27, 300])
def test_a_printed_matrix_fits_160_columns(width):
    lines = str(lr.discernibility_matrix(lr.theory.random_table(40, width, values=9))).splitlines()
    assert 80 < max(map(len, lines)) <= 160
    assert any("of 40 objects" in line for line in lines)


def test_a_large_matrix_prints_briefly_or_is_refused():
    assert len(str(lr.discernibility_matrix(table_of(np.arange(900)[:, None], None)))) < 3000
    with pytest.raises(lr.LimitError, match="1,000 objects"):
        lr.discernibility_matrix(table_of(np.arange(1001)[:, None], None))
