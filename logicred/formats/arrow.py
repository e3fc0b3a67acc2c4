"""Arrow's dictionary arrays as columns, through their buffers: `to_numpy` would import pandas."""

from typing import Any

import numpy as np

from logicred.tables.column import Column


def column_of(name: str, cells: Any) -> Column:
    """A column from a chunked array of dictionary text that has no nulls among its indices."""
    array = cells.unify_dictionaries().combine_chunks()
    if not len(array):
        return Column(name, np.zeros(0, np.int32), ())
    codes = np.frombuffer(array.indices.buffers()[1], np.int32, len(array), 4 * array.offset)
    return Column(name, codes, tuple(array.dictionary.to_pylist()))
