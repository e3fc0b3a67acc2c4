"""One step down the search over partitions: split the blocks by one column."""

import numpy as np
from numpy import uintp

from logicred.runtime.compiling import kernel
from logicred.sets.bitsets import Integers

_MIXED = -1  # all bits set, so that `|` can impose it


@kernel
def split_blocks(
    code: Integers,
    labels: Integers,
    rows: Integers,
    bounds: Integers,
    first: int,
    end: int,
    scratch: tuple[Integers, Integers, Integers],
) -> int:
    """Split blocks `first` to `end` by a column, append the mixed parts, and return their end.

    Indices are unsigned, which spares Numba's test for negative ones. `tally` is zero between
    blocks; it counts each value's rows, and then holds where the next of them goes. The loops do
    not branch on the data: they write past the end, or to the spare ``rows[0]``, what is unwanted.
    """
    tally, label_of, seen = scratch
    one = uintp(1)
    top, blocks = bounds[end], uintp(end)
    for block in range(uintp(first), uintp(end)):
        start, stop = bounds[block], bounds[block + one]
        if stop - start == 2:
            x, y = rows[start], rows[start + one]
            mixed = uintp(code[x] == code[y])
            rows[top], rows[top + one] = x, y
            top += mixed + mixed
            bounds[blocks + one] = top
            blocks += mixed
            continue
        distinct = uintp(0)
        for at in range(start, stop):
            value, label = uintp(code[rows[at]]), labels[rows[at]]
            is_new = tally[value] == 0
            seen[distinct] = value
            distinct += uintp(is_new)
            label_of[value] = label | -np.int32((label_of[value] != label) & (not is_new))
            tally[value] += one
        before = top
        for index in range(distinct):
            value = seen[index]
            mixed = uintp(label_of[value] == _MIXED)
            end_of_part = top + tally[value] * mixed
            tally[value], top = top * mixed, end_of_part
            bounds[blocks + one] = top
            blocks += mixed
        if top > before:
            for at in range(start, stop):
                value = uintp(code[rows[at]])
                slot = tally[value]
                rows[slot] = rows[at]
                tally[value] = slot + uintp(slot != 0)
        for index in range(distinct):
            tally[seen[index]] = 0
    return int(np.intp(blocks))
