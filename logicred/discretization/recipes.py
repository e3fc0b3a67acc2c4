"""Discretizations by a short name, as the command line and the selector take them."""

from logicred.discretization.cuts import Cuts, Rounding, fit_rounding, marks_of
from logicred.discretization.exact import MinimumCuts, minimum_cuts
from logicred.discretization.fitting import CUT_METHODS, fit_cuts
from logicred.errors import InputError, unknown
from logicred.tables.approximations import dependency_degree
from logicred.tables.signal import ClassCode
from logicred.tables.table import DecisionTable

RECIPES = (*CUT_METHODS, "round", "exact", "auto")


def fit_discretization(
    table: DecisionTable, recipe: str, timeout: float | None
) -> Cuts | Rounding | MinimumCuts:
    """Fit a recipe such as "mdl", "width:4" or "round:1". `timeout` is for exact cuts."""
    method, _, amount = str(recipe).partition(":")
    if method not in RECIPES:
        raise unknown("discretization", method, RECIPES)
    if amount and (method in ("mdl", "exact", "auto") or not amount.removeprefix("-").isdecimal()):
        raise InputError(f"Write `discretize` like mdl, width:4, round:1 or exact, not {recipe!r}.")
    if method == "auto":
        return _automatic_cuts(table)
    if method == "exact":
        return minimum_cuts(table, timeout=timeout)
    if method == "round":
        return fit_rounding(table, int(amount or 0))
    return fit_cuts(table, method, int(amount) if amount else None)


def _automatic_cuts(table: DecisionTable) -> Cuts:
    """MDL cuts on the measurements.

    MDL looks at one attribute at a time, so it leaves uncut those that matter only together. If
    that loses over half of the dependency degree, they are tried at their quartiles. Raw numbers
    tell rows apart by chance too, so only the quartiles that shorten the classes' code are kept.
    """
    cuts = fit_cuts(
        table, "mdl", attributes=[each.name for each in table.columns if each.is_measured]
    )
    uncut = [name for name, points in cuts.points.items() if not points]
    if not uncut or 2 * dependency_degree(by_mdl := cuts.apply(table)) >= dependency_degree(table):
        return cuts
    quartiles = {**cuts.points, **fit_cuts(table, "frequency", 4, uncut).points}
    coarse, fine = ClassCode(by_mdl), ClassCode(Cuts(quartiles, marks_of(table)).apply(table))
    best = fine.shortest()[0]
    if fine.length(best) >= min(coarse.length(coarse.shortest()[0]), coarse.length([])):
        return cuts
    useful = {name: quartiles[name] for name in uncut if table.attributes.index(name) in best}
    return Cuts({**cuts.points, **useful}, marks_of(table))
