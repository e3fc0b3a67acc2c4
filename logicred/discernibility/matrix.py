"""The discernibility matrix, to look at. No computation goes through it.

Its text can take gigabytes, so rows are worked out when they are asked for, and each form can be
had line by line.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from logicred.errors import InputError, LimitError
from logicred.kinds.kind import Kind
from logicred.kinds.labels import kind_for
from logicred.runtime import markup
from logicred.sets import bitsets
from logicred.sets.bitsets import Flags, Packed
from logicred.tables.relations import Relation
from logicred.tables.table import DecisionTable, Missing

MAX_ROWS = 1000

_LONGEST_ENTRY = 60


@dataclass(frozen=True, eq=False, repr=False)
class DiscernibilityMatrix:
    """``matrix[i, j]`` names the attributes that tell two objects apart, if they must be.

    Attributes
    ----------
    attributes : tuple[str, ...]
        The names of all attributes.
    rows : tuple[int, ...]
        The object that each position i stands for.
    columns : tuple[int, ...]
        The object that each position j stands for.
    kind : Kind
        What the entries keep.
    missing : str
        The reading of missing cells.
    """

    attributes: tuple[str, ...]
    rows: tuple[int, ...]
    columns: tuple[int, ...]
    kind: Kind
    missing: Missing
    _relation: Relation
    _required: Flags

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, position: tuple[int, int]) -> tuple[str, ...]:
        return bitsets.to_names(self._entries(position[0])[[position[1]]], self.attributes)[0]

    def row(self, position: int) -> list[tuple[str, ...]]:
        """One row's entries.

        Parameters
        ----------
        position : int
            The row, from 0.

        Returns
        -------
        list[tuple[str, ...]]
            The names in each entry.
        """
        return bitsets.to_names(self._entries(position), self.attributes)

    def flags(self, position: int) -> Flags:
        """One row's entries, with a column for each attribute.

        Parameters
        ----------
        position : int
            The row, from 0.

        Returns
        -------
        ndarray of bool
            A row of flags for each entry.
        """
        return bitsets.to_flags(self._entries(position), len(self.attributes))

    def to_lists(self) -> list[list[tuple[str, ...]]]:
        """All entries.

        Returns
        -------
        list[list[tuple[str, ...]]]
            A list for each row.
        """
        return [self.row(position) for position in range(len(self))]

    def to_text(self, labels: Sequence[object] | None = None) -> str:
        """The whole matrix in aligned columns.

        Parameters
        ----------
        labels : Sequence[object], optional
            A name for each object. By default they are numbered from 0.

        Returns
        -------
        str
            The text.
        """
        return "\n".join(self.text_lines(labels))

    def to_html(self, labels: Sequence[object] | None = None) -> str:
        """The whole matrix as an HTML table.

        Parameters
        ----------
        labels : Sequence[object], optional
            A name for each object. By default they are numbered from 0.

        Returns
        -------
        str
            The markup.
        """
        return "".join(self.html_lines(labels))

    def to_latex(self, labels: Sequence[object] | None = None) -> str:
        """An ``array`` for math mode.

        Parameters
        ----------
        labels : Sequence[object], optional
            A name for each object. By default they are numbered from 0.

        Returns
        -------
        str
            The markup.
        """
        return "\n".join(self.latex_lines(labels))

    def text_lines(self, labels: Sequence[object] | None = None) -> Iterator[str]:
        """As `to_text`, without holding it all.

        Parameters
        ----------
        labels : Sequence[object], optional
            A name for each object. By default they are numbered from 0.

        Returns
        -------
        Iterator[str]
            The lines.
        """
        names = self._labels(labels)
        lengths = np.array([len(markup.braces([name])) for name in self.attributes])
        widths = np.array([max(2, len(name)) for name in names])
        for position in range(len(self)):
            widths = np.maximum(widths, self.flags(position) @ lengths)
        first = max((len(names[index]) for index in self.rows), default=0)
        for row in self._grid(names):
            yield "  ".join(map(str.ljust, row, [first, *widths.tolist()])).rstrip()

    def html_lines(self, labels: Sequence[object] | None = None) -> Iterator[str]:
        """As `to_html`, without holding it all.

        Parameters
        ----------
        labels : Sequence[object], optional
            A name for each object. By default they are numbered from 0.

        Returns
        -------
        Iterator[str]
            The parts.
        """
        grid = self._grid(self._labels(labels))
        return markup.html_parts(self._summary(), next(grid), grid)

    def latex_lines(self, labels: Sequence[object] | None = None) -> Iterator[str]:
        """As `to_latex`, without holding it all.

        Parameters
        ----------
        labels : Sequence[object], optional
            A name for each object. By default they are numbered from 0.

        Returns
        -------
        Iterator[str]
            The lines.
        """
        names = list(map(markup.latex, self._labels(labels)))
        words = np.array(list(map(markup.latex, self.attributes)), object)
        yield r"\begin{array}{c|" + "c" * len(self.columns) + "}"
        yield " & ".join(["", *names]) + r" \\ \hline"
        for position, index in enumerate(self.rows):
            entries = bitsets.to_lists(self._entries(position), words)
            cells = (r"\{" + ", ".join(each) + r"\}" if each else r"\emptyset" for each in entries)
            yield " & ".join([names[index], *cells]) + r" \\"
        yield r"\end{array}"

    def corner(self, labels: Sequence[object] | None = None) -> list[list[str]]:
        """The first rows and columns under their labels, with long entries cut short.

        Parameters
        ----------
        labels : Sequence[object], optional
            A name for each object. By default they are numbered from 0.

        Returns
        -------
        list[list[str]]
            The cells of each row.
        """
        names = self._labels(labels)
        grid = [
            [
                cell if len(cell) <= _LONGEST_ENTRY else cell[: _LONGEST_ENTRY - 4] + "...}"
                for cell in row
            ]
            for row in self._grid(names, markup.SHOWN)
        ]
        if len(names) > markup.SHOWN:
            grid = [[*row, "..."] for row in grid] + [["..."] * (markup.SHOWN + 2)]
        return grid

    def _entries(self, position: int) -> Packed:
        own, every = np.array([self.rows[position]]), np.arange(len(self.columns))
        return next(self._relation.compare(own, every))[2][0] * self._required[position, :, None]

    def _labels(self, labels: Sequence[object] | None) -> list[str]:
        return list(map(markup.printable, self.columns if labels is None else labels))

    def _grid(self, names: list[str], most: int | None = None) -> Iterator[list[str]]:
        words = np.array([markup.braces([name])[1:-1] for name in self.attributes], object)
        yield ["", *names[:most]]
        for position, index in enumerate(self.rows[:most]):
            entries = bitsets.to_lists(self._entries(position)[:most], words)
            yield [names[index], *("{" + ", ".join(each) + "}" for each in entries)]

    def _summary(self) -> str:
        return f"{len(self.rows)} × {len(self.columns)}, {self.kind}, missing = {self.missing}"

    def __repr__(self) -> str:
        return f"<DiscernibilityMatrix: {self._summary()}>"

    def __str__(self) -> str:
        return markup.text_grid(self.corner())

    def _repr_html_(self) -> str:
        header, *rows = self.corner()
        return markup.html_grid(self._summary(), header, rows)


def discernibility_matrix(table: DecisionTable, kind: Kind | None = None) -> DiscernibilityMatrix:
    """The matrix of the attributes that tell each two objects apart, where they must be.

    Parameters
    ----------
    table : DecisionTable
        The decision table.
    kind : Kind, optional
        What to keep. By default the positive region or, without a decision, the blocks.

    Returns
    -------
    DiscernibilityMatrix
        The matrix, with a row and a column for each object.

    Raises
    ------
    LimitError
        Past 1,000 objects.

    Examples
    --------
    >>> print(discernibility_matrix(DecisionTable.from_arrays([[0, 0], [1, 0], [1, 1]], [0, 1, 1])))
       0         1     2
    0  {}        {a1}  {a1, a2}
    1  {a1}      {}    {}
    2  {a1, a2}  {}    {}
    """
    kind = kind_for(table, kind)
    require_printable(table)
    (criterion := kind.criterion(table)).require_monotone()
    if (pairs := criterion.pairs) is None:
        raise InputError(
            f"The kind {kind.name} has no clause for each pair of objects, and so no matrix. See "
            "its discernibility function (on the command line, matrix --clauses)."
        )
    every = tuple(range(len(table)))
    required = pairs.requires(np.array(every)[:, None], slice(None))
    return DiscernibilityMatrix(
        table.attributes, every, every, kind, table.missing, pairs.relation, required
    )


def require_printable(table: DecisionTable) -> None:
    if len(table) > MAX_ROWS:
        raise LimitError(
            f"A matrix to look at is limited to {MAX_ROWS:,} objects, and the table has "
            f"{len(table):,}. Its absorbed clauses have no such limit: see the discernibility "
            "function (on the command line, matrix --clauses)."
        )
