"""The accuracy experiments of the θ-local and the dynamic paper. It needs the extra `sklearn`.

    python examples/accuracy_experiments.py [--folds N] [TABLE ...]

Three classifiers learn from all attributes and from reducts. The discretization and the reduct are
chosen inside each fold, so the test rows never inform them. A θ-local reduct is for one class, and
is scored by the share of that class that is recognized.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import logicred as lr
from logicred.sklearn import ReductSelector

CLASSIFIERS = {
    "SVM": SVC(),
    "k-NN": KNeighborsClassifier(),
    "forest": RandomForestClassifier(30, random_state=0),
}
THETA = 0.75


def selections(classes):
    """A name, a selector or None for all attributes, and the class that is scored, or None."""
    yield "all attributes", None, None
    for beta in (0.65, 0.75, 0.85):
        yield (
            f"β = {beta}, rounded",
            ReductSelector(lr.VariablePrecision(beta), discretize="round"),
            None,
        )
    fuzzy = {"method": "greedy", "discretize": "fuzzy:3"}
    yield f"θ = {THETA}, fuzzy", ReductSelector(lr.VariablePrecision(THETA), **fuzzy), None
    for name in classes:
        yield f"class {name}: all attributes", None, name
        yield f"class {name}: θ-local", ReductSelector(lr.ThetaLocal(THETA, [name]), **fuzzy), name


def fold_scores(X, y, train, test, selector, scored):
    """The number of attributes chosen, and each classifier's accuracy with them."""
    X = SimpleImputer(keep_empty_features=True).fit(X[train]).transform(X)
    if selector is not None:
        X = X[:, clone(selector).fit(X[train], y[train]).get_support()]
    size = X.shape[1]
    X = X if size else np.zeros((len(X), 1))  # the empty reduct leaves only guessing
    test = test if scored is None else test[y[test] == scored]
    models = (make_pipeline(StandardScaler(), clone(each)) for each in CLASSIFIERS.values())
    return [size, *(model.fit(X[train], y[train]).score(X[test], y[test]) for model in models)]


def experiment(table, folds):
    X = np.array(
        [each.cells() if each.is_numeric else each.codes for each in table.columns], float
    ).T
    y = np.array(list(map(str, table.decisions)))
    splits = list(StratifiedKFold(folds, shuffle=True, random_state=0).split(X, y))
    print(f"  {'':<36}{'size':>6}" + "".join(f"{name:>8}" for name in CLASSIFIERS))
    for name, selector, scored in selections(k for k in np.unique(y) if (y == k).sum() >= folds):
        size, *scores = np.mean(
            [fold_scores(X, y, *split, selector, scored) for split in splits], axis=0
        )
        print(f"  {name:<36}{size:>6.1f}" + "".join(f"{score:>8.3f}" for score in scores))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "tables", nargs="*", default=[Path(__file__).parent / "tables" / "wine.csv"]
    )
    parser.add_argument("--folds", type=int, default=10)
    arguments = parser.parse_args()
    for path in arguments.tables:
        print(Path(path).stem)
        experiment(lr.read_table(path), arguments.folds)
