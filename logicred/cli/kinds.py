"""The options that choose a kind. Each kind declares its own."""

import inspect
from typing import Any

import click

from logicred.cli.given import refuse
from logicred.cli.source import Source
from logicred.errors import InputError
from logicred.kinds import KINDS
from logicred.kinds.kind import Kind, options_of

_OPTIONS = {each.flag: each for kind in KINDS.values() for each in options_of(kind).values()}

KIND_OPTIONS = {
    "kind": click.option(
        "--kind",
        type=click.Choice(list(KINDS)),
        metavar="KIND",
        help=f"What to keep: {', '.join(KINDS)}.",
    )
} | {
    flag: click.option(
        f"--{flag.replace('_', '-')}",
        type=int if each.takes == "row" else str,
        multiple=each.takes == "classes",
        metavar=each.metavar,
        help=each.help,
    )
    for flag, each in _OPTIONS.items()
}


def chosen_kind(source: Source, kind: str | None, **values: Any) -> Kind | None:
    """The kind that was named, or the first that takes most of the given options, if any."""
    given = {flag: value for flag, value in values.items() if value not in (None, ())}
    taken = {
        name: len(given.keys() & {own.flag for own in options_of(each).values()})
        for name, each in KINDS.items()
    }
    name = kind or (max(taken, key=taken.__getitem__) if given else None)
    if name != "dominance":
        refuse(["decreasing"], "has an effect only with --kind dominance")
    if name is None:
        return None
    read: dict[str, Any] = {"classes": source.classes, "row": source.object_at}
    declared, arguments = inspect.signature(KINDS[name]).parameters, {}
    for parameter, own in options_of(KINDS[name]).items():
        if own.flag in given:
            value = given.pop(own.flag)
            arguments[parameter] = read[own.takes](value) if own.takes in read else value
        elif declared[parameter].default is inspect.Parameter.empty:
            raise InputError(f"The kind {name} needs `{own.flag}`.")
    if given:
        raise InputError(f"The kind {name} takes no `{min(given)}`. Choose another `kind`.")
    return KINDS[name](**arguments)


def typed_parameters(source: Source, kind: Kind) -> dict[str, Any]:
    """A kind's parameters as the command line takes them: an object as its data row."""
    parameters: dict[str, Any] = dict(kind.parameters)
    for name, own in options_of(type(kind)).items():
        if own.takes == "row":
            parameters[own.flag] = source.numbering.one(parameters.pop(name))
    return parameters
