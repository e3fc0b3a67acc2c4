"""LERS: ``< a a x d >`` gives each column's use, ``[ names ]`` their names, and values follow.

Blanks and line ends alike separate the values. Lost values (``?``), those that do not matter
(``*``) and those of the concept (``-``) are all missing cells here.
"""

import re

from logicred.errors import InputError
from logicred.formats import grid
from logicred.formats.grid import Declaration, Grid, Layout
from logicred.tables.cells import tidy

_HEADER = re.compile(r"\s*<([adx\s]+)>\s*\[([^\]]*)\]", re.IGNORECASE)
_COMMENT = re.compile(r"![^\r\n]*")
_USES = {"a": Declaration(), "d": Declaration(use="decision"), "x": Declaration(use="ignored")}


def opens(text: str) -> bool:
    return bool(re.match(r"(?i)(?:\s|![^\r\n]*+)*+<[adx\s]++>(?:\s|![^\r\n]*+)*+\[", text))


def read_text(text: str, layout: Layout) -> Grid:
    if not (header := _HEADER.match(text := _COMMENT.sub("", text))):
        raise InputError("A LERS file opens with < a a d > and then [ the names ]. Mend it.")
    uses, names = "".join(header[1].lower().split()), header[2].split()
    if len(uses) != len(names) or not names:
        raise InputError(f"The header has {len(uses)} letters for {len(names)} names. Mend it.")
    body = re.sub(r"[^\r\n]", "", header[0]) + text[header.end() :]  # the lines keep their numbers
    rows = [(at, line.split()) for at, line in grid.numbered_lines(body, "!")]
    cells = [cell for _, row in rows for cell in row]
    if not len(cells) % len(names):
        starts = range(0, len(cells), len(names))
        rows = [(0, cells[start : start + len(names)]) for start in starts]
    attributes = [(tidy(name), _USES[use]) for name, use in zip(names, uses, strict=True)]
    return Grid.declared(attributes, rows, "?*-")
