"""The options that commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeAlias

import click

from logicred.cli.job import KINDS, Job
from logicred.formats.hypergraphs import CLAUSE_FORMATS
from logicred.formats.odd_rows import ODD_ROWS
from logicred.formats.reading import READERS
from logicred.formats.values import SPELLINGS
from logicred.solving.optimization import DEFAULT_SECONDS
from logicred.tables.table import READINGS_OF_MISSING

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


def names(flag: str, help: str) -> Decorator:
    return click.option(flag, metavar="NAMES", multiple=True, help=help)


def path(flag: str, help: str) -> Decorator:
    return click.option(
        flag, metavar="FILE", type=click.Path(dir_okay=False, readable=False), help=help
    )


def choice(flag: str, choices: Any, help: str) -> Decorator:
    """An option whose default is its first choice."""
    first = next(iter(choices))
    return click.option(
        flag, type=click.Choice(list(choices)), default=first, show_default=True, help=help
    )


def timeout(default: float | None = None, help: str = "Stop after so many seconds.") -> Decorator:
    help += " Lift the limit with inf." if default else ""
    return click.option(
        "--timeout", type=float, metavar="SECONDS", default=default, show_default=True, help=help
    )


include = names("--include", "Only reducts with these attributes.")
exclude = names("--exclude", "Only reducts without these attributes.")
limit = click.option("--limit", type=int, metavar="N", help="Stop after any N.")
max_size = click.option("--max-size", type=int, metavar="N", help="At most N attributes.")
jobs = click.option("--jobs", type=int, metavar="N", help="Threads to use.  [default: every core]")

_TABLE = [
    click.option(
        "--decision",
        metavar="NAME",
        help="By name or number.  [default: the declared or last column]",
    ),
    click.option("--no-decision", is_flag=True, help="Every column is an attribute."),
    names("--ignore", "Columns to leave out, by name or number: a,b,3."),
    choice(
        "--missing",
        READINGS_OF_MISSING,
        "A missing cell is one more value, matches any, or drops its row.",
    ),
    click.option(
        "--discretize",
        metavar="RECIPE",
        help="Cut numbers: width:N, frequency:N, fuzzy:N, round:DIGITS or exact.",
    ),
]
_KIND = [
    click.option(
        "--kind",
        type=click.Choice(list(KINDS)),
        metavar="KIND",
        help=f"What to keep: {', '.join(KINDS)}.",
    ),
    click.option("--beta", metavar="SHARE", help="The precision, such as 0.75 or 3/4."),
    click.option(
        "--at", type=int, metavar="ROW", help="The data row that a local answer is about."
    ),
]
_CLASSES = [
    click.option("--theta", metavar="SHARE", help="The least confidence of a rule."),
    names("--classes", "The classes that matter."),
]
_FILE = [
    click.option("--na", metavar="TEXT", multiple=True, help="One more mark for missing cells."),
    click.option(
        "--delimiter", metavar="CHAR", help="Such as ';', tab or space.  [default: detected]"
    ),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row holds the names."
    ),
    click.option("--skip-rows", type=int, default=0, metavar="N", help="Lines above the header."),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number."),
    choice("--spellings", SPELLINGS, "What to do with values such as Yes and yes."),
    choice("--odd-rows", ODD_ROWS, "What to do with rows of units, totals or titles."),
    click.option(
        "--file-format",
        type=click.Choice([*READERS, *CLAUSE_FORMATS]),
        metavar="SUFFIX",
        help="Read FILE as if it had this suffix.",
    ),
]


def command(
    *own: Decorator, kinds: bool = True, formats: tuple[str, ...] = ()
) -> Callable[[Callable[..., int]], click.Command]:
    """Make a command of a function that takes a `Job` and then its own options."""
    output = [
        choice(
            "--format",
            ("text", "json", "csv", *formats),
            "Text is a summary; the others hold everything.",
        ),
        path("--output", "Write there, whole or not at all."),
    ]
    shared = [*output, *_TABLE, *(_KIND if kinds else []), *_CLASSES, *_FILE]

    def decorate(function: Callable[..., int]) -> click.Command:
        @functools.wraps(function)
        def run(**given: Any) -> int:
            job = Job(**{each.name: given.pop(each.name, None) for each in fields(Job)})
            job.seconds = DEFAULT_SECONDS if given["timeout"] is None else given["timeout"]
            job.require_apart(given)
            with job.opened():
                return function(job, **given)

        decorated: Callable[..., Any] = run
        for decorator in reversed([click.argument("file"), *own, *shared]):
            decorated = decorator(decorated)
        return click.command()(decorated)

    return decorate
