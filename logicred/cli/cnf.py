"""``logicred core`` and ``logicred matrix``."""

from collections.abc import Callable
from itertools import chain

import click

from logicred.cli import options
from logicred.cli.job import Job
from logicred.cli.output import DONE, Report
from logicred.discernibility.cnf import DiscernibilityFunction
from logicred.discernibility.matrix import discernibility_matrix
from logicred.errors import InputError
from logicred.formats.claims import CORE_COLUMN
from logicred.formats.hypergraphs import sets_text
from logicred.runtime import markup
from logicred.sets import bitsets
from logicred.solving import reduction
from logicred.solving.question import Question


@options.command(
    options.timeout(),
    options.choice("--engine", ["auto", "sat"], "With sat, the solver confirms each attribute."),
)
def core(job: Job, timeout: float | None, engine: str) -> int:
    """Name the attributes that every reduct holds.

    \b
    Example:
      logicred core examples/tables/dynamic-table-1.csv --beta 0.55
    """
    kind = Question.of(job.subject, job.chosen_kind()).kind
    found = reduction.core(job.subject, kind, engine=engine, timeout=timeout)
    rows = [[name] for name in (CORE_COLUMN, *found)]
    job.emit(Report([f"Core: {markup.braces(found)}"], lambda: {"core": found}, rows), kind)
    return DONE


@options.command(
    click.option(
        "--clauses", is_flag=True, help="Only the absorbed clauses, for a table of any size."
    ),
    options.timeout(),
    formats=("latex", "html", "dimacs", "sets"),
)
def matrix(job: Job, clauses: bool, timeout: float | None) -> int:
    """Show the discernibility matrix, or its absorbed clauses.

    The formats dimacs and sets are for clauses, and imply --clauses.

    \b
    Example:
      logicred matrix examples/tables/dynamic-table-1.csv --format latex
    """
    subject, kind = job.subject, job.chosen_kind()
    if isinstance(subject, DiscernibilityFunction):
        Question.of(subject, kind)
        return _clauses(job, subject)
    if clauses or job.format in ("dimacs", "sets"):
        return _clauses(job, reduction.discernibility_function(subject, kind, timeout=timeout))
    found = discernibility_matrix(subject, kind)
    rows = job.rows_of(range(len(found))) or []
    if job.format in ("latex", "html"):
        job.stream.write((found.to_latex if job.format == "latex" else found.to_html)(rows) + "\n")
        return DONE
    entries = (
        [rows[i], rows[j], *flags]
        for i in range(len(found))
        for j, flags in enumerate(
            bitsets.to_flags(found.packed[i], len(found.attributes)).astype(int).tolist()
        )
        if j > i and any(flags)
    )
    report = Report(
        text=map(found.to_text, [rows]),
        json=lambda: {"rows": rows, "matrix": found.to_lists()},
        csv=chain([["row", "other row", *found.attributes]], entries),
    )
    job.emit(report, found.kind)
    return DONE


def _clauses(job: Job, function: DiscernibilityFunction) -> int:
    if job.format == "html":
        raise InputError("Clauses have no HTML form. Use another --format.")
    plain: dict[str, Callable[[], str]] = {
        "dimacs": function.to_dimacs,
        "sets": lambda: sets_text(function),
        "latex": lambda: function.to_latex() + "\n",
    }
    if job.format in plain:
        job.stream.write(plain[job.format]())
        return DONE
    pairs = None if function.witnesses is None else function.witnesses.tolist()
    flags = bitsets.to_flags(function.packed, len(function.attributes))
    report = Report(
        text=chain([function.summary()], (f"  {markup.braces(each)}" for each in function.clauses)),
        json=lambda: {
            "clauses": function.clauses,
            "witnesses": pairs and list(map(job.rows_of, pairs)),
        },
        csv=chain(
            [["size", *function.attributes]], ([int(row.sum()), *map(int, row)] for row in flags)
        ),
    )
    job.emit(report, function.kind)
    return DONE
