"""When a combination is acceptable: which objects it must tell apart."""

from dataclasses import dataclass

import numpy as np

from logicred.errors import InputError
from logicred.kinds.kind import (
    GeneralizedDecision,
    Groups,
    Kind,
    LabelKind,
    ObjectLocal,
    around,
    kind_for,
)
from logicred.multiscale.table import MultiScaleTable
from logicred.tables.approximations import is_consistent


@dataclass(frozen=True, eq=False)
class Criterion:
    """The groups to tell apart, and in words what that keeps."""

    groups: Groups
    keeps: str
    kind: Kind | None
    at: int | None


def criterion_for(scaled: MultiScaleTable, kind: Kind | None, at: int | None) -> Criterion:
    """Keep what the finest levels have: by default the generalized decisions.

    On a consistent table, and at an object whose block is pure, that is the paper's consistency.
    With a kind and an object, only that object's own label may occur in its block.
    """
    require_scaled(scaled)
    table = scaled.finest
    if kind is None and at is None:
        keeps = "the generalized decisions, since even the finest levels are inconsistent"
        keeps = "consistency" if is_consistent(table) else keeps
        return Criterion(GeneralizedDecision().groups(table), keeps, GeneralizedDecision(), at)
    if at is not None and kind is None:
        local = kind_for(table, ObjectLocal(at))
        return Criterion(local.groups(table), "the object's generalized decision", local, at)
    kind = kind_for(table, kind)
    if not isinstance(kind, LabelKind):
        raise InputError(f"Scales need a kind that labels blocks, which {kind.name} does not.")
    groups = kind.groups(table)
    if at is None:
        return Criterion(groups, f"the labels of {kind}", kind, at)
    table.objects([at])
    groups = around(at, groups.labels != groups.labels[at], groups.blocks)
    return Criterion(groups, f"the object's block free of other labels of {kind}", kind, at)


def consistency(scaled: MultiScaleTable, at: int | None) -> Criterion:
    """The paper's own criterion: different classes apart, which even level 1 may fail."""
    require_scaled(scaled)
    classes = scaled.finest.require_decision().codes
    objects = np.arange(len(scaled))
    if at is None:
        return Criterion(Groups(classes, objects), "consistency", None, at)
    scaled.finest.objects([at])
    groups = around(at, classes != classes[at], objects)
    return Criterion(groups, "the object's consistency", None, at)


def require_scaled(scaled: object) -> None:
    if not isinstance(scaled, MultiScaleTable):
        raise InputError(
            f"This needs a MultiScaleTable, not a {type(scaled).__name__}. Build one with "
            "MultiScaleTable.from_table, from_levels, from_hierarchies, from_cuts or from_numeric."
        )
