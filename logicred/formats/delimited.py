"""Delimited text: commas, semicolons, tabs, bars or spaces.

The `csv` module defines how a file is read, and names the line of a fault. A large file goes
through Arrow first, whose result is taken only where the two cannot differ.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from logicred.errors import InputError, LimitError
from logicred.formats import grid
from logicred.formats.files import decode
from logicred.formats.grid import Grid, Layout
from logicred.tables.cells import number
from logicred.tables.column import Column

_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
_LARGE = 1 << 18
_SAMPLE_LENGTH = 1 << 22
_END = "\0"  # decoded text never holds it, so it can mark the end
_FORMULA = re.compile(r"'*\s*[=+\-@].", re.DOTALL)


def read(data: bytes, layout: Layout) -> Grid:
    return read_text(decode(data), layout)


def read_headless(data: bytes, layout: Layout) -> Grid:
    """UCI's .data files, which keep their column names elsewhere."""
    table = read(data, replace(layout, header=bool(layout.header)))
    return replace(table, headless=layout.header is None)


def read_text(text: str, layout: Layout) -> Grid:
    skipped, delimiter = layout.skip_rows, _named_delimiter(layout.delimiter)
    if hint := re.match(r"sep=([^\r\n])[\r\n]", text):  # a first line that Excel understands
        skipped, delimiter = max(skipped, 1), delimiter or hint[1]
    text = _after_lines(text, skipped)
    head = list(islice(filter(str.strip, grid.lines_of(text[:_SAMPLE_LENGTH])), grid.SAMPLE_ROWS))
    delimiter = delimiter or _detect(head)
    sample = list(islice(records(grid.lines_of(text), delimiter, skipped), grid.SAMPLE_ROWS))
    names = grid.header_names(sample, layout)
    if layout.header is not False:
        text, skipped = _after_lines(text, sample[0][0] - skipped), sample[0][0]
    dropped: list[int] = []
    columns = _by_arrow(text, delimiter, names) if len(text) > _LARGE and delimiter != " " else None
    if columns is None:
        rows = records(grid.lines_of(text), delimiter, skipped)
        columns = grid.encode(names, _squared(rows, names, layout, dropped))
    notes = [f"Dropped line {line}, which has a single cell." for line in dropped]
    return Grid(list(map(_unguarded, columns)), decimal_comma=delimiter != ",", notes=tuple(notes))


def records(lines: Iterable[str], delimiter: str, skipped: int) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with the number of its last line."""
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if cells == [_END]:
                return
            spans = reader.line_num - done > 1
            if spans and any(_END in cell or _holds_rows(cell, delimiter, cells) for cell in cells):
                raise InputError(
                    f"A quote that opens on line {skipped + done + 1} is not closed on it, and "
                    "swallows the rows below. Close or remove it."
                )
            done = reader.line_num
            if any(cell and grid.filled([cell]) for cell in cells):
                yield skipped + done, cells
    except csv.Error:
        raise LimitError(
            f"A cell from line {skipped + done + 1} on is longer than the limit of "
            f"{grid.MAX_CELL_LENGTH:,} characters. Look there for a quote that is not closed."
        ) from None


def guarded(text: str) -> str:
    """Text for a CSV cell. A leading apostrophe keeps a spreadsheet from running it as a formula.

    >>> guarded("=SUM(A1)"), guarded("-1.5"), guarded("+")
    ("'=SUM(A1)", '-1.5', '+')
    """
    return "'" + text if _FORMULA.match(text) and number(text.strip()) is None else text


def _unguarded(column: Column) -> Column:
    def plain(text: str) -> str:
        return text[1:] if text[:1] == "'" and guarded(text[1:]) == text else text

    if "'" in "".join(map(str, column.values)):
        column = column.recoded(plain(str(each)) for each in column.values)
    return replace(column, name=plain(column.name))


def _holds_rows(cell: str, delimiter: str, cells: list[str]) -> bool:
    """Whether a cell is what two stray quotes leave: the end of a row, whole rows, and a start.

    Two lines of prose can have the right number of commas, but do not begin or end with one.
    """
    first, *rest = re.split(r"\r\n?|\n", cell)
    if delimiter == " " or not rest or len(cells) < 2:
        return False
    lines = [rest[-1] + first, *rest[:-1]]
    fit = all(line.count(delimiter) == len(cells) - 1 for line in lines)
    return fit and (
        len(rest) > 1 or first[:1] in ("", delimiter) or rest[-1][-1:] in ("", delimiter)
    )


def _after_lines(text: str, count: int) -> str:
    return text[sum(map(len, islice(grid.lines_of(text), count))) :]


def _named_delimiter(given: str | None) -> str | None:
    delimiter = _DELIMITERS.get(given, given.replace("\\t", "\t")) if given else None
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n\0'):
        raise InputError(f"`delimiter` must be one character, or tab or space, not {given!r}.")
    return delimiter


def _detect(head: list[str]) -> str:
    """The delimiter that gives most of the first lines one width. Spaces are the last resort."""
    agreement = {}
    for name, delimiter in _DELIMITERS.items():
        bare = (re.sub(r'"[^"]*"', "x", line) for line in head)
        widths = Counter(len(line.split(None if name == "space" else delimiter)) for line in bare)
        for width, lines in widths.most_common(1):
            if width > 1:
                agreement[name] = lines
    spaces = agreement.pop("space", 0)
    best = [name for name, lines in agreement.items() if lines == max(agreement.values())]
    if not best:
        present = (each for each in ",;\t|" if head and each in head[0])
        return next(present, " " if spaces else ",")
    if spaces > agreement[best[0]] and _DELIMITERS[best[0]] not in head[0]:
        return " "
    if len(best) > 1:
        raise InputError(
            f"Both {best[0]}s and {best[1]}s split the lines evenly. Say which one is meant, "
            f'as in `delimiter="{best[1]}"`.'
        )
    return _DELIMITERS[best[0]]


def _squared(
    rows: Iterable[tuple[int, list[str]]], names: list[str], layout: Layout, dropped: list[int]
) -> Iterator[list[str]]:
    """Rows of the header's width. Only cells without content or name may be spare or absent."""
    width = len(names)
    for line, cells in rows:
        if len(cells) == width:
            yield cells
        elif not grid.filled(cells[width:]) and not any(names[len(cells) :]):
            yield (cells + [""] * width)[:width]
        elif len(cells) == 1 and layout.odd_rows == "drop":
            dropped.append(line)
        else:
            raise grid.ragged(line, len(cells), width)


def _by_arrow(text: str, delimiter: str, names: list[str]) -> list[Column] | None:
    import pyarrow
    import pyarrow.csv

    from logicred.formats.arrow import column_of

    grid.require_shape(1, len(names))
    keys = list(map(str, range(len(names))))
    text_type = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.BufferReader(text.encode()),
            pyarrow.csv.ReadOptions(column_names=keys, block_size=1 << 22),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values='"' in text),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(keys, text_type), check_utf8=False
            ),
        )
    except pyarrow.ArrowException:
        return None
    grid.require_shape(table.num_rows, len(names))
    columns = [column_of(name, cells) for name, cells in zip(names, table.columns, strict=True)]
    doubtful = any(re.search(r'["\r\n]', "".join(map(str, each.values))) for each in columns)
    return None if doubtful else columns
