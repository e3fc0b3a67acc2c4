"""Covering, minimal rules below certainty, and rules on new rows."""

import json
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pandas as pd
import polars as pl
import pytest
from sklearn.utils.estimator_checks import check_estimator

import logicred as lr
from logicred.rules import conditions
from logicred.sklearn import RuleClassifier
from tests import oracle
from tests.cli.running import answer, run
from tests.formats.test_stored import STORED
from tests.samples import table_of

IRIS = "examples/tables/iris.csv"
POOLS = [
    ["x", "y", "z", None],
    [0.1, 0.25, 0.3, 7, -2, None],
    [0, 1],
    [Decimal("1e-30"), 0, 10**20],
    [-1.7e308, -5e-324, 0, 5e-324, 1e-323, 1e-160, 1e23, 1.7e308, 1.7976931348623157e308],
]


def meets(cell, value):
    if not isinstance(value, lr.Interval):
        return cell == value
    if cell is None:
        return False
    low, cell, high = (
        each if each is None else Fraction(str(each)) for each in (value.low, cell, value.high)
    )
    return (low is None or cell >= low) and (high is None or cell < high)


def share(rule, row):
    met = [meets(row[int(name)], value) for name, value in rule.conditions]
    return Fraction(sum(met), len(met)) if met else 1


def random_rows(rng, pools, most=20):
    return [[rng.choice(pool) for pool in pools] for _ in range(rng.randint(1, most))]


def test_a_cover_is_right_on_its_rows_and_votes_as_stated(rng, tmp_path):
    for _ in range(60):
        rows = random_rows(rng, pools := rng.choices(POOLS, k=3))
        classes = rng.choices("abc", k=len(rows))
        rules, order = (
            lr.fit_rules(table_of(rows, classes)),
            sorted(set(classes), key=lambda name: (-classes.count(name), name)),
        )
        for rule in rules:
            matched = [
                name for row, name in zip(rows, classes, strict=True) if share(rule, row) == 1
            ]
            assert (rule.support, rule.matches) == (matched.count(rule.decision), len(matched))
        twins = [
            [name for other, name in zip(rows, classes, strict=True) if other == row]
            for row in rows
        ]
        assert rules.predict(table_of(rows, classes)) == [
            max(order, key=each.count) for each in twins
        ]
        assert rules.evaluate(table_of(rows, classes)).coverage == 1

        new, expected = (
            random_rows(rng, [[*pool, "w" if pool[0] == "x" else 0.26] for pool in pools]),
            [],
        )
        for row in new:
            best = max(share(rule, row) for rule in rules)
            voters = tuple(rule for rule in rules if share(rule, row) == best)
            votes = {
                name: sum(rule.support for rule in voters if rule.decision == name)
                for name in order
            }
            expected.append(lr.Vote(max(order, key=votes.get), voters, best == 1))
        lr.write_rules(rules, tmp_path / "r.json")
        assert (
            rules.decide(table_of(new, None))
            == lr.read_rules(tmp_path / "r.json").decide(table_of(new, None))
            == expected
        )


def test_skipping_hopeless_bounds_changes_no_rule(rng, monkeypatch):
    rows = [[rng.random(), rng.choice([None, *range(40)]), rng.choice("xyz")] for _ in range(300)]
    table = table_of(rows, [(row[0] > 0.5) ^ (rng.random() < 0.2) for row in rows])
    expected = lr.fit_rules(table)
    monkeypatch.setattr(conditions, "_MANY_CANDIDATES", 0)
    monkeypatch.setattr(conditions, "_STRIDE", 3)
    assert lr.fit_rules(table) == expected


def test_minimal_rules_reach_theta_while_no_subset_does(rng):
    for _ in range(60):
        rows = random_rows(rng, [[0, 1], [0, 1, None], "xy"], 14)
        classes, theta, least = (
            rng.choices("ab", k=len(rows)),
            Fraction(rng.choice(["1/2", "2/3", "1"])),
            rng.randint(1, 2),
        )
        size, expected = rng.choice([None, 1, 2]), set()
        for row, name in zip(rows, classes, strict=True):
            counts = {
                held: Counter(
                    own
                    for other, own in zip(rows, classes, strict=True)
                    if all(other[at] == row[at] for at in held)
                )
                for held in oracle.subsets(range(3))
            }
            for held in oracle.minimal(
                [held for held, each in counts.items() if each[name] >= theta * each.total()]
            ):
                if counts[held][name] >= least and len(held) <= (size or 3):
                    expected.add(
                        lr.Rule(
                            tuple((str(at), row[at]) for at in held),
                            name,
                            counts[held][name],
                            counts[held].total(),
                        )
                    )
        found = lr.minimal_rules(
            table_of(rows, classes), theta=theta, min_support=least, max_size=size
        )
        assert (len(found), set(found)) == (len(expected), expected)


