"""The command line. It reads files and options, calls the library, and prints."""

import os
import sys
from typing import Any

import click

from logicred import __version__
from logicred.cli import cnf, enumeration, minimum, rules, scales, update, verification
from logicred.cli.output import BAD_INPUT, INTERRUPTED, OUT_OF_TIME, note
from logicred.errors import LogicredError, OutOfTime


class _Commands(click.Group):
    """Turns every way of ending into one line and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        except LogicredError as error:
            note(str(error), "Error")
            status = OUT_OF_TIME if isinstance(error, OutOfTime) else BAD_INPUT
        except MemoryError:
            note("The job needs more memory than there is. Narrow it, or use fewer rows.", "Error")
            status = BAD_INPUT
        except KeyboardInterrupt:
            note("Interrupted.")
            status = INTERRUPTED
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
            status = 0
        except OSError as error:
            note(f"Cannot write the output: {error.strerror}.", "Error")
            status = BAD_INPUT
        ctx.exit(status)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="logicred")
def commands() -> None:
    """Exact rough-set attribute reduction.

    Exit status: 0 done, 1 a verified claim is false, 2 bad input, 3 out of time, 130 interrupted.

    \b
    Example:
      logicred reducts examples/tables/iris.csv
    """


for _command in (
    enumeration.reducts, cnf.core, cnf.matrix, minimum.minimum, verification.verify, rules.rules,
    update.update, scales.scales,
):  # fmt: skip
    commands.add_command(_command)


def main() -> None:
    # Names come out as they went in, whatever the locale.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        commands(prog_name="logicred")
    except SystemExit as ending:
        if ending.code == INTERRUPTED:  # do not wait for a thread that is still compiling
            os._exit(INTERRUPTED)
        raise
