"""A scikit-learn estimator on a table's columns, trained on some rows and tried on others."""

from typing import Any

import numpy as np

from logicred.errors import InputError, import_extra
from logicred.sets.bitsets import Floats, Integers
from logicred.tables.column import Column
from logicred.tables.table import DecisionTable


def splits(table: DecisionTable, folds: int, seed: int) -> list[tuple[Integers, Integers]]:
    classes = _classes(table)
    if (most := np.unique(classes, return_counts=True)[1].max()) < folds:
        raise InputError(
            f"No class has {folds} objects: the largest has {most}. Take fewer `folds`."
        )
    splitter = import_extra("sklearn.model_selection", "sklearn").StratifiedKFold(
        folds, shuffle=True, random_state=seed
    )
    return list(splitter.split(classes, classes))


def score(
    estimator: Any, scoring: Any, table: DecisionTable, train: Integers, test: Integers
) -> float:
    from sklearn.base import clone
    from sklearn.dummy import DummyClassifier
    from sklearn.metrics import check_scoring

    y = _classes(table)
    X = np.hstack([_encoded(column, train) for column in table.columns] or [np.zeros((len(y), 1))])
    model = (clone(estimator) if table.columns else DummyClassifier()).fit(X[train], y[train])
    return float(check_scoring(model, scoring or "accuracy")(model, X[test], y[test]))


def _classes(table: DecisionTable) -> Any:
    return np.array(list(map(str, table.require_decision().cells())))


def _encoded(column: Column, train: Integers) -> Floats:
    """Numbers, with the training mean where missing; or a 0/1 column for each training value."""
    if not column.is_numeric:
        return (column.codes[:, None] == np.unique(column.codes[train])).astype(np.float64)
    numbers = np.array(column.cells(), np.float64)
    known = numbers[train][~column.is_missing[train]]
    return np.where(column.is_missing, known.mean() if len(known) else 0, numbers)[:, None]
