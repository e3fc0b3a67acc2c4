"""The accuracy experiments of the θ-local and the dynamic paper. It needs the extra `sklearn`.

    python examples/accuracy_experiments.py [--folds N] [TABLE ...]

Three classifiers learn from all attributes and from reducts. The discretization and the reduct are
chosen inside each fold, so the test rows never inform them. A θ-local reduct is for one class, and
is scored by the share of that class that is recognized.
"""

import argparse
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import make_scorer, recall_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import logicred as lr

parser = argparse.ArgumentParser()
parser.add_argument("tables", nargs="*", default=[Path(__file__).parent / "tables" / "wine.csv"])
parser.add_argument("--folds", type=int, default=10)
arguments = parser.parse_args()

for path in arguments.tables:
    table = lr.read_table(path)
    runs = [(lr.VariablePrecision(beta), "round", None) for beta in (0.65, 0.75, 0.85)]
    runs.append((lr.VariablePrecision(0.75), "fuzzy:3", None))
    for name in table.classes:
        recall = make_scorer(recall_score, labels=[str(name)], average="macro", pos_label=None)
        runs.append((lr.ThetaLocal(0.75, [name]), "fuzzy:3", recall))
    for model in (SVC(), KNeighborsClassifier(), RandomForestClassifier(30, random_state=0)):
        for kind, recipe, scoring in runs:
            board = lr.compare(
                {"minimum": lambda each, kind=kind: lr.minimum_reduct(each, kind)},
                {Path(path).stem: table},
                kind,
                estimator=make_pipeline(StandardScaler(), model),
                scoring=scoring,
                folds=arguments.folds,
                discretize=recipe,
            )
            print(f"{type(model).__name__}, {kind}, {recipe}", *board.lines(), "", sep="\n")
