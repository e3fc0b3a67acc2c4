"""``logicred reducts``."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, nullcontext
from typing import Any, TextIO

import click
import numpy as np

from logicred.cli import options, pictures
from logicred.cli.heading import Heading
from logicred.cli.kinds import chosen_kind
from logicred.cli.messages import or_partial, status_of
from logicred.cli.output import Output, Report, dumps, until_closed
from logicred.cli.source import Source
from logicred.engines import ENGINES
from logicred.engines.problem import Tally
from logicred.errors import InputError, advising
from logicred.formats import writing
from logicred.runtime import deadline, markup
from logicred.runtime.cluster import connect
from logicred.runtime.deadline import attempt, uninterrupted
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.solving.question import Question
from logicred.solving.reduction import Listing
from logicred.solving.results import Enumerated, ReductCount, Reducts


@options.command(
    click.option(
        "--count", is_flag=True, help="Count them, by size and attribute, without a list."
    ),
    click.option("--unordered", is_flag=True, help="Stream every one, in search order."),
    options.max_size,
    options.include,
    options.exclude,
    options.limit,
    options.timeout(),
    options.choice("--engine", ["auto", *ENGINES], "They all give the same list."),
    options.jobs,
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    options.path("--plot", "Draw the attributes' frequencies and the sizes."),
    options.path("--write-table", "Save the table cut down to one reduct, as .csv or .arff."),
    click.option(
        "--pick", type=click.IntRange(1), metavar="N", help="Which one to save.  [default: 1]"
    ),
)
def reducts(
    source: Source, output: Output, typed_kind: dict[str, Any], count: bool, unordered: bool,
    max_size: int | None, include: tuple[str, ...], exclude: tuple[str, ...], limit: int | None,
    engine: str, jobs: int | None, scheduler: str | None, plot: str | None,
    write_table: str | None, pick: int | None,
) -> int:  # fmt: skip
    """List or count all reducts of a table, or of a .cnf or .sets file of clauses.

    \b
    Example:
      logicred reducts examples/tables/wine.csv --discretize frequency:3 --max-size 5
    """
    if count + unordered + bool(write_table) > 1:
        raise InputError("Give only one of --count, --unordered and --write-table.")
    if pick and not write_table:
        raise InputError("--pick chooses the reduct for --write-table. Give that too.")
    pictures.require_drawable(plot)
    kind = chosen_kind(source, **typed_kind)
    question = Question.of(
        source.subject, kind, max_size, source.names(include), source.names(exclude)
    )
    with connect(scheduler) if scheduler else nullcontext((None, None)) as (executor, threads):
        if jobs is None:
            jobs = threads or (1 if unordered or limit is not None else None)
        listing, timeout = Listing(question, engine, limit), source.deadline.seconds_left
        found: Enumerated
        with Workers(jobs, executor), advising("Ask for some with `limit` or a small `max_size`."):
            if unordered:
                found = _stream(source, output, listing, timeout)
            else:
                found = or_partial(lambda: (listing.count if count else listing.collect)(timeout))
    if write_table and isinstance(found, Reducts) and found.stopped in (None, "limit"):
        if (pick or 1) > len(found):
            raise InputError(
                f"There is no reduct {pick or 1} to save: the list has {len(found):,}."
            )
        writing.write_table(source.as_read, write_table, found[(pick or 1) - 1])
    if plot:
        pictures.save(pictures.plots().plot_reducts(found), plot)
    heading = Heading(source, found.kind, found.stopped)
    with until_closed():
        if not unordered:
            output.begin(heading)
        if isinstance(found, Reducts) and output.format != "text":
            _write_all(output, found.attributes, bitsets.chunks(found.packed))
        _end(output, found, listed=unordered or not (count or output.format == "text"))
    return status_of(found.stopped)


def _stream(source: Source, output: Output, listing: Listing, timeout: float) -> ReductCount:
    names = listing.question.attributes
    tally = Tally.of(bitsets.no_sets(len(names)), len(names))

    def chunks() -> Generator[Packed]:
        nonlocal tally
        for batch in listing.batches():
            for chunk in bitsets.chunks(batch):
                deadline.check()
                with uninterrupted():  # the count must be that of the sets written
                    yield chunk
                    tally += Tally.of(chunk, len(names))
            output.stream.flush()

    with attempt(timeout) as ending, closing(chunks()) as stream:
        output.begin(Heading(source, listing.question.kind))
        _write_all(output, names, stream)
    return ReductCount(counted=tally, **listing.findings(ending.stopped))


def _write_all(output: Output, names: Sequence[str], chunks: Iterable[Packed]) -> None:
    stream = output.stream
    if output.format == "csv":
        writing.write_csv([["size", *names]], stream)
        stream.writelines(_flag_rows(chunk, len(names)) for chunk in chunks)
    elif output.format == "json":
        stream.write('  "reducts": [')
        _write_sets(chunks, list(map(dumps, names)), "\n    []", ",", stream)
    else:
        _write_sets(chunks, [markup.braces([name])[1:-1] for name in names], "\n{}", "", stream)


def _end(output: Output, found: Enumerated, listed: bool) -> None:
    """What is known only at the end comes last, so that the list can stream."""
    if listed:
        output.stream.write({"json": "\n  ],\n", "text": "\n\n", "csv": ""}[output.format])
    output.end(
        Report(
            output.text_of(found),
            lambda: _summary(found),
            () if listed else _count_rows(found),
            found.notes,
        )
    )


def _write_sets(
    chunks: Iterable[Packed], words: list[str], empty: str, comma: str, stream: TextIO
) -> None:
    """Write each set as `empty` with its words before the closing bracket, a chunk at a time."""
    opening, ending = comma + empty[:-1], empty[-1]
    # A word comes in four forms, by whether it opens its set and whether it closes it.
    forms = [
        start + word + end for start in ("", opening) for end in (", ", ending) for word in words
    ]
    tokens = np.array(forms, dtype=object)
    skip = len(comma)
    for chunk in chunks:
        if len(positions := np.nonzero(bitsets.to_flags(chunk, len(words)))[1]):
            ends = np.cumsum(bitsets.sizes(chunk), dtype=np.intp)
            positions[ends - 1] += len(words)
            positions[[0, *ends[:-1]]] += 2 * len(words)
            stream.write("".join(tokens[positions].tolist())[skip:])
        else:
            stream.write(empty)  # the empty set is the only reduct
        skip = 0


def _flag_rows(chunk: Packed, width: int) -> str:
    text = np.full((len(chunk), 2 * width + 1), ord(","), np.uint8)
    text[:, 1::2] = bitsets.to_flags(chunk, width) + np.uint8(ord("0"))
    text[:, -1] = ord("\n")
    rows = text.view(f"S{2 * width + 1}")[:, 0].tolist()
    return b"".join(
        map(b"%d%b".__mod__, zip(bitsets.sizes(chunk).tolist(), rows, strict=True))
    ).decode()


def _summary(found: Enumerated) -> dict[str, Any]:
    names = ("complete", "stopped", "core", "by_size", "by_attribute", "filters", "engine")
    return {"count": found.total} | {name: getattr(found, name) for name in names}


def _count_rows(found: Enumerated) -> Iterable[list[object]]:
    yield ["by", "value", "reducts"]
    yield ["total", "complete" if found.complete else "incomplete", found.total]
    yield from (["size", size, count] for size, count in found.by_size.items())
    yield from (["attribute", name, count] for name, count in found.by_attribute.items())
