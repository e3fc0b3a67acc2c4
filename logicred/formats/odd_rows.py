"""Rows that people put in a table and that are not objects: headers, titles, units and totals.

Only the table's own shape is evidence, never a word: a row may be named Max or "subtotal". Each
test looks at distinct texts first, so a clean table costs next to nothing.
"""

import math
import operator
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import filterfalse

import numpy as np

from logicred.formats.equality import is_numeric_text, texts_of
from logicred.sets.bitsets import Flags
from logicred.tables.cells import number
from logicred.tables.column import Column

ODD_ROWS = ("stop", "drop", "keep")

_TWO_NUMBERS = re.compile(r"-?[0-9.]+\s+-?[0-9.]+")


@dataclass(frozen=True, eq=False)
class Texts:
    """A column of text, and the `marks` for missing cells. It may be known to be `numeric`."""

    column: Column
    marks: Collection[str]
    numeric: bool = False

    @cached_property
    def texts(self) -> Sequence[str | None]:
        """The tidy text of each code, None where the cell is missing."""
        return texts_of(self.column, self.marks)

    def at(self, row: int) -> str | None:
        cell = self.column.values[self.column.codes[row]]
        return texts_of(replace(self.column, values=[cell]), self.marks)[0]

    def has(self, text: str) -> bool:
        return (not self.numeric or is_numeric_text(text)) and text in self.texts

    def rows_with(self, *wanted: str | None) -> Flags:
        return np.fromiter(map(wanted.__contains__, self.texts), np.bool_)[self.column.codes]

    def without(self, rows: list[int]) -> "Texts":
        """A copy in which the texts that occur only in these rows are blank."""
        if not rows:
            return self
        codes, cells = np.delete(self.column.codes, rows), self.column.values
        pairs = zip(cells, np.bincount(codes, minlength=len(cells)), strict=True)
        kept = [cell if count else None for cell, count in pairs]
        return replace(self, column=replace(self.column, values=kept))

    def is_alone(self, row: int) -> bool:
        """Whether no other row has exactly the same text."""
        return bool(np.count_nonzero(self.column.codes == self.column.codes[row]) == 1)

    def is_unique(self, row: int) -> bool:
        return self.is_alone(row) and self.texts.count(self.at(row)) == 1

    @cached_property
    def words(self) -> list[str]:
        """The distinct texts that are not numbers."""
        doubtful = filterfalse(str.isdecimal, filter(None, () if self.numeric else self.texts))
        return list(filterfalse(is_numeric_text, dict.fromkeys(doubtful)))

    def is_numeric_but_for(self, text: str | None) -> bool:
        if len(self.words) > 1 or self.words not in ([], [text]):
            return False
        return int((~self.rows_with(None, *self.words)).sum()) >= 2


def header_is_data(columns: Sequence[Texts]) -> bool:
    """Whether every name could be a cell of its column. Names that count up are pandas' own."""
    names = [each.column.name for each in columns]
    if any(names == [str(start + at) for at in range(len(names))] for start in (0, 1)):
        return False
    numbers = [value for name in names if (value := number(name)) is not None]
    if 2 * len(numbers) > len(names) and numbers not in (sorted(numbers), sorted(numbers)[::-1]):
        return True  # years or wavelengths would be in order
    repeats = len(list(_headers(columns)))
    fits = [
        name == "?"
        or (each.has(name) and each.rows_with(name).sum() > repeats)
        or (number(name) is not None and not each.words)
        for name, each in zip(names, columns, strict=True)
    ]
    mostly = 2 * sum(fits) > len(fits)
    if mostly and len(set(names)) < len(names):
        return True
    # A column of identifiers has no text twice, so its first cell proves nothing either way.
    rows = len(columns[0].column.codes)
    identifiers = [
        (mostly or rows > 9) and bool(each.words) and len(each.texts) == rows for each in columns
    ]
    return fits[-1] and all(map(operator.or_, fits, identifiers))


def starts_with_names(columns: Sequence[Texts]) -> bool:
    """Whether the first row is distinct words that the other rows lack, unless they repeat it."""
    first = [each.at(0) for each in columns]
    if len(set(first)) < len(first) or any(each.at(0) not in each.words for each in columns):
        return False
    rows = [each.rows_with(each.at(0)) for each in columns]
    alone = all((each == rows[0]).all() for each in rows)
    among_numbers = any(each.is_numeric_but_for(each.at(0)) for each in columns)
    return alone and (among_numbers or 10 * rows[0].sum() <= len(rows[0]))


