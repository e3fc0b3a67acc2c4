"""Clauses in files: DIMACS, or one set on each line."""

import json
import re
from typing import Any

from logicred.discernibility.function import DiscernibilityFunction
from logicred.errors import InputError, LimitError
from logicred.formats import files, grid
from logicred.formats.files import FilePath
from logicred.runtime.docstrings import with_shared_parameters
from logicred.sets import bitsets
from logicred.tables.cells import tidy

DIMACS_SUFFIXES = ("cnf", "dimacs")
CLAUSE_FORMATS = (*DIMACS_SUFFIXES, "sets")
MAX_ENTRIES = 1 << 31

_WORD = re.compile(r'"((?:[^"\\]|\\.)*+)"|([^\s,]+)')


@with_shared_parameters
def read_clauses(path: FilePath, *, file_format: str | None = None) -> DiscernibilityFunction:
    """Read a monotone CNF: DIMACS for .cnf and .dimacs, and otherwise one set on each line.

    Parameters
    ----------
    path : str or path
        The file, or "-" for standard input. It may be packed as .gz.
    file_format : str, optional
        "cnf", "dimacs" or "sets", to override the suffix.
    """
    with files.naming(path):
        text, _ = files.decode(files.read_bytes(path))
        dimacs = (file_format or files.suffix_of(path)) in DIMACS_SUFFIXES
        clauses, names = _dimacs(text) if dimacs else _sets(text)
        if len(names) > grid.MAX_COLUMNS or len(names) * len(clauses) > MAX_ENTRIES:
            raise _too_large()
        return DiscernibilityFunction.from_clauses(clauses, attributes=names)


def write_clauses(function: DiscernibilityFunction, path: FilePath) -> None:
    """Write a function in the form that `read_clauses` expects for this suffix.

    Parameters
    ----------
    function : DiscernibilityFunction
        The clauses to save, with the names of their attributes.
    path : str or path
        The file to create or replace. It is packed if its name ends in .gz.
    """
    dimacs = files.suffix_of(path) in DIMACS_SUFFIXES
    with files.writing(path) as stream:
        stream.write(function.to_dimacs() if dimacs else sets_text(function))


def sets_text(function: DiscernibilityFunction) -> str:
    """One clause on each line. Hitting-set tools read numbers, so attributes count from 1."""
    labels = function.attributes
    if not all(name.isascii() and name.isdecimal() for name in labels):
        labels = tuple(str(at + 1) for at in range(len(labels)))
    lines = [" ".join(one) + "\n" for one in bitsets.to_names(function.packed, labels)]
    return "".join(lines) or "# no clauses\n"


def _too_large() -> LimitError:
    return LimitError(
        f"A clause file is limited to {grid.MAX_COLUMNS:,} variables, and to {MAX_ENTRIES:,} "
        "variables times clauses. Cut it down."
    )


def content_lines(text: str) -> list[str]:
    lines = map(tidy, grid.lines_of(text))
    return [line for line in lines if line and not line.startswith("#")]


def words(line: str) -> list[str]:
    return [quoted or bare for quoted, bare in _WORD.findall(line)]


def _sets(text: str) -> tuple[list[list[str]], list[str]]:
    for at, line in enumerate(grid.lines_of(text), 1):
        if re.match(r'\s*(\[|\{\s*"[^"]*"\s*:)', line):
            raise InputError(
                f"This looks like JSON at line {at}. Write one set on each line, like 1 2 5."
            )
    clauses = [words(re.sub(r"^\{(.*)\}$", r"\1", line)) for line in content_lines(text)]
    names = list(dict.fromkeys(name for clause in clauses for name in clause))
    if all(name.isdecimal() for name in names):
        names.sort(key=lambda name: (len(name), name))
    return clauses, names


def _dimacs(text: str) -> tuple[list[list[str]], list[str]]:
    labels: dict[int, str] = {}
    declared = None
    clauses: list[list[int]] = [[]]
    for at, line in enumerate(map(str.strip, grid.lines_of(text)), 1):
        if match := re.fullmatch(r'c var ([0-9]{1,9}) (".*")', line):
            labels[int(match[1])] = str(parse_json(match[2]))
        elif match := re.fullmatch(r"p\s+cnf\s+([0-9]{1,9})\s+([0-9]{1,9})", line):
            declared = int(match[1]), int(match[2])
        elif line == "%":  # SATLIB's end mark
            break
        elif line and not line.startswith("c"):
            for word in line.split():
                if not (
                    declared and re.fullmatch(r"[0-9]{1,9}", word) and int(word) <= declared[0]
                ):
                    raise InputError(
                        f"Line {at} has {word[:20]!r}. After the line 'p cnf', clauses must be "
                        "declared variables, none negated, each clause ending in 0."
                    )
                if int(word):
                    clauses[-1].append(int(word))
                else:
                    clauses.append([])
    if not clauses[-1]:
        clauses.pop()
    if declared is None or declared[1] != len(clauses):
        raise InputError(
            f"The file has {len(clauses)} clauses, and no line 'p cnf' that says so. "
            "Check that it is whole."
        )
    if declared[0] > grid.MAX_COLUMNS:
        raise _too_large()
    names = [labels.get(number, str(number)) for number in range(1, declared[0] + 1)]
    return [[names[number - 1] for number in clause] for clause in clauses], names


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON ({error}). Mend it.") from None
