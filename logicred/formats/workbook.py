"""Excel workbooks, .xlsx and .xls, through calamine."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from logicred.errors import InputError, LimitError, unknown
from logicred.formats import files, grid
from logicred.formats.grid import Grid, Layout

MAX_SHEET_CELLS = 30_000_000

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)>')
_UNSAVED_FORMULA = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)
_BROKEN = "This is not a whole Excel workbook. Save it again, or give it its real format's suffix."


def read(data: bytes, layout: Layout) -> Grid:
    from python_calamine import CalamineError, load_workbook

    if not data.startswith(_OLD_WORKBOOK):
        _inspect(data)
    try:
        book = load_workbook(io.BytesIO(data))
        names = _chosen(book.sheet_names, layout.sheet)
        sheets = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=True), layout)
            for name in names
        }
    except CalamineError:
        raise InputError(_BROKEN) from None
    name = _table_sheet({name: rows for name, rows in sheets.items() if rows} or sheets)
    rows = sheets[name]
    header = grid.header_names(rows[: grid.SAMPLE_ROWS], layout)
    columns = grid.encode(header, (cells for _, cells in rows[layout.header is not False :]))
    note = f"Read the sheet {name!r}, the only one that holds a table. `sheet` chooses another."
    return Grid(columns, notes=(note,) * (name != names[0]))


def _inspect(data: bytes) -> None:
    """Refuse what would exhaust memory: calamine fills the rectangle around a sheet's cells."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            files.require_size(sum(member.file_size for member in archive.infolist()))
            for name in archive.namelist():
                if "worksheets/" in name and name.endswith(".xml"):
                    _inspect_sheet(archive.read(name))
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError):
        raise InputError(_BROKEN) from None


def _inspect_sheet(xml: bytes) -> None:
    height, letters = 0, {b"A"}
    for cell in _CELL.finditer(xml):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    last = max(letters, key=lambda each: (len(each), each))
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if height * width > MAX_SHEET_CELLS:
        raise LimitError(
            f"A sheet reaches to cell {last.decode()}{height}, past the limit of "
            f"{MAX_SHEET_CELLS:,} cells. Delete stray cells, or save the table as CSV."
        )
    if formula := _UNSAVED_FORMULA.search(xml):
        raise InputError(
            f"Cell {formula[1].decode()} has a formula without a saved value. Open the workbook "
            "in a spreadsheet and save it again."
        )


def _chosen(names: list[str], sheet: str | int | None) -> list[str]:
    if not names:
        raise InputError(_BROKEN)
    if sheet is None or sheet in names:
        return names if sheet is None else [str(sheet)]
    if str(sheet).isdecimal() and 0 <= (at := int(sheet) - isinstance(sheet, str)) < len(names):
        return [names[at]]
    raise unknown("sheet", sheet, names)


def _rows(sheet: Any, layout: Layout) -> list[tuple[int, list[str]]]:
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_text, row)) for row in values]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:  # a cell merged downwards holds for each row
                row[left] = rows[top][left]
    numbered: Iterator[tuple[int, list[str]]] = enumerate(
        rows[layout.skip_rows :], layout.skip_rows + 1
    )
    return [(line, cells) for line, cells in numbered if any(map(str.strip, cells))]


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(getattr(value, "value", value))  # an error such as #N/A has its text there


def _table_sheet(sheets: dict[str, list[tuple[int, list[str]]]]) -> str:
    """The one sheet whose rows are mostly full. Notes and descriptions are ragged."""

    def is_table(rows: list[tuple[int, list[str]]]) -> bool:
        widths = sorted(grid.filled(cells) for _, cells in rows[: grid.SAMPLE_ROWS])
        return len(widths) > 1 and widths[-1] > 1 and 2 * widths[len(widths) // 3] > widths[-1]

    tables = [name for name, rows in sheets.items() if is_table(rows)] or list(sheets)
    if len(tables) > 1:
        listed = ", ".join(map(repr, tables))
        raise InputError(f"The sheets {listed} could each be the table. Choose one with `sheet`.")
    return tables[0]
