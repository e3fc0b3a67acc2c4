"""What the shared options ask for: a table, a kind, and a place for the answer."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from logicred.cli.output import Report, note, write
from logicred.discretization.cuts import Cuts, Rounding
from logicred.discretization.exact import MinimumCuts, fit_discretization
from logicred.errors import InputError
from logicred.formats import files
from logicred.formats.assembly import split_names
from logicred.formats.hypergraphs import CLAUSE_FORMATS, read_clauses
from logicred.formats.reading import read_table
from logicred.formats.writing import require_writable
from logicred.kinds import kind as kinds
from logicred.kinds.kind import Kind
from logicred.runtime import markup
from logicred.solving.optimization import DEFAULT_SECONDS
from logicred.solving.question import Subject
from logicred.tables.approximations import dependency_degree
from logicred.tables.table import LAST, DecisionTable, Missing

KINDS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "positive-region": (kinds.PositiveRegion, ()),
    "indiscernibility": (kinds.Indiscernibility, ()),
    "discernible-pairs": (kinds.DiscerniblePairs, ()),
    "generalized-decision": (kinds.GeneralizedDecision, ()),
    "distribution": (kinds.Distribution, ()),
    "maximum-distribution": (kinds.MaximumDistribution, ()),
    "variable-precision": (kinds.VariablePrecision, ("beta",)),
    "upper-distribution": (kinds.UpperDistribution, ("beta",)),
    "theta-local": (kinds.ThetaLocal, ("theta", "classes")),
    "object-local": (kinds.ObjectLocal, ("at",)),
    "beta-dependency": (kinds.BetaDependency, ("beta",)),
}

_READ = ("add", "claims")
_WRITTEN = ("write_table", "write_lp", "plot", "dimacs", "proof")
_NEARLY_ALL = 0.9
_FEWEST_ROWS_FOR_A_NOTE = 10


@dataclass(eq=False)
class Job:
    """The shared options, under their own names."""

    file: str
    format: str
    output: str | None
    decision: str | None
    no_decision: bool
    ignore: tuple[str, ...]
    missing: Missing
    discretize: str | None
    kind: str | None
    beta: str | None
    at: int | None
    theta: str | None
    classes: tuple[str, ...]
    na: tuple[str, ...]
    delimiter: str | None
    header: bool | None
    skip_rows: int
    sheet: str | None
    spellings: str
    odd_rows: str
    file_format: str | None
    seconds: float | None = DEFAULT_SECONDS  # for exact cuts: the command's own --timeout, if any

    def require_apart(self, own: Mapping[str, Any]) -> None:
        """Refuse, before any work, files that cannot be written or that would overwrite another."""
        taken = {Path(name).resolve() for name in (self.file, *map(own.get, _READ)) if name}
        for name in filter(None, (self.output, *map(own.get, _WRITTEN))):
            target = Path(name).resolve()
            if target in taken:
                raise InputError(
                    f"{name} would be overwritten while it is in use. Pick another name."
                )
            if not target.parent.is_dir():
                raise InputError(f"Cannot write {name}: its folder does not exist.")
            taken.add(target)
        if own.get("write_table"):
            require_writable(own["write_table"])

    @contextmanager
    def opened(self) -> Iterator[None]:
        to_file = self.output not in (None, "-")
        with files.writing(str(self.output)) if to_file else nullcontext(sys.stdout) as stream:
            self.stream: TextIO = stream
            yield

    def read(self, path: str, decision: str | None = None) -> DecisionTable:
        if self.decision is not None and self.no_decision:
            raise InputError("Give `decision` or --no-decision, not both.")
        table = read_table(
            path,
            None if self.no_decision else decision or self.decision or LAST,
            ignore=self.ignore,
            missing=self.missing,
            na=self.na,
            delimiter=self.delimiter,
            header=self.header,
            skip_rows=self.skip_rows,
            sheet=self.sheet,
            spellings=self.spellings,
            odd_rows=self.odd_rows,
            file_format=self.file_format,
        )
        for message in table.notes:
            note(message)
        return table

    @property
    def holds_clauses(self) -> bool:
        return (self.file_format or files.suffix_of(self.file)) in CLAUSE_FORMATS

    @cached_property
    def as_read(self) -> DecisionTable:
        """The table before any discretization."""
        if self.holds_clauses:
            raise InputError(f"{self.file} holds clauses, and this needs a table.")
        return self.read(self.file)

    @cached_property
    def cuts(self) -> Cuts | Rounding | MinimumCuts | None:
        if self.discretize is None:
            return None
        cuts = fit_discretization(self.as_read, self.discretize, self.seconds)
        for line in str(cuts).split("\n") if str(cuts) else ["no attribute holds numbers"]:
            note(line, "Cuts")
        return cuts

    @cached_property
    def table(self) -> DecisionTable:
        return self.cuts.apply(self.as_read) if self.cuts else self.as_read

    @cached_property
    def subject(self) -> Subject:
        """The clauses or the table to reduce, with a note on columns that make that trivial."""
        if self.holds_clauses:
            return read_clauses(self.file, file_format=self.file_format)
        rows = len(self.table)
        telling = [
            column.name
            for column in self.table.columns
            if rows >= _FEWEST_ROWS_FOR_A_NOTE
            and len(column.values) >= _NEARLY_ALL * rows
            and np.count_nonzero(np.bincount(column.codes)) >= _NEARLY_ALL * rows
        ]
        if telling:
            note(
                f"Nearly every row has its own value in {markup.braces(telling)}, as with an id or "
                "a raw measurement, which makes trivial reducts. Consider `ignore` or `discretize`."
            )
        return self.table

    def chosen_kind(self, *, with_row: bool = True) -> Kind | None:
        """The kind that was named, or the first that takes the given parameters, if any."""
        at, classes = self.at if with_row else None, self.classes or None
        values = {"beta": self.beta, "theta": self.theta, "classes": classes, "at": at}
        given = {name for name, value in values.items() if value is not None}
        implied = (name for name, (_, takes) in KINDS.items() if given & set(takes))
        if (name := self.kind or next(implied, None)) is None:
            return None
        build, takes = KINDS[name]
        if "at" in takes and not with_row:
            raise InputError("Here --at alone keeps that row's generalized decision. Drop `kind`.")
        if lacking := [each for each in takes if each not in given]:
            raise InputError(f"The kind {name} needs --{lacking[0]}.")
        if spare := sorted(given - set(takes)):
            raise InputError(f"The kind {name} takes no --{spare[0]}. Choose another `kind`.")
        if name == "object-local":
            return build(self.object_at(self.at))
        return build(
            *(self.chosen_classes() if each == "classes" else values[each] for each in takes)
        )

    def chosen_classes(self) -> list[str | int] | None:
        return (
            split_names(self.classes, list(map(str, self.table.classes))) if self.classes else None
        )

    def names(self, typed: Iterable[str]) -> list[str | int]:
        return split_names(list(typed), self.subject.attributes)

    def object_at(self, row: int | None) -> int:
        """The object of a data row, which counts from 1."""
        rows = self.table.source_rows
        if (
            row is None
            or not 1 <= row <= rows[-1] + 1
            or rows[np.searchsorted(rows, row - 1)] != row - 1
        ):
            raise InputError(
                f"There is no data row {row} among those kept, which end at {rows[-1] + 1}."
            )
        return int(np.searchsorted(rows, row - 1))

    def rows_of(self, objects: Iterable[int] | None) -> list[int] | None:
        return None if objects is None else (self.table.source_rows[list(objects)] + 1).tolist()

    def pair_of_rows(self, pair: Iterable[int]) -> str:
        return "rows " + " and ".join(map(str, self.rows_of(pair) or ()))

    def about(
        self, kind: Kind | None, table: DecisionTable | None = None
    ) -> tuple[list[str], dict[str, Any]]:
        """What every answer starts with, as lines of text and as members of JSON."""
        if self.holds_clauses:
            return [f"Function: {self.subject.summary()}", ""], {"clause_count": len(self.subject)}
        table = table or self.table
        shape: dict[str, Any] = {
            "objects": len(table),
            "attributes": len(table.columns),
            "decision": table.decision,
        }
        summary = table.summary()
        if table.decision:
            degree = dependency_degree(table)
            shape["consistent"] = degree == 1
            summary += (
                "; consistent" if degree == 1 else f"; inconsistent (dependency degree {degree})"
            )
        parameters = kind.parameters if kind else {}
        described = str(kind)
        if isinstance(kind, kinds.ObjectLocal):
            parameters = {"at": self.at}
            described = f"{kind.name} (row {self.at})"
        heading = [
            f"Table: {summary}",
            *[f"Kind: {described}"] * bool(kind),
            f"Missing cells: {table.missing}",
            "",
        ]
        about = {"table": shape, "kind": kind, "parameters": parameters, "missing": table.missing}
        return heading, about | ({"discretization": self.cuts} if self.cuts else {})

    def emit(self, report: Report, kind: Kind | None, table: DecisionTable | None = None) -> None:
        heading, about = ([], {}) if self.format == "csv" else self.about(kind, table)
        write(report, self.format, heading, about, self.stream)
