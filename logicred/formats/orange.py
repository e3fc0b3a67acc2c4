"""Orange's .tab: names, then a line of types and a line of roles, or flags before each name."""

import re
from dataclasses import replace
from itertools import islice

from logicred.formats import delimited, grid
from logicred.formats.grid import Grid, Layout
from logicred.tables.cells import tidy

_MISSING_MARKS = ("", "?", "nan", ".", "NA", "~")
_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|text|time|numeric|categorical|.+ .+")
_ROLE = re.compile(r"[cimw]|class|ignore|meta|weight|.+=.*")
_FLAGGED_NAME = re.compile(r"([cimwCDST]{1,3})#(.*)", re.DOTALL)


def read_text(text: str, layout: Layout) -> Grid:
    head = [line.rstrip("\r\n").split("\t") for line in islice(grid.lines_of(text), 3)]
    layout = replace(layout, delimiter=layout.delimiter or "tab")
    if len(head) == 3 and _are_types_and_roles(head[1], head[2]):
        # Blank lines in their place keep the line numbers of messages right.
        lines = grid.lines_of(text)
        table = delimited.read_text(
            "".join([next(islice(lines, 1)), "\n\n", *islice(lines, 2, None)]), layout
        )
        types, roles = ([*line, *[""] * len(table.columns)] for line in head[1:])
        flags = [
            "".join(word[0] for word in role.replace("\\ ", "").split() if "=" not in word)
            + "S" * (kind.strip() in ("s", "string", "text"))
            for kind, role in zip(types, roles, strict=False)
        ]
        return _with_roles(table, flags)
    table = delimited.read_text(text, layout)
    matches = [_FLAGGED_NAME.fullmatch(column.name) for column in table.columns]
    if not any(matches):
        return table
    named = zip(table.columns, matches, strict=True)
    columns = [replace(each, name=tidy(match[2])) if match else each for each, match in named]
    return _with_roles(
        replace(table, columns=columns), [match[1] if match else "" for match in matches]
    )


def _are_types_and_roles(types: list[str], roles: list[str]) -> bool:
    words = [word for role in roles for word in role.replace("\\ ", "").split()]
    typed = all(_TYPE.fullmatch(kind.strip()) for kind in types)
    return typed and all(map(_ROLE.fullmatch, words)) and bool(words or grid.filled(types))


def _with_roles(table: Grid, flags: list[str]) -> Grid:
    flagged = [(column.name, set(each)) for column, each in zip(table.columns, flags, strict=False)]
    return replace(
        table,
        declared=True,
        decisions=tuple(name for name, own in flagged if "c" in own),
        ignored=tuple(name for name, own in flagged if own & set("imwS") and "c" not in own),
        missing_marks=_MISSING_MARKS,
    )
