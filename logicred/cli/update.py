"""``logicred update``."""

import re
from collections.abc import Iterable
from typing import Any

import click
import numpy as np

from logicred.cli import options
from logicred.cli.job import Job
from logicred.cli.output import DONE, Report, fields_of
from logicred.dynamic import DynamicReducer, Update
from logicred.errors import InputError, OutOfTime
from logicred.formats.stacking import stacked
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import Deadline
from logicred.sets import bitsets
from logicred.solving.results import Reducts


@options.command(
    options.path("--add", "A table of new rows, with the same columns."),
    click.option("--remove", metavar="ROWS", multiple=True, help="Data rows of FILE: 3,5,10-20."),
    options.timeout(),
)
def update(job: Job, add: str | None, remove: tuple[str, ...], timeout: float | None) -> int:
    """Show how the reducts and the core change as rows are removed and then added.

    \b
    Example:
      logicred update examples/tables/dynamic-table-1.csv --remove 3,5,6 --beta 0.55
    """
    if not (add or remove):
        raise InputError("Say what changes, with --add or --remove.")
    base, new = job.table, None
    gone = [index for first, last in _typed_ranges(remove) for index in _objects(job, first, last)]
    if add:
        both = stacked(job.as_read, job.read(add, base.decision), job.spellings)
        both = job.cuts.apply(both) if job.cuts else both
        base, new = both.take(np.arange(len(base))), both.take(np.arange(len(base), len(both)))
    with Deadline(timeout):
        live = DynamicReducer(base, job.chosen_kind(), timeout=deadline.seconds_left())
        before = live.reducts(timeout=deadline.seconds_left())
        updates = [live.remove(set(gone), timeout=deadline.seconds_left())] if gone else []
        updates += [live.add(new, timeout=deadline.seconds_left())] if new else []
        after = live.reducts(timeout=deadline.seconds_left())
        if not (before.complete and after.complete):
            raise OutOfTime  # parts of two lists cannot be compared
    rows = (
        np.concatenate([base.source_rows, new.source_rows if new else []]).astype(int) + 1
    ).tolist()
    job.emit(_report(before, after, updates, rows), live.kind, base)
    return DONE


def _objects(job: Job, first: int, last: int) -> range:
    """The objects of a range of data rows, which may span rows that were dropped."""
    rows = job.table.source_rows + 1
    start, end = np.searchsorted(rows, [first, last + 1]).tolist()
    if first < 1 or start == end or last > rows[-1]:
        job.object_at(first if first < 1 or start == end else last)  # says which row is absent
    return range(start, end)


def _typed_ranges(typed: Iterable[str]) -> Iterable[tuple[int, int]]:
    for part in ",".join(typed).replace(" ", "").split(",") if typed else ():
        match = re.fullmatch(r"([0-9]{1,12})(?:-([0-9]{1,12}))?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(
                f"Write --remove as data rows and ranges, like 3,5,10-20, not {part!r}."
            )
        yield int(match[1]), int(match[2] or match[1])


def _report(before: Reducts, after: Reducts, updates: list[Update], rows: list[int]) -> Report:
    changes = {"appeared": (after, before), "disappeared": (before, after)}
    sets = {
        change: bitsets.to_names(
            these.packed[~bitsets.contains(those.packed, these.packed)], these.attributes
        )
        for change, (these, those) in changes.items()
    }
    cores = {
        change: [name for name in these.core or () if name not in (those.core or ())]
        for change, (these, those) in changes.items()
    }
    text = [*map(str, updates), "", f"Reducts: {len(before):,} before, {len(after):,} after"]
    text.append(
        f"Core: {markup.braces(before.core or ())} before, {markup.braces(after.core or ())} after"
    )
    table: list[list[object]] = [["change", "of", *after.attributes]]
    for change in changes:
        text.append(f"Core attributes that {change}: {markup.braces(cores[change])}")
        text.append(f"Reducts that {change}: {len(sets[change]):,}")
        text += markup.listing(list(map(markup.braces, sets[change])))
        for what, family in (
            ("core", [cores[change]] * bool(cores[change])),
            ("reduct", sets[change]),
        ):
            table += [
                [change, what, *(int(name in each) for name in after.attributes)] for each in family
            ]

    def members() -> dict[str, Any]:
        counts = {"count_before": len(before), "count": len(after), "complete": True}
        core = {"core_before": before.core, "core": after.core} | {
            f"core_{change}": names for change, names in cores.items()
        }
        return counts | core | sets | {"updates": [_fields(each, rows) for each in updates]}

    return Report(text, members, table)


def _fields(update: Update, rows: list[int]) -> dict[str, Any]:
    changed = [
        {"row": rows[each.id], "scenario": each.scenario, "case": each.case} for each in update.rows
    ]
    members = fields_of(update, "entered", "left", "flipped") | {"rows": changed}
    return {name: value for name, value in members.items() if name not in ("ids", "stopped")}
