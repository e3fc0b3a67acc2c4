"""``logicred core`` and ``logicred matrix``."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, cast

import click
import numpy as np

from logicred.cli import options
from logicred.cli.heading import Heading
from logicred.cli.kinds import chosen_kind
from logicred.cli.messages import DONE
from logicred.cli.output import Output, Report
from logicred.cli.source import Source
from logicred.discernibility.function import DiscernibilityFunction
from logicred.discernibility.matrix import (
    DiscernibilityMatrix,
    corner_of,
    discernibility_matrix,
    lines_of,
)
from logicred.errors import InputError
from logicred.formats.claims import CLAUSE_COLUMN, CORE_COLUMN
from logicred.formats.hypergraphs import sets_text
from logicred.runtime import layout, markup
from logicred.runtime.layout import Form
from logicred.sets import bitsets
from logicred.solving import reduction
from logicred.solving.subject import Preparation, kind_of


@options.command(
    options.timeout(),
    options.choice(
        "--engine", reduction.CORE_ENGINES, "With sat, the solver confirms each attribute."
    ),
)
def core(source: Source, output: Output, typed_kind: dict[str, Any], engine: str) -> int:
    """Name the attributes that every reduct holds.

    \b
    Example:
      logicred core examples/tables/dynamic-table-1.csv --beta 0.55
    """
    prepared = Preparation(source.subject, chosen_kind(source, **typed_kind))
    with source.deadline:
        found = reduction.core_under(prepared, engine)
    kind, notes = prepared.kind, prepared.setting()["notes"]
    rows = [[name] for name in (CORE_COLUMN, *found)]
    report = Report([f"Core: {markup.braces(found)}"], lambda: {"core": found}, rows, notes)
    output.emit(Heading(source, kind), report)
    return DONE


@options.command(
    click.option(
        "--clauses", is_flag=True, help="Only the absorbed clauses, for a table of any size."
    ),
    options.timeout(),
    formats=(*options.FORMATS, "latex", "html", "dimacs", "sets"),
)
def matrix(source: Source, output: Output, typed_kind: dict[str, Any], clauses: bool) -> int:
    """Show the discernibility matrix, or its absorbed clauses. A terminal shows a corner of it.

    The formats dimacs and sets are for clauses, and imply --clauses.

    \b
    Example:
      logicred matrix examples/tables/dynamic-table-1.csv --format latex
    """
    subject = source.subject
    kind = kind_of(subject, chosen_kind(source, **typed_kind))
    with source.deadline:
        if isinstance(subject, DiscernibilityFunction):
            report = _clauses(source, output, subject)
        elif clauses or output.format in ("dimacs", "sets"):
            report = _clauses(source, output, reduction.discernibility_function(subject, kind))
        else:  # its rows are worked out as they are written
            output.emit(
                Heading(source, kind), _matrix(source, output, discernibility_matrix(subject, kind))
            )
            return DONE
    output.emit(Heading(source, kind), report)
    return DONE


def _matrix(source: Source, output: Output, found: DiscernibilityMatrix) -> Report:
    rows, both_ways = source.rows_of(range(len(found))) or [], not found.symmetric

    def text() -> Iterator[str]:
        if output.format == "text" and output.stream.isatty():
            yield from layout.lines_of(corner_of(found, "text", rows), "text")
            yield "--output saves the whole matrix."
        else:
            yield from lines_of(found, cast("Form", output.format), rows)

    entries = (
        [rows[i], rows[j], *flags]
        for i in range(len(found))
        for j, flags in enumerate(found.flags(i).view(np.uint8).tolist())
        if any(flags) and (j > i or both_ways)
    )
    return Report(
        text=text(),
        json=lambda: {"rows": rows, "matrix": map(found.row, range(len(found)))},
        csv=chain([["row", "other row", *found.attributes]], entries),
        notes=source.notes(found.kind),
    )


def _clauses(source: Source, output: Output, function: DiscernibilityFunction) -> Report:
    if output.format == "html":
        raise InputError("Clauses have no HTML form. Use another --format.")
    plain: dict[str, Callable[[], str]] = {
        "dimacs": function.to_dimacs,
        "sets": lambda: sets_text(function),
        "latex": function.to_latex,
    }

    def clauses() -> Iterator[tuple[str, ...]]:
        for chunk in bitsets.chunks(function.packed):
            yield from bitsets.to_names(chunk, function.attributes)

    text = chain([function.summary()], (f"  {markup.braces(each)}" for each in clauses()))
    pairs = None if function.witnesses is None else function.witnesses.tolist()
    flags = (bitsets.to_flags(each[None], len(function.attributes))[0] for each in function.packed)
    return Report(
        text=[plain[output.format]().rstrip("\n")] if output.format in plain else text,
        json=lambda: {
            "clauses": clauses(),
            "witnesses": pairs and list(map(source.rows_of, pairs)),
        },
        csv=chain(
            [[CLAUSE_COLUMN, *function.attributes]],
            ([row.sum(), *row.view(np.uint8).tolist()] for row in flags),
        ),
        notes=function.notes,
    )
