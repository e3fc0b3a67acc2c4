"""A scikit-learn feature selector that keeps a reduct. It needs the extra ``sklearn``."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from logicred.discretization.exact import fit_discretization
from logicred.errors import InputError, OutOfTime, import_extra, unknown
from logicred.kinds.kind import BetaDependency, Kind
from logicred.referee.heuristics import HeuristicResult, greedy_reduct
from logicred.sets.bitsets import Flags
from logicred.solving.minimum import minimum_reduct
from logicred.solving.optimization import DEFAULT_SECONDS
from logicred.solving.reduction import reducts
from logicred.solving.results import MinimumReduct, Reducts
from logicred.tables.cells import Exact
from logicred.tables.table import DecisionTable, Missing

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator  # noqa: E402
from sklearn.exceptions import ConvergenceWarning  # noqa: E402
from sklearn.feature_selection import SelectorMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402


class ReductSelector(SelectorMixin, BaseEstimator):
    """Keep the features of a "minimum" or a "greedy" reduct of any kind.

    `discretize` is a recipe such as "frequency:4". It is fitted on the training rows and serves
    only the choice: `transform` returns the chosen features as they came.

    After `fit`, ``reduct_`` names the features, ``result_`` says what was proved of them, and
    ``discretization_`` holds the cuts.

    >>> ReductSelector().fit([[0, 0], [0, 1], [1, 1]], [0, 1, 1]).get_support()
    array([False,  True])
    """

    def __init__(
        self,
        kind: Kind | None = None,
        *,
        method: str = "minimum",
        discretize: str | None = None,
        costs: Mapping[str, Exact] | None = None,
        missing: Missing = "value",
        timeout: float | None = DEFAULT_SECONDS,
    ) -> None:
        self.kind = kind
        self.method = method
        self.discretize = discretize
        self.costs = costs
        self.missing = missing
        self.timeout = timeout

    def fit(self, X: Any, y: Any) -> Self:
        if self.method not in ("minimum", "greedy"):
            raise unknown("method", self.method, ("minimum", "greedy"))
        rows, classes = validate_data(self, X, y, dtype=None, ensure_all_finite=False)
        default = [f"x{at}" for at in range(self.n_features_in_)]
        names = list(getattr(self, "feature_names_in_", default))
        # A frame is read column by column: as one array, its long integers could become floats.
        source = X if hasattr(X, "columns") or isinstance(X, list) else rows
        table = DecisionTable.from_arrays(
            source,
            y if isinstance(y, list) and np.ndim(y) == 1 else classes,
            names=names,
            missing=self.missing,
        )
        self.discretization_ = None
        if self.discretize is not None:
            self.discretization_ = fit_discretization(table, self.discretize, self.timeout)
            table = self.discretization_.apply(table)
        self.result_ = result = self._solve(table)
        found = next(iter(result), None) if isinstance(result, Reducts) else result.attributes
        if found is None:
            raise OutOfTime("Time ran out before any reduct was found. Raise `timeout`.")
        if isinstance(result, MinimumReduct) and not result.optimal:
            warnings.warn(result.summary(), ConvergenceWarning, stacklevel=2)
        self.reduct_ = found
        self.support_ = np.array([name in found for name in names])
        return self

    def _solve(self, table: DecisionTable) -> MinimumReduct | HeuristicResult | Reducts:
        by_subsets = isinstance(self.kind, BetaDependency)
        if self.costs and (by_subsets or self.method == "greedy"):
            raise InputError('`costs` apply only to `method="minimum"` with a monotone kind.')
        if by_subsets:  # subsets come shortest first, so the first is a minimum
            return reducts(table, self.kind, limit=1, timeout=self.timeout)
        if self.method == "greedy":
            return greedy_reduct(table, self.kind, timeout=self.timeout)
        return minimum_reduct(table, self.kind, costs=self.costs, timeout=self.timeout)

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
