"""Claimed reducts in files: our own JSON or CSV, or one set on each line."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from logicred.errors import InputError
from logicred.formats import files
from logicred.formats.delimited import guarded
from logicred.formats.files import FilePath
from logicred.formats.hypergraphs import content_lines, parse_json, words
from logicred.formats.settings import RECORDED
from logicred.tables.cells import tidy

MINIMUM_COLUMNS = ["size", "cost", "optimal", "lower_bound"]
CORE_COLUMN = "core attribute"


@dataclass(frozen=True)
class Claims:
    """The claims of a file.

    Attributes
    ----------
    reducts : list[list[str]]
        The claimed reducts.
    core : list[str] or None
        The claimed core, if there is one.
    setting : dict[str, object]
        What our JSON records: the kind, its parameters, the reading of missing cells, the table's
        shape, and any discretization.
    """

    reducts: list[list[str]]
    core: list[str] | None = None
    setting: dict[str, Any] = field(default_factory=dict)


def read_claims(path: FilePath, attributes: Sequence[str]) -> Claims:
    """Read claimed reducts: our own JSON or CSV, a JSON list of lists, or one set on each line.

    Parameters
    ----------
    path : str or path
        The file.
    attributes : Sequence[str]
        The names of the table's attributes, which settle how a line is split.

    Returns
    -------
    Claims
        The claims.
    """
    with files.naming(path):
        text, _ = files.decode(files.read_bytes(path))
        if files.suffix_of(path) == "json":
            return _json_claims(text)
        plain = {guarded(name): name for name in attributes}
        header, *rows = [[plain.get(cell, cell) for cell in row] for row in _csv_rows(text)] or [[]]
        if header == [CORE_COLUMN]:
            return Claims([], [row[0] for row in rows])
        if header[:1] == ["size"] and all(row[0].isdecimal() for row in rows):
            skipped = len(MINIMUM_COLUMNS) if header[:4] == MINIMUM_COLUMNS else 1
            return Claims(_flagged_claims(header[skipped:], [row[skipped:] for row in rows]))
        return Claims([_claim(line, attributes) for line in content_lines(text)])


def _json_claims(text: str) -> Claims:
    def is_set(value: object) -> bool:
        return isinstance(value, list) and all(isinstance(name, str) for name in value)

    content = parse_json(text)
    fields: dict[str, Any] = content if isinstance(content, dict) else {"reducts": content}
    core = fields.get("core")
    single = [fields.get("attributes")] if core is None else []
    claims = fields.get("reducts", fields.get("optima") or single)
    if not (
        isinstance(claims, list) and all(map(is_set, claims)) and (core is None or is_set(core))
    ):
        raise InputError('The claims must be lists of names, as in {"reducts": [["a", "b"]]}.')
    setting = {name: value for name, value in fields.items() if name in RECORDED}
    return Claims(claims, core, setting)


def _csv_rows(text: str) -> list[list[str]]:
    try:
        rows = csv.reader(io.StringIO(text, newline=""))
        return [list(map(tidy, row)) for row in rows if any(row)]
    except csv.Error:
        return []


def _flagged_claims(names: list[str], rows: list[list[str]]) -> list[list[str]]:
    claims = []
    for number, flags in enumerate(rows, 1):
        if len(flags) != len(names) or not set(flags) <= {"0", "1"}:
            raise InputError(f"Data row {number} must have a 0 or a 1 for each attribute. Mend it.")
        claims.append([name for name, flag in zip(names, flags, strict=True) if flag == "1"])
    return claims


def _claim(line: str, attributes: Sequence[str]) -> list[str]:
    """A set as ``{a, b}``, ``a,b`` or ``a b``, whichever way gives names of the table."""
    inner = line[1:-1] if line[0] + line[-1] in ("{}", "[]") and line not in attributes else line
    by_commas = [name for row in _csv_rows(re.sub(r',\s+"', ',"', inner)) for name in row if name]
    for names in ([inner], by_commas, words(inner)):
        if set(names) <= set(attributes):
            return names
    return by_commas if "," in inner else words(inner)
