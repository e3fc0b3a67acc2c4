"""Results to the output as text, JSON or CSV, notes to standard error, and the exit status."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from fractions import Fraction
from typing import Any, TextIO, TypeVar

import click

from logicred.errors import Interrupted
from logicred.formats.writing import write_csv
from logicred.kinds.kind import Kind
from logicred.runtime import markup
from logicred.runtime.deadline import Stop
from logicred.solving.results import Result

DONE, REFUTED, BAD_INPUT, OUT_OF_TIME, INTERRUPTED = 0, 1, 2, 3, 130

Answer = TypeVar("Answer", bound=Result)

_FLAGS = {"header=False": "--no-header", "header=True": "--header", "all_optima": "--all"}
_OPTION = re.compile(
    r"`(all_optima|beta|classes|costs|decision|delimiter|discretize|engine|exclude|header|ignore"
    r"|include|jobs|kind|limit|max_size|missing|na|odd_rows|sample|sheet|skip_rows|spellings|theta"
    r'|timeout)(?:="?(\w+)"?)?`'
)


@dataclass(frozen=True)
class Report:
    """One answer in the three formats."""

    text: Iterable[str]
    json: Callable[[], dict[str, Any]]
    csv: Iterable[Sequence[object]]


def note(message: str, label: str = "Note") -> None:
    """One line for the user, with the library's option names spelled as flags."""

    def flag(match: re.Match[str]) -> str:
        spelled = f"--{match[1].replace('_', '-')} {match[2] or ''}".rstrip()
        return _FLAGS.get(match[0].strip("`"), spelled)

    click.echo(f"{label}: {markup.printable(_OPTION.sub(flag, message))}", err=True)


def or_partial(compute: Callable[[], Answer]) -> Answer:
    """The result or, after Ctrl-C, what there is of it."""
    try:
        return compute()
    except Interrupted as interruption:
        if not isinstance(interruption.partial, Result):
            raise
        return interruption.partial  # type: ignore[return-value]


def status_of(stopped: Stop | None, *, refuted: bool = False) -> int:
    if stopped:
        reason = {"limit": "it stopped at `limit`", "timeout": "time ran out at `timeout`"}
        note(f"The answer is incomplete: {reason.get(stopped, 'it was interrupted')}.")
    if stopped == "interrupt":
        return INTERRUPTED
    return REFUTED if refuted else OUT_OF_TIME if stopped == "timeout" else DONE


def write(
    report: Report, form: str, heading: list[str], about: dict[str, Any], stream: TextIO
) -> None:
    if form == "json":
        stream.write("{\n" + json_members(about | report.json()) + "\n}\n")
    elif form == "csv":
        write_csv(report.csv, stream)
    else:
        stream.writelines(f"{line}\n" for lines in (heading, report.text) for line in lines)


def json_members(members: dict[str, Any]) -> str:
    return ",\n".join(f"  {dumps(name)}: {dumps(value)}" for name, value in members.items())


def dumps(value: object) -> str:
    return json.dumps(_plain(value), ensure_ascii=False)


def fields_of(result: object, *more: str) -> dict[str, Any]:
    """A result's public fields, and these properties of it."""
    assert is_dataclass(result)
    names = [each.name for each in fields(result) if each.name[0] != "_"]
    return {
        name: getattr(result, name) for name in (*names, *more) if name not in ("kind", "missing")
    }


def _plain(value: object) -> object:
    if isinstance(value, Fraction):
        text = markup.decimal(value)
        return text if "/" in text else json.loads(text)  # a number only where one is exact
    if isinstance(value, Kind):
        return value.name
    if is_dataclass(value):
        return _plain(fields_of(value))
    if isinstance(value, dict):
        return {str(name): _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple | frozenset):
        return list(map(_plain, sorted(value, key=str) if isinstance(value, frozenset) else value))
    exact = isinstance(value, str | int | None) or (isinstance(value, float) and value - value == 0)
    return value if exact else str(value)
