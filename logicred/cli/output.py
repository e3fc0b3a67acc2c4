"""Where an answer goes, and in which format."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, TextIO

from logicred.cli.heading import Heading
from logicred.cli.messages import is_closed_pipe, tell, with_flags
from logicred.errors import InputError
from logicred.formats import files
from logicred.formats.writing import write_csv
from logicred.kinds.kind import Kind
from logicred.runtime import markup, progress
from logicred.solving.results import Result

_FORMAT_OF_SUFFIX = {
    "json": "json", "csv": "csv", "tex": "latex", "html": "html", "htm": "html", "cnf": "dimacs",
    "dimacs": "dimacs", "sets": "sets",
}  # fmt: skip
_NEVER_WRITTEN = ("tsv", "xlsx", "xls", "parquet", "arff", "xml", "yaml", "pdf", "png", "svg")


@dataclass(frozen=True)
class Report:
    """One answer in the three common formats. Only the one that is asked for is worked out."""

    text: Iterable[str]
    json: Callable[[], dict[str, Any]]
    csv: Iterable[Sequence[object]]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Output:
    """A stream and its format. Text shows the first `most` items of a list, or all for None."""

    stream: TextIO
    format: str
    most: int | None

    def text_of(self, result: Result) -> Iterator[str]:
        yield result.summary()
        yield from result.lines(self.most)

    def emit(self, heading: Heading, report: Report) -> None:
        with until_closed():
            self.begin(heading)
            self.end(report)

    def begin(self, heading: Heading) -> None:
        if self.format == "json":
            self.stream.write("{\n")
            for name, value in heading.members().items():
                self.stream.write(f"  {dumps(name)}: {dumps(value)},\n")
        elif self.format == "text":
            self.write_lines(heading.lines())

    def end(self, report: Report) -> None:
        notes = list(map(with_flags, report.notes))
        if self.format == "json":
            members = _json_members(report.json() | {"notes": notes})
            with progress.writing(members, self.stream, "{:,} items".format) as parts:
                self.stream.writelines(parts)
        elif self.format == "csv":
            write_csv(report.csv, self.stream)
        else:
            self.write_lines(report.text)
            if self.most is None and self.format == "text":
                self.write_lines(f"Note: {markup.printable(note)}" for note in notes)
        self.stream.flush()
        for note in notes:
            tell(note)

    def write_lines(self, lines: Iterable[str]) -> None:
        with progress.writing(lines, self.stream, "{:,} lines".format) as watched:
            self.stream.writelines(f"{line}\n" for line in watched)


@contextmanager
def opened(path: str | None, given: str | None, formats: Sequence[str]) -> Iterator[Output]:
    """Standard output, or a file that is written whole or not at all."""
    if path is not None and path != "-":
        chosen = given or _format_of(path, formats)
        with until_closed(), files.writing(path) as stream:
            yield Output(stream, chosen, None)
    elif sys.stdout is None:
        raise InputError("Standard output is closed. Name a file with --output.")
    else:
        yield Output(sys.stdout, given or "text", markup.SHOWN)


@contextmanager
def until_closed() -> Iterator[None]:
    """A reader that has left ends the writing, and nothing else."""
    try:
        yield
    except OSError as error:
        if not is_closed_pipe(error):
            raise


def require_apart(read: Iterable[str | None], written: Iterable[str | None]) -> None:
    """Refuse, before any work, files that cannot be written or that would overwrite another."""
    taken = {Path(name).resolve() for name in read if name and name != "-"}
    for name in written:
        if not name or name == "-" or (Path(name).exists() and not Path(name).is_file()):
            continue
        if (target := Path(name).resolve()) in taken:
            raise InputError(f"{name} would be overwritten while it is in use. Pick another name.")
        if not target.parent.is_dir():
            raise InputError(f"Cannot write {name}: its folder does not exist.")
        taken.add(target)


def flags_of(chosen: Iterable[str], names: Sequence[str]) -> list[int]:
    """A set as CSV has it."""
    return list(map(int, map(set(chosen).__contains__, names)))


def dumps(value: object) -> str:
    return json.dumps(_plain(value), ensure_ascii=False)


def fields_of(result: object, *more: str) -> dict[str, Any]:
    """A result's public fields, and these properties of it. The heading has the others."""
    assert is_dataclass(result)
    names = [each.name for each in fields(result) if each.name[0] != "_"]
    shared = ("kind", "missing", "notes")
    return {name: getattr(result, name) for name in (*names, *more) if name not in shared}


def _format_of(path: str, formats: Sequence[str]) -> str:
    suffix = files.suffix_of(path)
    chosen = _FORMAT_OF_SUFFIX.get(suffix, "text")
    if chosen not in formats or suffix in _NEVER_WRITTEN:
        known = ", ".join(f".{name}" for name, form in _FORMAT_OF_SUFFIX.items() if form in formats)
        raise InputError(
            f"This command cannot write .{suffix}. Use .txt, {known}, or choose with --format."
        )
    return chosen


def _json_members(members: dict[str, Any]) -> Iterator[str]:
    """The rest of an object. A member that is an iterator is written item by item."""
    for number, (name, value) in enumerate(members.items()):
        yield ",\n" * bool(number) + f"  {dumps(name)}: "
        if isinstance(value, Iterator):
            yield "["
            yield from (", " * bool(at) + dumps(item) for at, item in enumerate(value))
            yield "]"
        else:
            yield dumps(value)
    yield "\n}\n"


def _plain(value: object) -> object:
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, list | tuple | frozenset):
        return list(map(_plain, sorted(value, key=str) if isinstance(value, frozenset) else value))
    if isinstance(value, dict):
        return {str(name): _plain(each) for name, each in value.items()}
    if isinstance(value, Fraction):
        text = markup.decimal(value)
        return text if "/" in text else json.loads(text)  # a number only where one is exact
    if isinstance(value, Kind):
        return value.name
    if is_dataclass(value):
        return _plain(fields_of(value))
    return value if isinstance(value, float) and value - value == 0 else str(value)
