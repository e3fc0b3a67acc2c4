"""``logicred update``."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import click
import numpy as np

from logicred.cli import options
from logicred.cli.heading import Heading
from logicred.cli.kinds import chosen_kind
from logicred.cli.messages import DONE
from logicred.cli.output import Output, Report, fields_of, flags_of
from logicred.cli.source import Source
from logicred.dynamic import DynamicReducer, Update
from logicred.errors import InputError, advising
from logicred.runtime import markup
from logicred.sets import bitsets
from logicred.solving.enumerated import Reducts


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
    rows = (
        np.concatenate([base.source_rows, new.source_rows if new else []]).astype(int) + 1
    ).tolist()
    output.emit(
        Heading(source, live.kind, table=base), _report(output, before, after, updates, rows)
    )
    return DONE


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


def _report(
    output: Output, before: Reducts, after: Reducts, updates: list[Update], rows: list[int]
) -> Report:
    changes = {"appeared": (after, before), "disappeared": (before, after)}
    sets = {
        change: replace(these, packed=bitsets.without(these.packed, those.packed))
        for change, (these, those) in changes.items()
    }
    cores = {
        change: [name for name in these.core or () if name not in (those.core or ())]
        for change, (these, those) in changes.items()
    }

    def text() -> Iterator[str]:
        yield from chain.from_iterable(map(output.text_of, updates))
        yield f"\nReducts: {len(before):,} before, {len(after):,} after"
        old, new = (markup.braces(each.core or ()) for each in (before, after))
        yield f"Core: {old} before, {new} after"
        for change in changes:
            yield f"Core attributes that {change}: {markup.braces(cores[change])}"
            yield f"Reducts that {change}: {len(sets[change]):,}"
            yield from markup.listing(sets[change], output.most, markup.braces)

    def table() -> Iterator[list[object]]:
        yield ["change", "of", *after.attributes]
        for change in changes:
            if cores[change]:
                yield [change, "core", *flags_of(cores[change], after.attributes)]
            yield from (
                [change, "reduct", *flags_of(each, after.attributes)] for each in sets[change]
            )

    def members() -> dict[str, Any]:
        counts = {"count_before": len(before), "count": len(after), "complete": True}
        core = {"core_before": before.core, "core": after.core} | {
            f"core_{change}": names for change, names in cores.items()
        }
        listed = {change: iter(family) for change, family in sets.items()}
        return counts | core | listed | {"updates": [_fields(each, rows) for each in updates]}

    return Report(text(), members, table(), after.notes)


def _fields(update: Update, rows: list[int]) -> dict[str, Any]:
    changed = [
        {"row": rows[each.id], "scenario": each.scenario, "case": each.case} for each in update.rows
    ]
    members = fields_of(update, "entered", "left", "flipped") | {"rows": changed}
    return {name: value for name, value in members.items() if name not in ("ids", "stopped")}
