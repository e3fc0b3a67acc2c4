"""Arrow's dictionary arrays as columns, through their buffers: `to_numpy` would import pandas.

A wide table of measurements has millions of distinct texts. So columns of plain numbers are
recognized and converted in bulk, and their texts stay in Arrow until someone asks for them.
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow
import pyarrow.compute

from logicred.sets.bitsets import Flags
from logicred.tables.cells import NO_NUMBER, number
from logicred.tables.column import Column

_PLAIN_NUMBER = r"^-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?$"
_EXACT_DIGITS = 15  # this many survive the trip through a float
_TEXTS_AT_ONCE = 1 << 18
_MOST_MARKS = 8


class _Texts(Sequence[Hashable]):
    def __init__(self, array: Any) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        return self._array[index].as_py()

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._array.to_pylist())


def columns_of_text(
    names: Sequence[str], chunked: Sequence[Any], marks: Collection[str]
) -> list[Column]:
    """Columns from chunked dictionary text without null indices. Plain numbers are converted."""
    arrays = [each.chunk(0) if each.num_chunks == 1 else each.combine_chunks() for each in chunked]
    texts = [array.dictionary for array in arrays]
    ends = np.cumsum(list(map(len, texts)))
    starts, columns = np.flatnonzero(np.diff(ends // _TEXTS_AT_ONCE)) + 1, []
    for first, last in pairwise([0, *starts, len(texts)]):
        for at, numbers in enumerate(_numbers(texts[first:last], marks), first):
            codes = _numpy(arrays[at].indices, np.int32)
            if numbers is None:
                columns.append(Column(names[at], codes, tuple(texts[at].to_pylist())))
            else:
                written = Column(names[at], codes, _Texts(texts[at]))
                merged = written.recoded(numbers)
                columns.append(Column(names[at], merged.codes, merged.values, written))
    return columns


def _numbers(
    dictionaries: Sequence[Any], marks: Collection[str]
) -> Iterator[list[Hashable] | None]:
    """For each dictionary, what `number` makes of its texts, or None if any is a word."""
    texts = pyarrow.compute.ascii_trim_whitespace(pyarrow.concat_arrays(dictionaries))
    is_plain = pyarrow.compute.match_substring_regex(texts, _PLAIN_NUMBER)
    plain = _flags(pyarrow.compute.and_kleene(is_plain, texts.is_valid()))
    values = np.full(len(texts), None)
    values[plain] = _exact(texts.filter(is_plain))
    for mark in set(map(number, marks)) - {None}:
        values[values == mark] = None
    for start, end in pairwise(np.cumsum([0, *map(len, dictionaries)]).tolist()):
        others = np.flatnonzero(~plain[start:end]).tolist()
        words = (texts[start + at].as_py() for at in others)
        numeric = len(others) < min(_MOST_MARKS, end - start) and all(
            word is None or word in marks or NO_NUMBER.fullmatch(word) for word in words
        )
        yield values[start:end].tolist() if numeric else None


def _exact(texts: Any) -> Any:
    """The numbers of plain texts. A float stands for one only if it spells the same number."""
    converted = texts.cast(pyarrow.float64())
    floats = _numpy(converted, np.float64)
    sure = _numpy(pyarrow.compute.binary_length(texts), np.int32) <= _EXACT_DIGITS
    if not sure.all():
        sure |= _flags(pyarrow.compute.equal(converted.cast(pyarrow.string()), texts))
    sure &= abs(floats) < 10.0**_EXACT_DIGITS
    distinct, codes = np.unique(floats, return_inverse=True)  # equal numbers share one object
    integral = (np.rint(distinct) == distinct) & (abs(distinct) < 10.0**_EXACT_DIGITS)
    objects = np.empty(len(distinct), object)
    objects[~integral] = distinct[~integral]
    objects[integral] = distinct[integral].astype(np.int64)
    values = objects[codes]
    if len(doubtful := np.flatnonzero(~sure)):
        spelled = texts.to_pylist()
        values[doubtful] = [number(spelled[at]) for at in doubtful.tolist()]
    return values


def _numpy(array: Any, dtype: Any) -> Any:
    data = array.buffers()[1] or b""
    return np.frombuffer(data, dtype, len(array), np.dtype(dtype).itemsize * array.offset)


def _flags(array: Any) -> Flags:
    return _numpy(array.cast(pyarrow.uint8()), np.bool_)
