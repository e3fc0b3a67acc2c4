"""``logicred reducts``."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import click
import numpy as np

from logicred.cli import options, pictures
from logicred.cli.heading import Heading
from logicred.cli.kinds import chosen_kind
from logicred.cli.messages import or_partial, status_of, tell
from logicred.cli.output import Output, Report, dumps, fields_of, until_closed
from logicred.cli.source import Source
from logicred.errors import InputError
from logicred.formats import writing
from logicred.formats.claims import COUNT_COLUMNS
from logicred.kinds.kind import Kind
from logicred.runtime import markup, progress
from logicred.runtime.cluster import connect
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Packed
from logicred.solving import reduction
from logicred.solving.enumerated import Enumerated, Reducts
from logicred.solving.estimation import estimate_reducts
from logicred.solving.planning import engine_names
from logicred.solving.subject import kind_of

_SLOW_TO_WRITE = 200_000


@options.command(
    click.option(
        "--count", is_flag=True, help="Count them, by size and attribute, without a list."
    ),
    click.option("--unordered", is_flag=True, help="Stream every one, in search order."),
    click.option("--estimate", is_flag=True, help="Estimate their number, with a standard error."),
    click.option(
        "--samples", type=int, help="How many samples to take, for a repeatable estimate."
    ),
    click.option("--seed", type=int, help="The seed of the samples.  [default: 0]"),
    options.max_size,
    options.include,
    options.exclude,
    options.limit,
    options.timeout(),
    options.choice("--engine", engine_names("reducts"), "They all give the same list."),
    options.scheduler,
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
    write_table: str | None, pick: int | None, estimate: bool, **sampling: Any,
) -> int:  # fmt: skip
    """List or count all reducts of a table, or of a .cnf or .sets file of clauses.

    \b
    Example:
      logicred reducts examples/tables/wine.csv --discretize frequency:3 --max-size 5
    """
    if count + unordered + estimate + bool(write_table) > 1:
        raise InputError("Give only one of --count, --estimate, --unordered and --write-table.")
    if (
        sampling := {name: each for name, each in sampling.items() if each is not None}
    ) and not estimate:
        raise InputError(f"--{min(sampling)} is an option of --estimate. Give that too.")
    if estimate and (plot or limit is not None or engine != "auto"):
        raise InputError("--estimate takes no --limit, --engine or --plot. Leave that out.")
    if pick and not write_table:
        raise InputError("--pick chooses the reduct for --write-table. Give that too.")
    pictures.require_drawable(plot)
    kind = kind_of(source.subject, chosen_kind(source, **typed_kind))
    asked: dict[str, Any] = {
        "engine": engine, "max_size": max_size, "limit": limit,
        "include": source.names(include), "exclude": source.names(exclude),
    }  # fmt: skip
    writer = _SetWriter(output, source.subject.attributes, Heading(source, kind))
    if unordered:
        asked["on_batch"] = writer.write
    with connect(scheduler) if scheduler else nullcontext((None, None)) as (executor, threads):
        asked |= {"jobs": jobs or threads or (1 if unordered else None), "executor": executor}
        if estimate:
            del asked["engine"], asked["limit"]
            return _estimate(source, output, kind, asked | sampling)
        solve: Callable[..., Enumerated] = (
            reduction.count_reducts if count or unordered else reduction.reducts
        )
        found = or_partial(
            lambda: solve(source.subject, kind, timeout=source.deadline.seconds_left, **asked)
        )
    if write_table and isinstance(found, Reducts) and found.stopped in (None, "limit"):
        if (pick or 1) > len(found):
            raise InputError(
                f"There is no reduct {pick or 1} to save: the list has {len(found):,}."
            )
        writing.write_table(source.as_read, write_table, found[(pick or 1) - 1])
    elif write_table:
        tell("The list is incomplete, so no table was saved. With --limit, any reduct is saved.")
    if plot:
        pictures.save(pictures.plots().plot_reducts(found), plot)
    writer.heading = Heading(source, kind, found.stopped)
    report = Report(output.text_of(found), lambda: _summary(found), _count_rows(found), found.notes)
    with until_closed():
        if isinstance(found, Reducts) and (
            output.format != "text" or (output.most is None and len(found) > 1)
        ):
            writer.lead = [found.summary(), *Enumerated.lines(found)]
            report = replace(report, text=())
            if found.stopped in ("timeout", "interrupt") and found.packed.size > _SLOW_TO_WRITE:
                tell(f"Writing the {len(found):,} reducts found so far. Ctrl-C ends that too.")
            writer.write_all(found.packed)
        elif not unordered:
            output.emit(writer.heading, report)
            return status_of(found.stopped)
        writer.end(report)
    return status_of(found.stopped)


def _estimate(source: Source, output: Output, kind: Kind | None, asked: dict[str, Any]) -> int:
    timeout = None if source.timeout is None else source.deadline.seconds_left
    found = or_partial(lambda: estimate_reducts(source.subject, kind, timeout=timeout, **asked))
    members = {"estimate": found.total} | fields_of(found)
    del members["total"]  # a file must not pass for a count
    columns = ["estimate", "standard_error", "samples", "seed"]
    rows: list[Sequence[object]] = [columns, [members[name] for name in columns]]
    report = Report(output.text_of(found), lambda: members, rows, found.notes)
    output.emit(Heading(source, kind, found.stopped), report)
    return status_of(found.stopped)


class _SetWriter:
    """Writes a list in batches. What is known only at the end comes last, so it can stream."""

    def __init__(self, output: Output, names: Sequence[str], heading: Heading) -> None:
        self.output, self.names, self.heading = output, names, heading
        self.lead: list[str] = []
        self._begun = False

    def write(self, flags: Flags) -> None:
        first = self._begin()
        if self.output.format == "csv":
            text = _flag_rows(flags)
        elif self.output.format == "json":
            text = _spelled(flags, list(map(dumps, self.names)), ",\n    [", "]")[first:]
        else:
            words = [markup.braces([name])[1:-1] for name in self.names]
            text = _spelled(flags, words, "  {" if self.lead else "{", "}\n")
        self.output.stream.write(text)
        self.output.stream.flush()

    def write_all(self, family: Packed) -> None:
        chunks = list(bitsets.chunks(family))

        def status(done: int) -> str:
            return f"{done * len(chunks[0]):,} of {len(family):,} reducts"

        with progress.writing(chunks, self.output.stream, status) as watched:
            for chunk in watched:
                self.write(bitsets.to_flags(chunk, len(self.names)))

    def end(self, report: Report) -> None:
        self._begin()
        self.output.stream.write(
            {"json": "\n  ],\n", "text": "\n" * (not self.lead), "csv": ""}[self.output.format]
        )
        self.output.end(replace(report, csv=()))

    def _begin(self) -> bool:
        if self._begun:
            return False
        self._begun = True
        self.output.begin(self.heading)
        if self.output.format == "csv":
            writing.write_csv([["size", *self.names]], self.output.stream)
        elif self.output.format == "json":
            self.output.stream.write('  "reducts": [')
        else:
            self.output.write_lines(self.lead)
        return True


def _spelled(flags: Flags, words: list[str], opening: str, ending: str) -> str:
    """Each set as its words between the brackets."""
    if not len(positions := np.nonzero(flags)[1]):
        return opening + ending  # the empty set is the only reduct
    # A word comes in four forms, by whether it opens its set and whether it closes it.
    forms = [
        start + word + end for start in ("", opening) for end in (", ", ending) for word in words
    ]
    ends = np.cumsum(flags.sum(axis=1))
    positions[ends - 1] += len(words)
    positions[[0, *ends[:-1]]] += 2 * len(words)
    return "".join(np.array(forms, dtype=object)[positions].tolist())


def _flag_rows(flags: Flags) -> str:
    count, width = flags.shape
    text = np.full((count, 2 * width + 1), ord(","), np.uint8)
    text[:, 1::2] = flags + np.uint8(ord("0"))
    text[:, -1] = ord("\n")
    rows = text.view(f"S{2 * width + 1}")[:, 0].tolist()
    return b"".join(
        map(b"%d%b".__mod__, zip(flags.sum(axis=1).tolist(), rows, strict=True))
    ).decode()


def _summary(found: Enumerated) -> dict[str, Any]:
    names = ("complete", "stopped", "core", "by_size", "by_attribute", "filters", "engine")
    return {"count": found.total} | {name: getattr(found, name) for name in names}


def _count_rows(found: Enumerated) -> Iterable[list[object]]:
    yield list(COUNT_COLUMNS)
    yield ["total", "complete" if found.complete else "incomplete", found.total]
    yield from (["size", size, count] for size, count in found.by_size.items())
    yield from (["attribute", name, count] for name, count in found.by_attribute.items())
