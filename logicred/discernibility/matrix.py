"""The discernibility matrix, to look at. No computation goes through it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from logicred.errors import LimitError
from logicred.kinds.kind import FREE, Kind, kind_for
from logicred.runtime import markup
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Integers, Packed
from logicred.tables.planes import Planes
from logicred.tables.table import DecisionTable, Missing

MAX_ROWS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class DiscernibilityMatrix:
    """``matrix[i, j]`` names the attributes that tell two objects apart, if they must be.

    `rows` and `columns` say which objects the positions i and j stand for.
    """

    attributes: tuple[str, ...]
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    packed: Packed
    kind: Kind
    missing: Missing

    @classmethod
    def of(
        cls, table: DecisionTable, kind: Kind, rows: Integers, apart: Flags
    ) -> "DiscernibilityMatrix":
        """The entries of some objects against all, kept where `apart` says so."""
        planes = Planes.of(table, np.arange(len(table)))
        packed = planes.take(rows).differences(planes)
        packed[~apart] = 0
        columns = tuple(range(len(table)))
        return cls(table.attributes, tuple(rows.tolist()), columns, packed, kind, table.missing)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, position: tuple[int, int]) -> tuple[str, ...]:
        return bitsets.to_names(self.packed[position][None], self.attributes)[0]

    def row(self, position: int) -> list[tuple[str, ...]]:
        return bitsets.to_names(self.packed[position], self.attributes)

    def to_lists(self) -> list[list[tuple[str, ...]]]:
        return [self.row(position) for position in range(len(self))]

    def to_text(self, labels: Sequence[object] | None = None) -> str:
        """The whole matrix. `labels` names the objects, which are otherwise numbered from 0."""
        return markup.text_grid(self._grid(_plain_entry, labels))

    def to_html(self, labels: Sequence[object] | None = None) -> str:
        header, *rows = self._grid(_plain_entry, labels)
        return markup.html_grid(self._summary(), header, rows)

    def to_latex(self, labels: Sequence[object] | None = None) -> str:
        """An ``array`` for math mode."""
        names = [markup.latex(name) for name in (self.columns if labels is None else labels)]
        header, *rows = (" & ".join(row) + r" \\" for row in self._grid(_latex_entry, names))
        begin = r"\begin{array}{c|" + "c" * len(self.columns) + "}"
        return "\n".join([begin, header + r" \hline", *rows, r"\end{array}"])

    def _grid(
        self,
        entry: Callable[[tuple[str, ...]], str],
        labels: Sequence[object] | None,
        most: int | None = None,
    ) -> list[list[str]]:
        names = [str(name) for name in (self.columns if labels is None else labels)]
        grid = [["", *names[:most]]]
        for index, packed in zip(self.rows[:most], self.packed, strict=False):
            entries = bitsets.to_names(packed[:most], self.attributes)
            grid.append([names[index], *map(entry, entries)])
        if most is not None and len(self.columns) > most:
            grid = [[*row, "..."] for row in grid] + [["..."] * (most + 2)]
        return grid

    def _summary(self) -> str:
        return f"{len(self.rows)} × {len(self.columns)}, {self.kind}, missing = {self.missing}"

    def __repr__(self) -> str:
        return f"<DiscernibilityMatrix: {self._summary()}>"

    def __str__(self) -> str:
        return markup.text_grid(self._grid(_plain_entry, None, markup.SHOWN))

    def _repr_html_(self) -> str:
        header, *rows = self._grid(_plain_entry, None, markup.SHOWN)
        return markup.html_grid(self._summary(), header, rows)


def discernibility_matrix(table: DecisionTable, kind: Kind | None = None) -> DiscernibilityMatrix:
    """The symmetric matrix with a row and a column for each object.

    >>> print(discernibility_matrix(DecisionTable.from_arrays([[0, 0], [1, 0], [1, 1]], [0, 1, 1])))
       0         1     2
    0  {}        {a1}  {a1, a2}
    1  {a1}      {}    {}
    2  {a1, a2}  {}    {}
    """
    kind = kind_for(table, kind)
    require_printable(table)
    groups = kind.groups(table)
    labels = groups.labels
    if groups.apart is None:
        apart = (labels[:, None] != labels) & (labels[:, None] != FREE) & (labels != FREE)
    else:
        apart = np.array([groups.apart(label)[labels] for label in labels.tolist()])
    return DiscernibilityMatrix.of(table, kind, np.arange(len(table)), apart)


def require_printable(table: DecisionTable) -> None:
    if len(table) > MAX_ROWS:
        raise LimitError(
            f"A matrix to look at is limited to {MAX_ROWS:,} objects, and the table has "
            f"{len(table):,}. Its absorbed clauses have no such limit: see the discernibility "
            "function (on the command line, matrix --clauses)."
        )


def _plain_entry(names: tuple[str, ...]) -> str:
    return markup.braces(names)


def _latex_entry(names: tuple[str, ...]) -> str:
    return r"\{" + ", ".join(map(markup.latex, names)) + r"\}" if names else r"\emptyset"
