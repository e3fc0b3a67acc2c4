"""From a file to a decision table."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from logicred.errors import InputError, require_count, unknown
from logicred.formats import arff, delimited, files, orange, parquet, rseslib, workbook
from logicred.formats.assembly import table_of
from logicred.formats.files import FilePath
from logicred.formats.grid import Grid, Layout
from logicred.formats.odd_rows import ODD_ROWS
from logicred.formats.values import SPELLINGS
from logicred.tables.cells import tidy
from logicred.tables.names import LAST, Names
from logicred.tables.table import DecisionTable, Missing


def _read_dat(data: bytes, layout: Layout) -> Grid:
    """KEEL, Rseslib and UCI all use .dat, so the content decides."""
    text = files.decode(data)
    if re.match(r"(?i)(?:\s|%[^\r\n]*+)*+@(relation|attribute)", text):
        return arff.read_text(text)
    if rseslib.has_header(text) or rseslib.header_file(layout):
        return rseslib.read_text(text, layout)
    return delimited.read_headless(data, layout)


def _read_tab(data: bytes, layout: Layout) -> Grid:
    text = files.decode(data)
    return (rseslib if rseslib.has_header(text) else orange).read_text(text, layout)


READERS: dict[str, Callable[[bytes, Layout], Grid]] = {
    "csv": delimited.read,
    "data": delimited.read_headless,
    "arff": arff.read,
    "dat": _read_dat,
    "tab": _read_tab,
    "xlsx": workbook.read,
    "xls": workbook.read,
    "parquet": parquet.read,
}


def read_table(
    path: FilePath,
    decision: str | int | None = LAST,
    *,
    ignore: Names = (),
    missing: Missing = "value",
    unlabelled: str = "stop",
    nominal: Names = (),
    na: str | Iterable[str] = (),
    delimiter: str | None = None,
    header: bool | None = None,
    skip_rows: int = 0,
    sheet: str | int | None = None,
    spellings: str = "stop",
    odd_rows: str = "stop",
    file_format: str | None = None,
) -> DecisionTable:
    """Read a table in the format that its suffix names.

    Any other suffix is delimited text. Where the file is ambiguous, the error names the option that
    settles it.

    Parameters
    ----------
    path : str or path
        The file, or "-" for standard input.
    decision : str or int or None, default -1
        The decision's name or position, or None if there is none. By default the one that the
        format declares, or else the last column.
    ignore : str, int or iterable of them, optional
        Columns to leave out, by name or position.
    missing : str, default 'value'
        Whether a missing cell is one more "value", matches "any", or makes its row "drop".
    unlabelled : str, default 'stop'
        Whether a row without a decision makes the reading "stop", or is to "drop".
    nominal : str, int or iterable of them, optional
        Columns whose numbers are only names, and so are never cut.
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

    Returns
    -------
    DecisionTable
        The table. Its `notes` say what was left out.

    Examples
    --------
    >>> read_table("examples/tables/iris.csv")
    <DecisionTable: 150 objects, 4 attributes, decision species with 3 classes>
    """
    require_count("skip_rows", skip_rows)
    for what, given, choices in (
        ("choice of spellings", spellings, SPELLINGS),
        ("choice for odd rows", odd_rows, ODD_ROWS),
        ("file format", file_format or "csv", READERS),
    ):
        if given not in choices:
            raise unknown(what, given, choices)
    with files.naming(path):
        on_disk = None if path == files.STANDARD_INPUT else Path(path)
        layout = Layout(on_disk, delimiter, header, skip_rows, sheet, odd_rows)
        if (suffix := file_format or files.suffix_of(path)) == "hdr":
            raise InputError("This is only the header of an Rseslib table. Name its .dat file.")
        grid = READERS.get(suffix, delimited.read)(files.read_bytes(path), layout)
        marks = {
            *grid.missing_marks,
            *(tidy(str(mark)) for mark in ([na] if isinstance(na, str | int | float) else na)),
        }
        return table_of(
            grid, layout, marks, decision, ignore, missing, spellings, unlabelled, nominal
        )
