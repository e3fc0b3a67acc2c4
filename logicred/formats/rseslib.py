"""Rseslib's tables: a header of attributes and their roles, in the file or in a .hdr beside it."""

import re
from collections.abc import Iterator
from pathlib import Path

from logicred.errors import InputError
from logicred.formats import grid
from logicred.formats.files import decode, read_bytes
from logicred.formats.grid import Grid, Layout
from logicred.tables.cells import tidy

_WORD = re.compile(r'"([^"]*)"|([^\s,]+)')
_KEYWORDS = ("conditional", "decision", "text", "numeric", "nominal", "skip")


def has_header(text: str) -> bool:
    return bool(re.match(r"(?:\s|#[^\r\n]*+)*+\\b", text))


def header_file(layout: Layout) -> Path | None:
    if layout.path is None:
        return None
    beside = (layout.path.with_suffix(suffix) for suffix in (".hdr", ".HDR"))
    return next((path for path in beside if path.is_file()), None)


def read_text(text: str, layout: Layout) -> Grid:
    lines = header = _lines(text)
    if not has_header(text):
        if (beside := header_file(layout)) is None:
            raise InputError("There is no \\beginheader in the file, and no .hdr file beside it.")
        header = _lines(decode(read_bytes(beside)))
    roles: list[tuple[str, set[str]]] = []
    marks = ["?"]
    for at, line in header:
        if line.startswith("\\e"):
            break
        name, *words = _words(line.partition("{")[0]) or [""]
        if name.lower() == "missing_value":
            marks += words
        elif not line.startswith("\\b"):
            roles.append((tidy(name), _keywords(words, at)))
    if not roles:
        raise InputError("The header declares no attribute. Check that the file is whole.")

    def rows() -> Iterator[list[str]]:
        for at, line in lines:
            if len(cells := _words(line)) != len(roles):
                raise grid.ragged(at, len(cells), len(roles))
            yield cells

    return Grid(
        grid.encode([name for name, _ in roles], rows()),
        declared=True,
        decisions=tuple(name for name, own in roles if "decision" in own and "skip" not in own),
        ignored=tuple(name for name, own in roles if own & {"skip", "text"}),
        missing_marks=tuple(marks),
    )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    stripped = enumerate((line.strip() for line in grid.lines_of(text)), 1)
    return ((at, line) for at, line in stripped if line and not line.startswith("#"))


def _words(line: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(line)]


def _keywords(words: list[str], line: int) -> set[str]:
    """Rseslib lets a keyword be cut short, as in "d" for decision."""
    found = [{each for each in _KEYWORDS if each.startswith(word.lower())} for word in words]
    if not found or not all(found):
        raise InputError(
            f"Line {line} of the header must be a name followed by some of: "
            f"{', '.join(_KEYWORDS)}. Mend it."
        )
    return set().union(*found)
