"""The steps from loose columns to those of a table: their roles, one decision, the rows to keep."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from logicred.errors import InputError
from logicred.runtime import markup
from logicred.sets.bitsets import Flags, Integers, members
from logicred.tables.column import Column
from logicred.tables.names import Names, attribute_set, positions_of, require_distinct
from logicred.tables.partition import first_objects, refine
from logicred.tables.roles import NOMINAL, Orders


def common_length(columns: Sequence[Column]) -> int:
    """The number of rows, or an error if the columns do not make a table."""
    require_distinct([column.name for column in columns])
    lengths = {len(column.codes) for column in columns}
    if len(lengths) > 1:
        sizes = " and ".join(map(str, sorted(lengths)))
        raise InputError(f"Every column needs one value per row, but they have {sizes}.")
    if not any(lengths):
        raise InputError("The table has no rows. It needs at least one.")
    return lengths.pop()


def with_roles(
    columns: list[Column], nominal: Names, orders: Orders, decreasing: Names
) -> list[Column]:
    """The columns with the roles that a caller gave them."""
    if not isinstance(orders, Mapping):
        raise InputError('`orders` must map names to values, as in {"size": ["small", "big"]}.')
    names = [column.name for column in columns]
    unordered = attribute_set(nominal, names)
    for at in members(unordered):
        columns[at] = replace(columns[at], declared=NOMINAL)
    for at, order in zip(positions_of(orders, names, "column"), orders.values(), strict=True):
        if unordered >> at & 1:
            raise InputError(f"{names[at]!r} cannot be in both `nominal` and `orders`.")
        columns[at] = columns[at].in_order(order)
    for at in members(attribute_set(decreasing, names)):
        columns[at] = columns[at].decreasing()
    return columns


def joint(columns: Sequence[Column]) -> Column:
    """One column for the combinations of several. It is missing wherever one of them is."""
    if len(columns) == 1:
        return columns[0]
    codes = refine(np.zeros(len(columns[0].codes), np.int64), (each.codes for each in columns))
    rows = [[each.values[each.codes[at]] for each in columns] for at in first_objects(codes)]
    spell = str if len({" & ".join(map(str, row)) for row in rows}) == len(rows) else repr
    values = (None if None in row else " & ".join(map(spell, row)) for row in rows)
    name = ",".join(each.name for each in columns)
    return Column(name, codes.astype(np.int32), ()).recoded(values)


def labelled_rows(decision: Column, unlabelled: str, source_rows: Integers) -> tuple[Flags, str]:
    """The rows that have a decision, where some lack one, and a note on the others."""
    absent = decision.is_missing
    if absent.all():
        raise InputError(f"The decision {decision.name!r} is empty. Name another `decision`.")
    if unlabelled == "stop":
        raise InputError(
            f"The decision {decision.name!r} is missing in data row "
            f"{source_rows[absent.argmax()] + 1}. Fill it in, or leave out the rows that "
            'have none with `unlabelled="drop"`.'
        )
    return ~absent, f"Dropped {markup.counted(int(absent.sum()), 'row')} without a decision."
