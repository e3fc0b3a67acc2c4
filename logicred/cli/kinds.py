"""The kind that a command's options name or imply."""

from typing import Any

from logicred.cli.source import Source
from logicred.errors import InputError
from logicred.kinds import kind as kinds
from logicred.kinds.kind import Kind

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


def chosen_kind(source: Source, kind: str | None, **values: Any) -> Kind | None:
    """The kind that was named, or the first that takes the given parameters, if any."""
    given = {name for name, value in values.items() if value not in (None, ())}
    implied = (name for name, (_, takes) in KINDS.items() if given & set(takes))
    if (name := kind or next(implied, None)) is None:
        return None
    build, takes = KINDS[name]
    if lacking := [each for each in takes if each not in given]:
        raise InputError(f"The kind {name} needs --{lacking[0]}.")
    if spare := sorted(given - set(takes)):
        raise InputError(f"The kind {name} takes no --{spare[0]}. Choose another `kind`.")
    read: dict[str, Any] = {"at": source.object_at, "classes": source.classes}
    return build(*(read.get(each, str)(values[each]) for each in takes))
