"""``logicred update``."""

import re
from collections.abc import Iterable
from typing import Any

import click
import numpy as np

from logicred.cli import options
from logicred.cli.kinds import chosen_kind
from logicred.cli.messages import DONE
from logicred.cli.output import Output
from logicred.cli.preamble import Preamble
from logicred.cli.source import Source
from logicred.dynamic import DynamicReducer
from logicred.dynamic.report import ReductChanges
from logicred.errors import InputError, advising
from logicred.runtime.record import Numbering
from logicred.solving.listing import Reducts
from logicred.tables.table import DecisionTable


@options.command(
    options.path("--add", "A table of new rows, with the same columns."),
    click.option("--remove", metavar="ROWS", multiple=True, help="Data rows of FILE: 3,5,10-20."),
    options.timeout(),
)
def update(
    source: Source,
    output: Output,
    typed_kind: dict[str, Any],
    add: str | None,
    remove: tuple[str, ...],
) -> int:
    """Show how the reducts and the core change as rows are removed and then added.

    \b
    Example:
      logicred update examples/tables/dynamic-table-1.csv --remove 3,5,6 --beta 0.55
    """
    if not (add or remove):
        raise InputError("Say what changes, with --add or --remove.")
    base, new = source.table, None
    gone = [
        index for first, last in _typed_ranges(remove) for index in _objects(source, first, last)
    ]
    if add:
        base, new = source.together_with(add)
    with source.deadline, advising("Leave some attributes out with `ignore`."):
        live = DynamicReducer(base, chosen_kind(source, **typed_kind))
        before = live.reducts()
        updates = [live.remove(set(gone))] if gone else []
        updates += [live.add(new)] if new else []
        after = live.reducts()
    changes = ReductChanges(
        before=before,
        after=after,
        updates=tuple(updates),
        kind=live.kind,
        missing=base.missing,
        notes=(*after.notes, *_notes_on_an_earlier_empty_set(before, after, base)),
    )
    numbering = Numbering(np.concatenate([base.source_rows, new.source_rows if new else []]))
    lines, record = changes._document(output.view), changes._record(numbering)
    output.write(Preamble(source, live.kind, table=base), lines, record, changes.notes)
    return DONE


def _notes_on_an_earlier_empty_set(
    before: Reducts, after: Reducts, table: DecisionTable
) -> list[str]:
    if before.kind is None or before.by_size != {0: 1}:
        return []
    notes = before.kind.notes_on_the_empty_set(table)
    return [f"Before the change: {note}" for note in notes if note not in after.notes]


def _objects(source: Source, first: int, last: int) -> range:
    """The objects of a range of data rows, which may span rows that were dropped."""
    rows = source.table.source_rows + 1
    start, end = np.searchsorted(rows, [first, last + 1]).tolist()
    if first < 1 or start == end or last > rows[-1]:
        source.object_at(first if first < 1 or start == end else last)  # says which row is absent
    return range(start, end)


def _typed_ranges(typed: Iterable[str]) -> Iterable[tuple[int, int]]:
    for part in ",".join(typed).replace(" ", "").split(",") if typed else ():
        match = re.fullmatch(r"([0-9]{1,12})(?:-([0-9]{1,12}))?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(
                f"Write --remove as data rows and ranges, like 3,5,10-20, not {part!r}."
            )
        yield int(match[1]), int(match[2] or match[1])
