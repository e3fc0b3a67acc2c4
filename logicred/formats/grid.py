"""What every reader returns, and the options and limits that they share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeAlias

import numpy as np

from logicred.errors import InputError, LimitError
from logicred.tables.cells import MISSING_MARKS, tidy
from logicred.tables.column import Column

Row: TypeAlias = Sequence[str | None]

MAX_COLUMNS = 100_000
MAX_CELLS = 250_000_000
MAX_CELL_LENGTH = 131_072
MAX_LINE_LENGTH = 1 << 24
SAMPLE_ROWS = 64

_LINE = re.compile(rf"(?=[\s\S])[^\r\n]{{0,{MAX_LINE_LENGTH + 1}}}+(?:\r\n?|\n)?")


@dataclass(frozen=True)
class Layout:
    """What the user said about the file. None leaves a choice to the reader."""

    path: Path | None = None
    delimiter: str | None = None
    header: bool | None = None
    skip_rows: int = 0
    sheet: str | int | None = None
    odd_rows: str = "stop"


@dataclass(frozen=True, eq=False)
class Grid:
    """Named columns of text, and what the format declares about them.

    A `declared` format has a header of its own, so no row can be a title or a total. Values of the
    columns in `enumerated` are listed there, so all are meant to differ. Those in `textual` are
    declared as text, so 007 need not be 7. A `headless` grid has no header only by its suffix.
    """

    columns: list[Column]
    declared: bool = False
    decisions: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    missing_marks: tuple[str, ...] = MISSING_MARKS
    enumerated: frozenset[str] = frozenset()
    textual: frozenset[str] = frozenset()
    headless: bool = False
    decimal_comma: bool = False
    notes: tuple[str, ...] = ()


def lines_of(text: str) -> Iterator[str]:
    """The lines with their ends, lazily. Only CR and LF end a line."""
    for match in _LINE.finditer(text):
        if match.end() - match.start() > MAX_LINE_LENGTH:
            raise LimitError(
                f"A line is longer than the limit of {MAX_LINE_LENGTH:,} characters. "
                "Check that the file is a table."
            )
        yield match[0]


def require_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise LimitError(
            f"The table has {columns:,} columns and {rows:,} rows or more. The limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Cut it down."
        )


def encode(names: Sequence[str], rows: Iterable[Row]) -> list[Column]:
    """Columns from rows of that many cells, a few at a time, so only codes are kept."""
    require_shape(1, len(names))
    indexes: list[dict[str | None, int]] = [{} for _ in names]
    parts = [[np.zeros(0, np.int32)] for _ in names]
    remaining, count = iter(rows), 0
    while chunk := list(islice(remaining, 1 + 1_000_000 // len(names))):
        count += len(chunk)
        require_shape(count, len(names))
        for index, part, cells in zip(indexes, parts, zip(*chunk, strict=True), strict=True):
            part.append(np.array([index.setdefault(cell, len(index)) for cell in cells], np.int32))
    coded = zip(names, parts, indexes, strict=True)
    return [Column(name, np.concatenate(part), tuple(index)) for name, part, index in coded]


def filled(cells: Row) -> int:
    return sum(1 for cell in cells if cell and tidy(cell))


def header_names(sample: Sequence[tuple[int, Sequence[str]]], layout: Layout) -> list[str]:
    """The column names, given the first rows that are not blank, each with its line number."""
    if not sample:
        raise InputError("There are no rows. Check the file, and `skip_rows` if you gave it.")
    line, first = sample[0]
    if layout.header is False:
        return [f"a{number}" for number in range(1, len(first) + 1)]
    widths = sorted(filled(cells) for _, cells in sample)
    usual = widths[len(widths) // 2]
    header_line = next(at for at, cells in sample if 2 * filled(cells) > usual)
    if header_line != line:
        title = next(tidy(cell) for cell in first if tidy(cell))
        raise InputError(
            f"Line {line}, {title[:40]!r}, looks like a title and not the header. If the header "
            f"is line {header_line}, pass `skip_rows={header_line - 1}`."
        )
    return [tidy(cell) for cell in first]


def ragged(line: int, found: int, expected: int) -> InputError:
    return InputError(
        f"Line {line} has {found} cell{'s' * (found != 1)}, but the table has {expected} columns. "
        "Mend that line: mark a missing cell with ?, and quote a cell that holds the delimiter."
    )
