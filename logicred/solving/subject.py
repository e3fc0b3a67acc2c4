"""What a question is about: a table under a kind, or clauses, which need none."""

from collections.abc import Collection
from typing import Any, TypeAlias

from logicred.discernibility.function import DiscernibilityFunction
from logicred.errors import InputError
from logicred.kinds.criterion import Criterion, HittingSets
from logicred.kinds.kind import Kind
from logicred.kinds.labels import kind_for
from logicred.tables.table import DecisionTable

Subject: TypeAlias = DecisionTable | DiscernibilityFunction


def kind_of(subject: Subject, kind: Kind | None) -> Kind | None:
    """The kind, checked. Clauses have the one that they were compiled under, if any."""
    if not isinstance(subject, DiscernibilityFunction):
        return kind_for(subject, kind)
    if kind not in (None, subject.kind):
        raise InputError("Clauses already say what to keep, so they take no `kind`.")
    return subject.kind


def criterion_of(subject: Subject, kind: Kind | None) -> Criterion:
    if isinstance(subject, DiscernibilityFunction):
        return HittingSets(len(subject.attributes), subject.packed)
    assert kind is not None
    return kind.criterion(subject)


def setting_of(subject: Subject, kind: Kind | None, chosen: Collection[str] = ()) -> dict[str, Any]:
    """The fields that every result has, for an answer that names the `chosen` attributes."""
    notes = subject.notes
    if kind is not None and isinstance(subject, DecisionTable):
        notes = kind.notes(subject, chosen)
    return {"kind": kind, "missing": subject.missing, "notes": notes}
