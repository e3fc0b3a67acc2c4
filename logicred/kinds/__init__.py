"""Kinds of reduct: what a set of attributes must keep. Each family has a module."""

from logicred.kinds import (
    approximate,
    dominance,
    fuzzy,
    labels,
    local,
    nearest,
    neighbourhood,
    precision,
)
from logicred.kinds.kind import Kind, name_of

KINDS: dict[str, type[Kind]] = {
    name_of(kind): kind
    for kind in (
        labels.PositiveRegion,
        labels.Indiscernibility,
        labels.DiscerniblePairs,
        labels.GeneralizedDecision,
        labels.Distribution,
        labels.MaximumDistribution,
        precision.VariablePrecision,
        precision.UpperDistribution,
        local.ThetaLocal,
        local.ObjectLocal,
        precision.BetaDependency,
        neighbourhood.Neighbourhood,
        dominance.Dominance,
        fuzzy.FuzzyRough,
        nearest.NearestNeighbours,
        approximate.Approximate,
        approximate.Best,
    )
}
"""The kinds of the command line. Options without a name imply the first kind that takes them."""
