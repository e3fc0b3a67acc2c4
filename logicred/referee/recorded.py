"""The question that claims were an answer to: their kind, and how the table was read and cut."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar, cast

from logicred.discretization.cuts import Cuts, Rounding
from logicred.errors import InputError
from logicred.kinds import KINDS
from logicred.kinds.kind import Kind, options_of
from logicred.referee.claims import Claims
from logicred.solving.results import Result
from logicred.solving.subject import Subject
from logicred.tables.table import DecisionTable

Judged = TypeVar("Judged", bound=Subject)


def question_of(subject: Judged, claimed: object, kind: Kind | None) -> tuple[Judged, Kind | None]:
    """The table and the kind to judge by. Unless a kind is named, it is that of the claims."""
    if not isinstance(subject, DecisionTable):
        return subject, kind
    if isinstance(claimed, Claims):
        _require_same_reading(subject, claimed.setting)
        table = cast("Judged", _cut_as_recorded(subject, claimed.setting))
        return table, kind or _kind(subject, claimed.setting)
    if kind is not None or isinstance(claimed, Result):
        return subject, kind or getattr(claimed, "kind", None)
    members = claimed.values() if isinstance(claimed, Mapping) else claimed
    if not isinstance(members, Iterable) or iter(members) is members:  # an iterator is read once
        return subject, None
    kinds = [each.kind for each in members if isinstance(each, Result) and each.kind]
    if any(each != kinds[0] for each in kinds):
        raise InputError("These results are of different kinds. Name the `kind` to judge them by.")
    return subject, kinds[0] if kinds else None


def recorded_cuts(setting: Mapping[str, Any]) -> Cuts | Rounding | None:
    fitted = setting.get("discretization") or {}
    if "digits" in fitted:
        return Rounding(tuple(fitted["attributes"]), int(fitted["digits"]))
    points = (fitted.get("cuts") or fitted).get("points", {})
    return Cuts({name: tuple(map(float, own)) for name, own in points.items()}) if fitted else None


def _require_same_reading(table: DecisionTable, setting: Mapping[str, Any]) -> None:
    advice = "Read the table as their `setting` says, or give only their `reducts`."
    recorded = {**setting, **setting.get("table", {})}
    actual = {
        "missing": table.missing,
        "decision": table.decision,
        "objects": len(table),
        "attributes": len(table.columns),
    }
    for name, value in actual.items():
        if recorded.get(name, value) != value:
            raise InputError(
                f"The claims record {name} = {recorded[name]!r}, and this table has {value!r}. "
                f"{advice}"
            )
    reading = setting.get("reading", {})
    for name, role in table.roles.items():
        is_as_recorded = {
            "decreasing": role.direction == "decreasing",
            "nominal": role.type != "numeric",
            "orders": bool(role.order),
        }
        for option, holds in is_as_recorded.items():
            if name in reading.get(option, ()) and not holds:
                raise InputError(f"The claims were computed with {name!r} in `{option}`. {advice}")


def _cut_as_recorded(table: DecisionTable, setting: Mapping[str, Any]) -> DecisionTable:
    cuts = recorded_cuts(setting)
    already_cut = any(column.discretizer is not None for column in table.columns)
    return table if cuts is None or already_cut else cuts.apply(table)


def _kind(table: DecisionTable, setting: Mapping[str, Any]) -> Kind | None:
    """The recorded kind. Files name an object by its data row, which counts from 1."""
    if setting.get("kind") is None:
        return None
    recorded, arguments = setting.get("parameters", {}), {}
    for parameter, option in options_of(KINDS[setting["kind"]]).items():
        if (value := recorded.get(option.flag)) is not None:
            is_row = option.takes == "row"
            arguments[parameter] = (
                int(table.source_rows.searchsorted(value - 1)) if is_row else value
            )
    return KINDS[setting["kind"]](**arguments)
