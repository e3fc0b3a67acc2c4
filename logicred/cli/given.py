"""Which options the user typed, so that one without an effect can be refused."""

from collections.abc import Iterable

import click

from logicred.errors import InputError


def typed(*names: str) -> list[str]:
    """Those of the running command's options that the user gave, even at their default value."""
    origin = click.get_current_context().get_parameter_source
    return [name for name in names if origin(name) == click.core.ParameterSource.COMMANDLINE]


def refuse(names: Iterable[str], reason: str) -> None:
    """Refuse any of these options that the user gave. The `reason` follows its flag."""
    given = typed(*names)
    for option in click.get_current_context().command.params:
        if option.name in given:
            flags = "/".join([option.opts[0], *option.secondary_opts])
            raise InputError(f"{flags} {reason}. Leave it out.")
