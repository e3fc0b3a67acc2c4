"""Excel workbooks, .xlsx and .xls, through calamine."""

import io
import re
import zipfile
from datetime import datetime, time
from typing import Any
from xml.etree import ElementTree

from logicred.errors import InputError, LimitError, unknown
from logicred.formats import files, grid
from logicred.formats.grid import Declaration, Grid, Layout
from logicred.tables.cells import number, tidy

MAX_SHEET_CELLS = 30_000_000

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})([0-9]{1,9})"[^>]*(?<!/)>')
_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})([0-9]{1,9})"([^>]*)><f[^>]*?(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>|<v ?/>)?'
)
_BROKEN = "This is not a whole Excel workbook. Save it again, or give it its real format's suffix."


def read(data: bytes, layout: Layout) -> Grid:
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    archive = None if data.startswith(_OLD_WORKBOOK) else _archive(data)
    try:
        book = load_workbook(io.BytesIO(data))
        visible = [
            each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
        ]
        names = _chosen(book.sheet_names, layout.sheet) or visible or book.sheet_names
        faults = {name: _inspected(archive, name, layout) if archive else {} for name in names}
        read = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=True), layout)
            for name in names
        }
    except CalamineError:
        raise InputError(_BROKEN) from None
    sheets = {name: rows for name, (rows, _) in read.items()}
    name = _table_sheet({name: rows for name, rows in sheets.items() if rows} or sheets)
    rows, textual = read[name]
    header = grid.header_names(rows[: grid.SAMPLE_ROWS], layout)
    columns = grid.encode(header, (cells for _, cells in rows[layout.header is not False :]))
    declarations = dict.fromkeys(textual, Declaration(compared="text"))
    declarations |= {at: Declaration(fault=fault) for at, fault in faults[name].items()}
    note = f"Read the sheet {name!r}, the only one that holds a table. `sheet` chooses another."
    return Grid(columns, declarations, notes=() if name == names[0] else (note,))


def _archive(data: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(_BROKEN) from None
    files.require_size(sum(entry.file_size for entry in archive.infolist()))
    return archive


def _inspected(archive: zipfile.ZipFile, name: str, layout: Layout) -> dict[int, str]:
    """Refuse a sheet that would exhaust memory, and give the faults of its columns."""
    try:
        entries = {entry.lower(): entry for entry in archive.namelist()}
        book = archive.read(entries["xl/workbook.xml"])
        sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
        sheet = next(each for each in sheets if each.get("name") == name)
        link = next(value for key, value in sheet.items() if key.endswith("}id"))
        links = ElementTree.fromstring(archive.read(entries["xl/_rels/workbook.xml.rels"]))
        target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
        xml = archive.read(entries["xl/" + target.lower().removeprefix("/").removeprefix("xl/")])
    except Exception:  # a damaged archive or XML fails in many ways, with no common error
        raise InputError(_BROKEN) from None
    _require_small(xml)
    formulas = [each for each in _FORMULA.finditer(xml) if int(each[2]) > layout.skip_rows]
    # A writer that cannot compute stores 0 for every formula, and asks for a full calculation.
    zeros = re.search(rb'fullCalcOnLoad="(1|true)"', book) and all(
        each[4] in (None, b"", b"0") for each in formulas
    )
    return {
        _position(each[1]): (
            f"Cell {(each[1] + each[2]).decode()} has a formula without a saved value. Open the "
            "workbook in a spreadsheet, recalculate it, and save it again."
        )
        for each in reversed(formulas)
        if zeros or (not each[4] and b't="str"' not in each[3])
    }


def _require_small(xml: bytes) -> None:
    """Calamine fills the rectangle around a sheet's cells."""
    height, letters = 0, {b"A"}
    for cell in _CELL.finditer(xml):
        letters.add(cell[1])
        height = max(height, int(cell[2]))
    last = max(letters, key=_position)
    if height * (_position(last) + 1) > MAX_SHEET_CELLS:
        raise LimitError(
            f"A sheet reaches to cell {last.decode()}{height}, past the limit of "
            f"{MAX_SHEET_CELLS:,} cells. Delete stray cells, or save the table as CSV."
        )


def _position(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _chosen(names: list[str], sheet: str | int | None) -> list[str]:
    if not names:
        raise InputError(_BROKEN)
    if sheet is None or sheet in names:
        return [] if sheet is None else [str(sheet)]
    first = 1 if isinstance(sheet, str) else 0  # a typed number counts from 1
    if str(sheet).isdecimal() and 0 <= (at := int(sheet) - first) < len(names):
        return [names[at]]
    raise unknown("sheet", sheet, names)


def _rows(sheet: Any, layout: Layout) -> tuple[list[tuple[int, list[str]]], set[int]]:
    """The rows that are not blank, each after its number, and the columns with numerals as text."""
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_text, row)) for row in values]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:  # a cell merged downwards holds for each row
                row[left] = rows[top][left]
    numbered = enumerate(rows[layout.skip_rows :], layout.skip_rows + 1)
    texts = {(at, cell) for row in values for at, cell in enumerate(row) if isinstance(cell, str)}
    textual = {at for at, cell in texts if number(tidy(cell)) is not None}
    return [(line, cells) for line, cells in numbered if any(map(str.strip, cells))], textual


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
