import numpy as np
import pytest

import logicred as lr
from tests import oracle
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
    assert "{&lt;b&gt;, x_1%, \\x1b[2J}" in matrix.to_html()
    assert r"\text{\textless{}b\textgreater{}}, \text{x\_1\%}" in matrix.to_latex()
    assert "\x1b" not in str(matrix)


def test_a_large_matrix_prints_briefly_or_is_refused():
    assert len(str(lr.discernibility_matrix(table_of(np.arange(900)[:, None], None)))) < 3000
    with pytest.raises(lr.LimitError, match="1,000 objects"):
        lr.discernibility_matrix(table_of(np.arange(1001)[:, None], None))
