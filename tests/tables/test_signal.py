import math
from collections import Counter

import pytest

import logicred as lr
from logicred.tables.signal import ClassCode


def test_the_length_is_that_of_coding_each_class_from_the_earlier_rows_of_its_block(rng):
    for _ in range(30):
        rows = [[rng.randrange(3) for _ in range(4)] for _ in range(rng.randint(1, 40))]
        classes = [rng.randrange(3) for _ in rows]
        chosen = rng.sample(range(4), rng.randint(0, 4))
        met, length = Counter(), 2 * math.log(4) * len(chosen)
        for row, own in zip(rows, classes, strict=True):
            block = tuple(row[at] for at in chosen)
            length -= math.log((met[block, own] + 1 / len(set(classes))) / (met[block, None] + 1))
            met.update([(block, own), (block, None)])
        code = ClassCode(lr.DecisionTable.from_arrays(rows, classes))
        assert code.length(chosen) == pytest.approx(length, abs=1e-6)
