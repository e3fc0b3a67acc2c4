"""From a grid of text to a decision table: which rows and columns count, and in what role."""

import csv
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from logicred.errors import InputError
from logicred.formats.grid import Grid, Layout
from logicred.formats.odd_rows import Texts, header_is_data, odd_rows, starts_with_names
from logicred.formats.values import as_declared, interpreted, shows_decimal_commas, texts_of
from logicred.runtime.markup import counted
from logicred.tables.cells import tidy
from logicred.tables.column import Column
from logicred.tables.names import LAST, Names, listed, position_of, split_columns
from logicred.tables.table import DecisionTable, Missing


def table_of(
    grid: Grid,
    layout: Layout,
    marks: Collection[str],
    decision: str | int | None,
    ignore: Names,
    missing: Missing,
    spellings: str,
    unlabelled: str = "stop",
    nominal: Names = (),
) -> DecisionTable:
    columns = grid.columns if grid.declared else _without_blank_rows(grid.columns)
    if not columns or not len(columns[0].codes):
        raise InputError("There is a header but no data row. Export the file again.")
    names = [column.name for column in columns]
    cells = [Texts(column, texts_of(column, marks)) for column in columns]
    empty = {
        at for at, each in enumerate(cells) if not any(map(tidy, map(str, each.column.values)))
    }
    void = {at for at in empty if not names[at] or layout.header is False}
    inhabited = [each for at, each in enumerate(cells) if at not in void]
    if not grid.declared and layout.header is None and header_is_data(inhabited):
        raise InputError(
            "The first row looks like data, not like column names. Pass `header=False`, or "
            "`header=True` if these are the names."
        )
    if grid.headless and starts_with_names(inhabited):
        raise InputError(
            "Files with this suffix have no header, but the first row looks like column names. "
            "Pass `header=True`, or `header=False` if it is data."
        )
    decided = _decision(grid, decision, names)
    ignored = void | {at for key in split_names(ignore, names) for at in _with_levels(key, names)}
    ignored |= {at for at, name in enumerate(names) if name in grid.ignored and at != decided}
    notes = [*grid.notes, *_settle_unnamed(cells, ignored)]
    kept, last = split_columns(names, decided, ignored)
    if not kept:
        raise InputError("There is only one column, so there is no attribute. Check `delimiter`.")
    odd = {} if grid.declared or layout.odd_rows == "keep" else odd_rows(inhabited)
    notes += _settle_odd_rows(odd, layout)
    rows = np.delete(np.arange(len(columns[0].codes)), list(odd))

    cells = [each.without(list(odd)) for each in cells] if odd else cells
    commas = grid.decimal_comma and any(shows_decimal_commas(each.texts) for each in cells)

    def column_at(at: int) -> Column:
        texts = cells[at].texts
        if names[at] in grid.enumerated:
            return as_declared(columns[at], texts)
        textual = names[at] in grid.textual
        column = interpreted(columns[at], texts, spellings, decimal_comma=commas, textual=textual)
        return column.take(rows) if odd else column

    decision_column = None if last is None else column_at(last)
    attributes = list(map(column_at, kept))
    named = {at for key in split_names(nominal, names) for at in _with_levels(key, names)}
    table = DecisionTable.from_columns(
        attributes, decision_column, missing=missing, unlabelled=unlabelled,
        nominal=[names[at] for at in kept if at in named], source_rows=rows,
    )  # fmt: skip
    return replace(table, notes=(*notes, *table.notes))


def split_names(keys: Names, names: Sequence[str]) -> list[str | int]:
    """Names as people type them: a text that is no name may be a list, ``a,b`` or ``"a,b",c``."""
    found: list[str | int] = []
    known = set(names)
    for key in listed(keys):
        if not isinstance(key, str) or key in known:
            found.append(key)
        elif tidy(key) in known:
            found.append(tidy(key))
        else:
            parts = next(csv.reader([" ".join(key.splitlines())], skipinitialspace=True), [])
            found += filter(None, map(tidy, parts))
    return found


def _position(key: str | int, names: Sequence[str]) -> int:
    """A column by name, or by its number from 1 if that is typed as text."""
    if isinstance(key, str) and key not in names:
        key = tidy(key)
        if key not in names and key.isdecimal():
            if not 1 <= int(key) <= len(names):
                raise InputError(f"There is no column {key}: they are numbered 1 to {len(names)}.")
            return int(key) - 1
    return position_of(key, names, "column")


def _with_levels(key: str | int, names: Sequence[str]) -> list[int]:
    """A column or, for an attribute of several scales, its columns key@1, key@2 and so on."""
    levels = [at for at, name in enumerate(names) if name.rpartition("@")[:2] == (key, "@")]
    return levels if levels and key not in names else [_position(key, names)]


def _decision(grid: Grid, decision: str | int | None, names: Sequence[str]) -> int | None:
    if decision is None:
        return None
    if decision != LAST:
        return _position(decision, names)
    if len(grid.decisions) > 1:
        listing = ", ".join(map(repr, grid.decisions))
        raise InputError(
            f"The file declares the decisions {listing}. Choose one with `decision`, and leave "
            "the others out with `ignore`."
        )
    return names.index(grid.decisions[0]) if grid.decisions else LAST


def _without_blank_rows(columns: list[Column]) -> list[Column]:
    blank = np.ones(len(columns[0].codes), np.bool_)
    for column in columns:
        flags = np.array([not tidy(str(cell)) for cell in column.values], np.bool_)
        if not flags.any():
            return columns
        blank &= flags[column.codes]
    return [column.take(~blank).compacted() for column in columns]


def _settle_unnamed(cells: Sequence[Texts], ignored: set[int]) -> list[str]:
    """Leave out the row labels that pandas and R write without a name, and refuse other such."""
    notes = []
    for at, each in enumerate(cells):
        if each.column.name or at in ignored:
            continue
        if at or len(set(each.texts)) < len(each.column.codes):
            raise InputError(
                f"Column {at + 1} has values but no name. Name it, or leave it out with "
                f'`ignore="{at + 1}"`. If the header is further down, use `skip_rows`.'
            )
        ignored.add(at)
        notes.append("The first column has no name and labels the rows, so it is left out.")
    return notes


def _settle_odd_rows(odd: dict[int, str], layout: Layout) -> list[str]:
    findings = [f"data row {row + 1} looks like {what}" for row, what in odd.items()]
    if len(findings) > 4:
        findings[3:] = [f"{counted(len(findings) - 3, 'more row')} look odd too"]
    told = "; ".join(findings)
    if odd and layout.odd_rows == "stop":
        raise InputError(
            f'D{told[1:]}. Mend the file, or pass `odd_rows="drop"` to leave such rows out, or '
            '`odd_rows="keep"` if they are data.'
            + " For a title above the header, use `skip_rows`."
            * (0 in odd)
        )
    return [f"Dropped {counted(len(odd), 'row')}: {told}."] if odd else []