def odd_rows(columns: Sequence[Texts]) -> dict[int, str]:
    """What each suspect row looks like, by its index."""
    found: dict[int, str] = {}
    for test in (_headers, _titles, _units, _totals, _broken):
        if more := dict(test(columns)):
            found = more | found
            # Their text would hide from the next tests that a column holds numbers.
            columns = [each.without(list(found)) for each in columns]
    return dict(sorted(found.items()))


def _headers(columns: Sequence[Texts]) -> Iterator[tuple[int, str]]:
    worded = [each for each in columns if each.column.name and number(each.column.name) is None]
    if not worded or any(
        each.column.name.casefold() not in map(str.casefold, each.words) for each in worded
    ):
        return
    same = np.ones(len(columns[0].column.codes), np.bool_)
    for each in columns:
        name = each.column.name.casefold()
        same &= each.rows_with(*(text for text in each.texts if (text or "").casefold() == name))
    yield from ((row, "the header again") for row in np.flatnonzero(same).tolist())


def _titles(columns: Sequence[Texts]) -> Iterator[tuple[int, str]]:
    first, *rest = columns
    if len(rest) >= 2 and first.words and all(None in each.texts for each in rest):
        alone = np.logical_and.reduce([each.rows_with(None) for each in rest])
        repeats = np.bincount(first.column.codes)[first.column.codes] > 1
        words = set(first.words)
        for row in np.flatnonzero(alone & ~repeats).tolist():
            if first.at(row) in words:
                yield row, f"a title or a footnote ({str(first.at(row))[:40]!r})"


def _units(columns: Sequence[Texts]) -> Iterator[tuple[int, str]]:
    present = [each for each in columns if each.at(0) is not None]
    strange = [each for each in present if each.at(0) in each.words and each.is_unique(0)]
    numeric = [each for each in present if strange and each.is_numeric_but_for(each.at(0))]
    rows = len(columns[0].column.codes)
    few_values = rows > 6 and all(3 * len(each.column.values) <= rows + 3 for each in present)
    categorical = few_values and len(strange) == len(present) > 1
    if 2 * sum(each in strange for each in numeric) > len(numeric) or categorical:
        yield 0, f"units or a second header ({strange[0].at(0)!r} under {strange[0].column.name!r})"


def _totals(columns: Sequence[Texts]) -> Iterator[tuple[int, str]]:
    """A last row whose numbers add up those above, or with a blank and a word among numbers."""
    last = len(columns[0].column.codes) - 1
    has_blank = any(each.at(last) is None and each.rows_with(None).sum() == 1 for each in columns)
    for each in columns:
        is_word = has_blank and each.at(last) in each.words
        if is_word and each.is_numeric_but_for(each.at(last)) and each.is_unique(last):
            yield last, f"totals ({each.at(last)!r} among the numbers of {each.column.name!r})"
    numeric = [each for each in columns if is_numeric_text(each.at(last) or "") and not each.words]
    rare = [each for each in numeric if each.is_alone(last)]
    new = [each for each in rare if 2 * len(rare) > len(numeric) and each.is_unique(last)]
    added = sum(map(_ends_with_its_sum, new)) if 2 * len(new) > len(numeric) else 0
    if 2 * added <= len(numeric):
        return
    convincing = added > 1 or all(each.is_unique(last) for each in columns)
    if has_blank or last >= (4 if convincing else 10):  # in a shorter table, a sum may be chance
        yield last, "totals (its numbers are the sums of the rows above)"


def _ends_with_its_sum(each: Texts) -> bool:
    numbers = [float(Decimal(number((text or "").replace(",", ".")) or 0)) for text in each.texts]
    *above, last = np.array(numbers)[each.column.codes].tolist()
    return math.isclose(sum(above), last, rel_tol=1e-6)


def _broken(columns: Sequence[Texts]) -> Iterator[tuple[int, str]]:
    for each in columns:
        few_words = 0 < 10 * len(each.words) < len(each.column.values)
        if few_words and all(map(_TWO_NUMBERS.fullmatch, each.words)):
            for row in np.flatnonzero(each.rows_with(*each.words)).tolist():
                where = f"in the one cell under {each.column.name!r}"
                yield row, f"a broken row ({each.at(row)!r} {where})"
