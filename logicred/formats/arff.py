"""Weka's ARFF, and KEEL's dialect of it, which adds ``@inputs``, ``@outputs`` and ``<null>``."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

from logicred.errors import InputError
from logicred.formats import grid
from logicred.formats.files import decode
from logicred.formats.grid import Grid, Layout, Row
from logicred.tables.cells import number, tidy
from logicred.tables.column import Column

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NAME = re.compile(rf"\s*({_QUOTED}|[^\s{{]+)\s*(.*)", re.DOTALL)
_CELL = re.compile(
    rf"""[ ]*+(?:({_QUOTED})[ ]*+|((?!['"])[^,\t%]*+))(\t\s*+,?|,\t*+|%.*|$)""", re.DOTALL
)
_SPARSE_CELL = re.compile(
    rf"""\s*+([0-9]{{1,9}})\s++(?:({_QUOTED})\s*+|((?!['"])[^,}}]*+))([,}}])"""
)
_LIST = re.compile(rf"\{{((?:\s*+(?:{_QUOTED}|[^,}}]*+)\s*+,?)*+)\}}")
_WORD = re.compile(rf"({_QUOTED})|([^\s,]+)")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_TYPES = ("numeric", "real", "integer", "string", "date")


@dataclass(frozen=True)
class _Attribute:
    name: str
    values: tuple[str | None, ...] | None  # None unless they are enumerated


def read(data: bytes, layout: Layout) -> Grid:
    return read_text(decode(data))


def read_text(text: str) -> Grid:
    stripped = enumerate((line.strip() for line in grid.lines_of(text)), 1)
    lines = ((at, line) for at, line in stripped if line and not line.startswith("%"))
    attributes: list[_Attribute] = []
    roles: dict[str, list[str]] = {}
    for at, line in lines:
        keyword, rest = [*line.split(None, 1), ""][:2]
        keyword = keyword.lower()
        if keyword == "@data" and attributes:
            break
        if keyword == "@attribute":
            attributes.append(_attribute(_with_continuation(rest, lines), at))
            grid.require_shape(1, len(attributes))
        elif keyword.removesuffix("s") in ("@input", "@output"):
            roles[keyword.removesuffix("s")] = [tidy(name or "") for name in _cells(rest, at)]
        elif keyword != "@relation":
            raise InputError(f"Line {at} should be an @attribute, or @data after them. Mend it.")
    else:
        raise InputError("There is no @data line. Check that the file is whole, and is ARFF.")
    names = [attribute.name for attribute in attributes]
    grid.require_shape(text.count("\n{"), len(names))  # sparse rows are short, however wide
    columns = list(map(_as_declared, attributes, grid.encode(names, _rows(lines, attributes))))
    used = {*roles.get("@input", names), *roles.get("@output", names[-1:])}
    if strange := sorted(used - set(names)):
        raise InputError(f"@inputs or @outputs names {strange[0]!r}, which is no @attribute.")
    return Grid(
        columns,
        declared=True,
        decisions=tuple(roles.get("@output", ())),
        ignored=tuple(name for name in names if name not in used),
        missing_marks=(),
        enumerated=frozenset(each.name for each in attributes if each.values is not None),
    )


def write(columns: Sequence[Column], stream: TextIO) -> None:
    """Write columns of text, in which None is missing."""
    stream.write("@relation reduced\n\n")
    spelled = []
    for column in columns:
        present = [str(value) for value in column.present_values() if value is not None]
        numeric = all(number(value) is not None for value in present)
        kind = "numeric" if numeric else "{" + ",".join(map(_quoted, present)) + "}"
        stream.write(f"@attribute {_quoted(column.name)} {kind}\n")
        spelled.append(
            column.recoded("?" if each is None else _quoted(str(each)) for each in column.values)
        )
    stream.write("\n@data\n")
    for row in zip(*map(Column.cells, spelled), strict=True):
        stream.write(",".join(map(str, row)) + "\n")


def _attribute(declaration: str, line: int) -> _Attribute:
    if (match := _NAME.fullmatch(declaration)) and match[2]:
        name, kind = tidy(_unquoted(match[1])), match[2]
        if values := _LIST.match(kind):
            return _Attribute(name, tuple(_cells(values[1].strip(), line)))
        if kind.lower().startswith(_TYPES):
            return _Attribute(name, None)
    raise InputError(
        f"Line {line} must give a name and then numeric, string, date or {{a list of values}}. "
        "Quote a name that has spaces."
    )


def _with_continuation(declaration: str, lines: Iterator[tuple[int, str]]) -> str:
    """A list of values may run over several lines."""
    parts, match = [declaration], _NAME.fullmatch(declaration)
    if match and match[2].startswith("{"):
        while "}" not in parts[-1] and (following := next(lines, None)):
            parts.append(following[1])
    return " ".join(parts)


def _rows(lines: Iterator[tuple[int, str]], attributes: list[_Attribute]) -> Iterator[Row]:
    # What a sparse row leaves out is 0, which for an enumeration means its first value.
    zeros = [each.values[0] if each.values else "0" for each in attributes]
    for at, line in lines:
        if line.startswith("{"):
            cells = _sparse_cells(line, at, zeros)
        elif len(attributes) > 1 and not re.search(r"[,\t%]", re.sub(_QUOTED, "", line)):
            cells = [_cell(word[1], word[2]) for word in _WORD.finditer(line)]  # by spaces alone
        else:
            cells = _cells(line, at)
        if re.fullmatch(r"\{[0-9.]+\}", cells[-1] or "") and len(cells) == len(attributes) + 1:
            raise InputError(f"Line {at} has a weight, which reducts cannot use. Remove it.")
        if len(cells) < len(attributes) or any(cells[len(attributes) :]):
            raise grid.ragged(at, len(cells), len(attributes))
        yield cells[: len(attributes)]


def _cells(text: str, line: int) -> list[str | None]:
    if not re.search(r"""['"%\t]""", text):
        return [_cell(None, bare) for bare in text.split(",")]
    cells, position = [], 0
    while match := _CELL.match(text, position):
        cells.append(_cell(match[1], match[2]))
        if match[3][:1] not in (",", "\t") or text[match.end() :][:1] == "%":
            return cells
        position = match.end()
    raise InputError(f"Line {line} has a quote that is not closed, or text after one. Mend it.")


def _sparse_cells(text: str, line: int, zeros: Row) -> list[str | None]:
    cells = list(zeros)
    position, closed = (text.index("}") + 1, True) if re.match(r"\{\s*\}", text) else (1, False)
    while (
        not closed and (match := _SPARSE_CELL.match(text, position)) and int(match[1]) < len(cells)
    ):
        cells[int(match[1])] = _cell(match[2], match[3])
        position, closed = match.end(), match[4] == "}"
    if not closed or text[position:].strip()[:1] not in ("", "%"):
        raise InputError(
            f"Line {line} must be a sparse row such as {{0 x, 3 y}}, with positions below "
            f"{len(cells)} and no weight. Mend it."
        )
    return cells


def _cell(quoted: str | None, bare: str | None) -> str | None:
    if quoted is not None:
        return _unquoted(quoted)
    text = (bare or "").strip()
    return None if text in ("", "?", "<null>") else text


def _unquoted(text: str) -> str:
    if not re.fullmatch(_QUOTED, text):
        return text
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1])


def _quoted(text: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_.+\-]+", text):
        return text
    for letter, character in {"\\": "\\", "'": "'", **_ESCAPES}.items():
        text = text.replace(character, "\\" + letter)
    return f"'{text}'"


def _as_declared(attribute: _Attribute, column: Column) -> Column:
    """The column with each value spelled as its declaration lists it, such as 1 for 1.0."""
    if attribute.values is None:
        return column
    listed = [value for value in attribute.values if value is not None]
    by_text = {tidy(value): value for value in listed}
    by_number = {number(text): value for text, value in by_text.items() if number(text) is not None}
    values = []
    for code, cell in enumerate(column.values):
        text = None if cell is None else tidy(str(cell))
        values.append(None if text is None else by_text.get(text, by_number.get(number(text))))
        if text is not None and values[-1] is None:
            raise InputError(
                f"Data row {(column.codes == code).argmax() + 1} has {cell!r} for "
                f"{attribute.name!r}, which its @attribute line does not list. Mend one of them."
            )
    return column.recoded(values)