def test_rules_read_as_people_write_them():
    rows = [[1.49], [1.54], [5.551], [5.569], [None]]
    premises = {rule.premise for rule in lr.fit_rules(table_of(rows, list("abbcd")))}
    assert premises == {"0 < 1.5", "1.5 ≤ 0 < 5.56", "0 ≥ 5.56", "0 is missing"}


def test_noise_gives_fewer_rules():
    iris = lr.read_table(IRIS)
    rules = lr.fit_rules(iris, min_confidence=0.9, min_support=10)
    assert len(rules) < len(lr.fit_rules(iris))
    assert all(rule.confidence >= 0.9 and rule.support >= 10 for rule in rules)


@pytest.mark.parametrize("recipe", ["width:3", "round:0", "exact"])
def test_rules_of_a_cut_table_apply_to_raw_rows(tmp_path, recipe):
    iris, saved = lr.read_table(IRIS), tmp_path / "r.json"
    run("rules", IRIS, "--discretize", recipe, "--theta", 0.5, "--output", saved)
    rules, members = lr.read_rules(saved), json.loads(saved.read_text("utf-8"))
    assert rules.evaluate(iris).coverage == rules.evaluate(pd.read_csv(IRIS)).coverage > 0.9
    first = ("table", "missing", "discretization", "complete", "theta", "rules")
    saved.write_text(json.dumps({name: members[name] for name in first}))
    assert list(lr.read_rules(saved)) == list(rules)
    assert lr.read_rules(saved).evaluate(iris).coverage == rules.evaluate(iris).coverage


def test_rule_files_of_version_1_predict():
    iris = lr.read_table(IRIS)
    cut = lr.fit_cuts(iris, "width", 3).apply(iris)
    stored, now = lr.read_rules(STORED / "rules-iris.json"), lr.decision_rules(cut, theta=0.8)
    assert list(stored) == list(now)
    assert stored.predict(iris) == now.predict(iris) == now.predict(cut)
    clinic = lr.read_table("examples/tables/clinic.arff")
    assert list(lr.read_rules(STORED / "rules.json")) == list(lr.minimal_rules(clinic))
    with pytest.raises(lr.InputError, match="not a whole JSON file of rules"):
        lr.read_rules(STORED / "reducts.json")


def test_rows_that_cannot_be_judged():
    rules = lr.fit_rules(lr.DecisionTable.from_arrays([[1], [2]], ["a", "b"]))
    for frame, message in (({"b": [1]}, "no column 'a1'"), ({"a1": ["big"]}, "the text 'big'")):
        with pytest.raises(lr.InputError, match=message):
            rules.predict(pl.DataFrame(frame))


def test_the_command_reports_on_a_test_file():
    assert answer("rules", IRIS, "--cover", "--test", IRIS)["test"]["accuracy"] == 1


@pytest.mark.slow
def test_the_classifier_is_an_estimator():
    check_estimator(RuleClassifier())


@pytest.mark.parametrize("library", [pd, pl])
def test_cuts_apply_to_frames(library):
    cut = lr.Cuts({"a": [2]}).apply(library.DataFrame({"a": [1.5, 2.0], "b": [3, 4]}))
    assert (type(cut), list(cut["a"]), list(cut["b"])) == (
        library.DataFrame,
        ["< 2", "≥ 2"],
        [3, 4],
    )


def test_scales_apply_to_held_out_rows():
    iris = lr.read_table(IRIS)
    scaled = lr.multiscale.MultiScaleTable.from_numeric(iris).droppable()
    chosen = lr.multiscale.best_scale(scaled)
    some = iris.take(range(0, 150, 7))
    assert scaled.apply(some).at(chosen).rows == scaled.at(chosen).rows[::7]
    assert chosen.intervals
    for name, intervals in chosen.intervals.items():
        raw, binned = (table.select([name]).rows for table in (iris, scaled.at(chosen)))
        places = [[meets(cell, each) for each in intervals].index(True) for (cell,) in raw]
        assert len({place - cell for place, (cell,) in zip(places, binned, strict=True)}) == 1
        assert str(intervals[0]) in str(chosen)
