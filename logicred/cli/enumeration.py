"""``logicred reducts``."""

from collections.abc import Generator, Iterable
from contextlib import closing, nullcontext
from typing import Any, TextIO

import click
import numpy as np

from logicred.cli import options, pictures
from logicred.cli.job import Job
from logicred.cli.output import Report, dumps, json_members, or_partial, status_of
from logicred.engines import ENGINES
from logicred.engines.problem import Tally
from logicred.errors import InputError
from logicred.formats import writing
from logicred.runtime import markup
from logicred.runtime.cluster import connect
from logicred.runtime.deadline import attempt, uninterrupted
from logicred.runtime.workers import Workers
from logicred.sets import bitsets
from logicred.sets.bitsets import Packed
from logicred.solving.question import Question
from logicred.solving.reduction import Listing
from logicred.solving.results import Enumerated, ReductCount, Reducts

_CHUNK = 1 << 14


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
    job: Job, count: bool, unordered: bool, max_size: int | None, include: tuple[str, ...],
    exclude: tuple[str, ...], limit: int | None, timeout: float | None, engine: str,
    jobs: int | None, scheduler: str | None, plot: str | None, write_table: str | None,
    pick: int | None,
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
    question = Question.of(
        job.subject, job.chosen_kind(), max_size, job.names(include), job.names(exclude)
    )
    with connect(scheduler) if scheduler else nullcontext((None, None)) as (executor, threads):
        if jobs is None:
            jobs = threads or (1 if unordered or limit is not None else None)
        listing = Listing(question, engine, limit)
        found: Enumerated
        with Workers(jobs, executor):
            if unordered:
                found = _stream(job, listing, timeout)
            else:
                found = or_partial(lambda: (listing.count if count else listing.collect)(timeout))
    if write_table and isinstance(found, Reducts) and found.stopped in (None, "limit"):
        if (pick or 1) > len(found):
            raise InputError(
                f"There is no reduct {pick or 1} to save: the list has {len(found):,}."
            )
        writing.write_table(job.as_read, write_table, found[(pick or 1) - 1])
    if plot:
        pictures.save(pictures.plots().plot_reducts(found), plot)
    if isinstance(found, Reducts) and job.format != "text":
        _write_all(job, question, found.chunks())
        _close(job, found)
    elif not unordered:
        job.emit(Report([str(found)], lambda: _summary(found), _count_rows(found)), found.kind)
    return status_of(found.stopped)


def _stream(job: Job, listing: Listing, timeout: float | None) -> ReductCount:
    width = len(listing.question.attributes)
    tally = Tally.of(bitsets.no_sets(width), width)

    def chunks() -> Generator[Packed]:
        nonlocal tally
        for batch in listing.batches():
            for start in range(0, len(batch), _CHUNK):
                with uninterrupted():  # the count must be that of the sets written
                    yield batch[start : start + _CHUNK]
                    tally += Tally.of(batch[start : start + _CHUNK], width)
            job.stream.flush()

    with attempt(timeout) as ending, closing(chunks()) as stream:
        _write_all(job, listing.question, stream)
    found = ReductCount(counted=tally, **listing.findings(ending.stopped))
    _close(job, found)
    return found


def _write_all(job: Job, question: Question, chunks: Iterable[Packed]) -> None:
    names, stream = question.attributes, job.stream
    if job.format == "csv":
        writing.write_csv([["size", *names]], stream)
        stream.writelines(_flag_rows(chunk, len(names)) for chunk in chunks)
        return
    heading, about = job.about(question.kind)
    if job.format == "json":
        stream.write("{\n" + json_members(about) + ',\n  "reducts": [')
        _write_sets(chunks, list(map(dumps, names)), "\n    []", ",", stream)
    else:
        stream.write("\n".join(heading))
        _write_sets(chunks, [markup.braces([name])[1:-1] for name in names], "\n{}", "", stream)


def _close(job: Job, found: Enumerated) -> None:
    """What is known only at the end comes last, so that the list can stream."""
    if job.format == "json":
        job.stream.write("\n  ],\n" + json_members(_summary(found)) + "\n}\n")
    elif job.format == "text":
        job.stream.write(f"\n\n{found}\n")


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
