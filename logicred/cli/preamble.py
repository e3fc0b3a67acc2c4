"""What every answer starts with: the table, the kind, and the reading of missing cells."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from logicred.cli.kinds import typed_parameters
from logicred.cli.source import Source
from logicred.formats.settings import READING_OPTIONS
from logicred.kinds.approximate import MeasuredKind
from logicred.kinds.graded import GradedKind
from logicred.kinds.kind import Kind
from logicred.kinds.measure import as_measure
from logicred.runtime import deadline, markup
from logicred.runtime.deadline import Stop
from logicred.tables.approximations import dependency_degree
from logicred.tables.table import DecisionTable

_LEAST_SECONDS = 0.3


@dataclass(frozen=True)
class Preamble:
    """The `table` is by default the source's. If the work `stopped`, checks are brief."""

    source: Source
    kind: Kind | None
    stopped: Stop | None = None
    table: DecisionTable | None = None

    def lines(self) -> list[str]:
        if self.source.holds_clauses:
            return [f"Function: {self.source.subject.summary()}", ""]
        table = self.table or self.source.table
        summary = table.summary()
        if table.decision:
            degree = self._degree(table)
            if degree is None:
                summary += "; no time to check its consistency"
            elif degree == 1:
                summary += "; consistent"
            else:
                summary += f"; inconsistent (dependency degree {markup.approximately(degree)})"
        lines = [f"Table: {summary}"]
        if self.kind:
            row = typed_parameters(self.source, self.kind).get("at")
            lines.append(f"Kind: {self.kind.name} (row {row})" if row else f"Kind: {self.kind}")
        return [*lines, f"Missing cells: {table.missing}", ""]

    def values(self) -> dict[str, Any]:
        if self.source.holds_clauses:
            return {"clause_count": len(self.source.subject)}
        table, cuts = self.table or self.source.table, self.source.cuts
        shape = {
            "objects": len(table),
            "attributes": len(table.columns),
            "decision": table.decision,
        }
        if table.decision:
            degree = self._degree(table)
            shape["consistent"] = None if degree is None else degree == 1
        reading = self.source.reading
        given = {
            name: reading[name] for name, usual in READING_OPTIONS.items() if reading[name] != usual
        }
        fitted = {
            "reading": given,
            "discretization": cuts,
            "scales": self.kind and self.kind.scales,
            "users_measure": self._users_measure(),
        }
        return (
            {"table": shape}
            | self.setting()
            | {name: each for name, each in fitted.items() if each}
        )

    def setting(self) -> dict[str, Any]:
        """What a saved answer is an answer to."""
        parameters = typed_parameters(self.source, self.kind) if self.kind else {}
        return {"kind": self.kind, "parameters": parameters, "missing": self.source.table.missing}

    def _users_measure(self) -> dict[str, Any] | None:
        measure = as_measure(self.kind.measure) if isinstance(self.kind, MeasuredKind) else None
        if measure is None or measure.function is None:
            return None
        return {
            "monotone": measure.declared_monotone,
            "tolerance": measure.tolerance,
            "tolerance_of": "the larger loss, or min(1, max(|L(none)|, |L(all)|))",
        }

    def _degree(self, table: DecisionTable) -> Fraction | None:
        """Where cells match anything this compares all pairs, so it gets a share of the time."""
        spare = 0 if self.stopped not in (None, "limit") else self.source.deadline.seconds_left / 10
        with deadline.at_most(max(spare, _LEAST_SECONDS)):
            return dependency_degree(
                table, kind=self.kind if isinstance(self.kind, GradedKind) else None
            )
        return None
