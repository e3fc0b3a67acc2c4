"""From a file to a decision table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from logicred.errors import InputError, require_count, unknown
from logicred.formats import (
    arff,
    delimited,
    files,
    isf,
    lers,
    matlab,
    orange,
    parquet,
    rses,
    rseslib,
    workbook,
)
from logicred.formats.assembly import Choices, table_of
from logicred.formats.equality import SPELLINGS
from logicred.formats.files import FilePath
from logicred.formats.grid import Grid, Layout
from logicred.formats.odd_rows import ODD_ROWS
from logicred.runtime.docstrings import with_shared_parameters
from logicred.tables.cells import tidy
from logicred.tables.names import LAST, Names
from logicred.tables.roles import Orders
from logicred.tables.table import DecisionTable, Missing


def _headless(text: str, layout: Layout) -> Grid:
    """UCI's files, which keep their column names elsewhere."""
    table = delimited.read_text(text, replace(layout, header=bool(layout.header)))
    return replace(table, headless=layout.header is None)


def _tab(text: str, layout: Layout) -> Grid:
    layout = replace(layout, delimiter=layout.delimiter or "tab")
    return orange.read_text(text, layout, expected=True)


_KNOWN_BY_THEIR_HEADER = {"arff": arff, "rseslib": rseslib, "rses": rses, "lers": lers, "isf": isf}
_TEXT_READERS: dict[str, Callable[[str, Layout], Grid]] = {
    "csv": orange.read_text,
    "data": _headless,
    "dat": _headless,
    "tab": _tab,
    "arff": arff.read_text,
    "isf": isf.read_text,
    "lers": lers.read_text,
    "rses": rses.read_text,
}
_BINARY_READERS: dict[str, Callable[[bytes, Layout], Grid]] = {
    "xlsx": workbook.read,
    "xls": workbook.read,
    "parquet": parquet.read,
    "mat": matlab.read,
}
TABLE_FORMATS = (*_TEXT_READERS, *_BINARY_READERS)

_WORKBOOKS = {"xlsx", "xls"}
_DELIMITED = {"csv", "data", "dat", "tab"}
_LAYOUT_OPTIONS = {
    "sheet": (_WORKBOOKS, "workbooks"),
    "delimiter": (_DELIMITED, "delimited text, such as CSV"),
    "header": (_DELIMITED | _WORKBOOKS, "delimited text and workbooks"),
    "skip_rows": (_DELIMITED | _WORKBOOKS, "delimited text and workbooks"),
    "encoding": ({*_TEXT_READERS, "rseslib"}, "text files"),
}
"""For each option, the formats that have a use for it, and those in words."""


@with_shared_parameters
def read_table(
    path: FilePath,
    decision: Names | None = LAST,
    *,
    ignore: Names = (),
    missing: Missing = "value",
    unlabelled: str = "stop",
    nominal: Names = (),
    orders: Orders | None = None,
    decreasing: Names = (),
    encoding: str | None = None,
    na: str | Iterable[str] = (),
    delimiter: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    sheet: str | int | None = None,
    spellings: str = "stop",
    odd_rows: str = "stop",
    file_format: str | None = None,
) -> DecisionTable:
    """Read a table in the format that its header or its suffix names.

    Any other file is delimited text. Where the file is ambiguous, the error names the option that
    settles it. An option that the format has no use for, such as `sheet` for CSV, is refused.
    The table's `notes` say what was left out.

    Parameters
    ----------
    path : str or path
        The file, or "-" for standard input.
    nominal : str, int or iterable of them, optional
        Columns whose values are only names. They are compared as written.
    encoding : str, optional
        The encoding of a text file. By default it is detected.
    na : str or Iterable[str], optional
        More marks for missing cells.
    delimiter : str, optional
        The character between cells, or its name, such as "tab". By default it is detected.
    header : bool, optional
        Whether the first row holds the names. By default it does, except in .data files.
    skip_rows : int, default 0
        The number of lines above the header.
    sheet : str or int, optional
        A workbook's sheet, by name or position.
    spellings : str, default 'stop'
        Whether values such as Yes and yes "stop" the reading, "merge", or "keep" apart.
    odd_rows : str, default 'stop'
        Whether rows of units, totals or titles "stop" the reading, "drop", or "keep" as data.
    file_format : str, optional
        A suffix to read the file by, in place of its own.

    Examples
    --------
    >>> read_table("examples/tables/iris.csv")
    <DecisionTable: 150 objects, 4 attributes, decision species with 3 classes>
    """
    require_count("skip_rows", skip_rows)
    for what, given, known in (
        ("choice of spellings", spellings, SPELLINGS),
        ("choice for odd rows", odd_rows, ODD_ROWS),
        ("file format", file_format or "csv", TABLE_FORMATS),
    ):
        if given not in known:
            raise unknown(what, given, known)
    with files.naming(path):
        on_disk = None if path == files.STANDARD_INPUT else Path(path)
        given_marks = [na] if isinstance(na, str | int | float) else na
        marks = frozenset(tidy(str(mark)) for mark in given_marks)
        layout = Layout(on_disk, delimiter, header, skip_rows, sheet, odd_rows, encoding, marks)
        if (suffix := file_format or files.suffix_of(path)) == "hdr":
            raise InputError("This is only the header of an Rseslib table. Name its .dat file.")
        if not isinstance(orders or {}, Mapping):
            raise InputError('`orders` must map names to values, as in {"size": ["small", "big"]}.')
        choices = Choices(
            decision, ignore, missing, unlabelled, spellings, nominal, orders or {}, decreasing
        )
        return table_of(_grid_of(path, suffix, layout), layout, choices)


def _grid_of(path: FilePath, suffix: str, layout: Layout) -> Grid:
    if suffix in _BINARY_READERS:
        _refuse_idle_options(suffix, layout)
        return _BINARY_READERS[suffix](files.read_bytes(path), layout)
    text, notes = files.decode(files.read_bytes(path), layout.encoding)
    name = _format_of_text(text, suffix, layout)
    _refuse_idle_options(name, layout)
    grid = (rseslib.read_text if name == "rseslib" else _TEXT_READERS[name])(text, layout)
    return replace(grid, notes=(*notes, *grid.notes))


def _format_of_text(text: str, suffix: str, layout: Layout) -> str:
    for name, module in _KNOWN_BY_THEIR_HEADER.items():
        if module.opens(text):
            return name
    if suffix == "dat" and rseslib.header_file(layout):
        return "rseslib"
    return suffix if suffix in _TEXT_READERS else "csv"


def _refuse_idle_options(file_format: str, layout: Layout) -> None:
    for option, (formats, purpose) in _LAYOUT_OPTIONS.items():
        value = getattr(layout, option)
        if file_format not in formats and value != getattr(Layout, option):
            given = f"header={value}" if option == "header" else option
            raise InputError(
                f"`{given}` is for {purpose}, and this file is read as {file_format}. Leave it out."
            )


def share_of_options(reading: Mapping[str, Any], path: FilePath, other: FilePath) -> dict[str, Any]:
    """Of `read_table`'s options for two files, all but those that only the `other` can use."""

    def takes(file: FilePath, formats: set[str]) -> bool:
        suffix = reading.get("file_format") or files.suffix_of(file)
        return (suffix if suffix in TABLE_FORMATS else "csv") in formats

    kept = dict(reading)
    for option, (formats, _) in _LAYOUT_OPTIONS.items():
        if takes(other, formats) and not takes(path, formats):
            kept.pop(option, None)
    return kept
