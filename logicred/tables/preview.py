"""The first rows and columns of a table, to look at."""

from collections.abc import Sequence

import numpy as np

from logicred.runtime.layout import Tabular
from logicred.runtime.markup import SHOWN
from logicred.tables.column import Column


def preview_of(columns: Sequence[Column], size: int) -> Tabular:
    objects = np.arange(min(size, SHOWN))
    shown: list[list[object]] = [[each.name, *each.take(objects).cells()] for each in columns]
    if len(shown) > SHOWN:
        shown[SHOWN - 2 : -1] = [["..."] * len(shown[0])]
    header, *rows = zip(["", *objects.tolist()], *shown, strict=True)
    if size > SHOWN:
        rows.append(("...",) * len(header))
    return Tabular(header, rows)
