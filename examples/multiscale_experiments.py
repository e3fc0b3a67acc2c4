"""Recompute Tables 7 and 8 of the multi-scale paper. It needs the extra `sklearn`.

    python examples/multiscale_experiments.py [FILE[=DECISION] ...]

Wine and WDBC come with scikit-learn. Name the files of any of the paper's other tables; incomplete
rows are dropped, and text is numbered in order of appearance. The paper does not describe its SVM.
This one has an RBF kernel with gamma = 1/attributes, on unscaled values, under 10-fold
cross-validation. As in the paper, the scale is chosen on the whole table.
"""

import statistics
import sys
import time
from pathlib import Path

from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.svm import SVC

import logicred as lr
from logicred import multiscale as ms

# The share of the objects that the paper samples, by the number of objects in its table.
SAMPLED = {392: 0.005, 1728: 0.008, 178: 0.022, 1000: 0.010, 569: 0.004, 351: 0.048}
SEEDS = range(5)


def tables():
    for name, load in (("wine", load_wine), ("wdbc", load_breast_cancer)):
        yield name, lr.DecisionTable.from_arrays(*load(return_X_y=True))
    for argument in sys.argv[1:]:
        path, _, decision = argument.partition("=")
        table = lr.read_table(path, decision or -1, missing="drop")
        numbered = [
            each if each.is_numeric else each.recoded(range(len(each.values)))
            for each in table.columns
        ]
        yield Path(path).stem, lr.DecisionTable.from_columns(numbered, table.decision_column)


def accuracy(table):
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    return cross_val_score(SVC(gamma="auto"), table.rows, table.decisions, cv=folds).mean()


def measured(scaled, search):
    """The result, and its accuracy, share of attributes above level 1, mean level and time."""
    start = time.process_time()
    found = search()
    seconds = time.process_time() - start
    above = statistics.fmean(level > 1 for level in found.levels)
    return found, [
        accuracy(scaled.at(found.levels)),
        above,
        statistics.fmean(found.levels),
        seconds,
    ]


def experiment(table):
    scaled = ms.MultiScaleTable.from_numeric(table)
    found, figures = measured(scaled, lambda: ms.algorithm_1(scaled))
    print(
        f"  Table 7: SVM {accuracy(table):.4f} raw and {figures[0]:.4f} scaled, {figures[1]:.1%} "
        f"above level 1, mean level {figures[2]:.2f}; optimal: {found.optimal}"
    )
    count = max(1, round(SAMPLED.get(len(table), 0.01) * len(table)))
    runs = [
        measured(
            scaled,
            lambda seed=seed: ms.meet_of_local_optima(scaled, count, seed=seed, as_published=True),
        )
        for seed in SEEDS
    ]
    means = map(statistics.fmean, zip(*(local for _, local in runs), strict=True))
    relative = (
        f"{mean / whole:.1%}" if whole else "undefined"
        for mean, whole in zip(means, figures, strict=True)
    )
    print(
        "  Table 8: accuracy {}, above level 1 {}, mean level {}, time {};".format(*relative),
        f"{count} objects; consistent in {sum(meet.acceptable for meet, _ in runs)} of {len(runs)}",
    )


if __name__ == "__main__":
    for name, table in tables():
        print(name)
        experiment(table)
