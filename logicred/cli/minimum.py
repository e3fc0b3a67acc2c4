"""``logicred minimum``."""

import re
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any

import click

from logicred.cli import certificate, options
from logicred.cli.kinds import chosen_kind
from logicred.cli.messages import BAD_INPUT, or_partial, status_of, tell
from logicred.cli.output import Output
from logicred.cli.source import Source
from logicred.errors import InputError
from logicred.formats import files, writing
from logicred.runtime.cluster import connect
from logicred.solving.minimum import DEFAULT_SECONDS, minimum_program, minimum_reduct
from logicred.solving.planning import engine_names
from logicred.tables.cells import tidy


@options.command(
    click.option(
        "--costs",
        "--cost",
        metavar="NAME=COST",
        multiple=True,
        help="Such as legs=3,tail=0.5. Others cost 1.",
    ),
    options.include,
    options.exclude,
    click.option("--all", "all_optima", is_flag=True, help="List every optimum."),
    options.timeout(DEFAULT_SECONDS, "Then give the best found, with a lower bound."),
    options.choice("--engine", engine_names("minimum"), "By default bound and ilp take turns."),
    options.scheduler,
    options.path("--write-lp", "Save the binary program as an LP file."),
    options.path("--write-table", "Save the table cut down to the reduct, as .csv or .arff."),
    options.certificate,
)
def minimum(
    source: Source,
    output: Output,
    typed_kind: dict[str, Any],
    costs: tuple[str, ...],
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    all_optima: bool,
    engine: str,
    jobs: int | None,
    scheduler: str | None,
    write_lp: str | None,
    write_table: str | None,
    folder: str | None,
) -> int:
    """Find a shortest or cheapest reduct, and prove it.

    \b
    Example:
      logicred minimum examples/tables/iris.csv --costs petal_length=3 --all
    """
    subject, kind = source.subject, chosen_kind(source, **typed_kind)
    certificate.require_possible(folder, source, kind)
    asked: dict[str, Any] = {
        "costs": typed_costs(costs, subject.attributes),
        "include": source.names(include),
        "exclude": source.names(exclude),
    }
    with source.deadline:
        program = write_lp and minimum_program(subject, kind, **asked)
    asked |= {"all_optima": all_optima, "engine": engine}
    with connect(scheduler) if scheduler else nullcontext((None, None)) as (executor, threads):
        asked |= {"jobs": jobs or threads, "executor": executor}
        asked["timeout"] = source.deadline.seconds_left
        found = or_partial(minimum_reduct, subject, kind, **asked)
    if write_table and found.attributes is not None:
        writing.write_table(source.as_read, write_table, found.attributes)
    elif write_table and not found.stopped:
        raise InputError(f"{found.summary()}, so there is no table to save.")
    elif write_table:
        tell("No reduct was found in time, so no table was saved.")
    if write_lp and program:
        with files.writing(write_lp) as stream:
            stream.write(program)
    output.emit(found)
    status = status_of(found.stopped)
    status = BAD_INPUT if found.stopped == "limit" else status
    return certificate.save(folder, source, found) or status


def typed_costs(typed: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """Costs from texts such as ``a=1,b=2``. A name may itself hold commas and equals signs."""
    costs: dict[str, str] = {}
    for text in typed:
        is_one_cost = text.rpartition("=")[0] in names
        for part in [text] if is_one_cost else re.split(r"(?<=[0-9.]),(?=.*=)", text):
            name, equals, cost = part.rpartition("=")
            if not equals:
                raise InputError(f"Write `costs` as NAME=COST, not {part!r}.")
            known = name if name in names else tidy(name)
            known = known if known in names else known.strip('"')
            if known in costs:
                raise InputError(f"`costs` names {known!r} twice. Give it one cost.")
            costs[known] = cost
    return costs
