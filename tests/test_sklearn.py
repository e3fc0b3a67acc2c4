import pickle

import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import logicred as lr
from logicred.sklearn import ReductSelector


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "selector", [ReductSelector(), ReductSelector(method="greedy", discretize="width:4")], ids=repr
)
def test_it_passes_the_checks_of_scikit_learn(selector):
    assert "failed" not in {each["status"] for each in check_estimator(selector)}


@pytest.mark.parametrize(
    "kind",
    [None, lr.VariablePrecision(0.8), lr.ThetaLocal(0.8, [1]), lr.BetaDependency(0.8)],
    ids=str,
)
def test_it_keeps_a_reduct_by_name_through_clone_and_pickle(kind):
    X, y = load_iris(return_X_y=True, as_frame=True)
    selector = pickle.loads(
        pickle.dumps(clone(ReductSelector(kind, discretize="frequency:4")).fit(X, y))
    )
    table = selector.discretization_.apply(lr.DecisionTable.from_arrays(X, y))
    judged = lr.verify(table, list(selector.get_feature_names_out()), kind)
    assert (judged.verdict, judged.gap) == ("reduct", 0)
    assert selector.set_output(transform="pandas").transform(X).equals(X[list(selector.reduct_)])


def test_it_works_in_a_cross_validated_pipeline():
    pipeline = make_pipeline(ReductSelector(), KNeighborsClassifier())
    assert cross_val_score(pipeline, *load_iris(return_X_y=True), error_score="raise").mean() > 0.9


def test_values_are_not_silently_retyped():
    X, y = load_iris(return_X_y=True)
    with pytest.raises(lr.InputError, match="must hold numbers"):
        ReductSelector(discretize="width:3").fit(X.astype(str), y)
    assert ReductSelector().fit([[0, "a"], [1, "a"]], [1, "1"]).reduct_ == ("x0",)
