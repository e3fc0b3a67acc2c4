"""What a notebook shows of each result: its tables, cell by cell, and its formulas."""

import re
from xml.etree import ElementTree

import pytest

import logicred as lr
from logicred import multiscale as ms
from tests.samples import EXAMPLES

TABLE = lr.DecisionTable.from_arrays([[0, 0, 0], [1, 1, 0], [0, 0, 1]], list("nyy"), names="abc")
SCALED = ms.MultiScaleTable.from_table(lr.read_table(EXAMPLES / "multiscale-table-3.csv"))


def page(result):
    return ElementTree.fromstring(result._repr_html_())


def rows(result):
    return ["|".join(cell.text or "" for cell in row) for row in page(result).iter("tr")]


def paragraphs(result):
    return ["".join(each.itertext()) for each in page(result).iter("p")]


@pytest.mark.parametrize(
    ("compute", "expected"),
    [
        (lambda: lr.reducts(TABLE), ["|size|attributes", "0|2|{a, c}", "1|2|{b, c}"]),
        (lambda: lr.minimum_reduct(TABLE, all_optima=True), ["|attributes|size", "0|{a, c}|2"]),
        (lambda: lr.audit(TABLE, [["a"]]), ["claim|verdict|gap|attributes", "0|insufficient||{a}"]),
        (
            lambda: lr.decision_rules(TABLE, ["a"], theta=0.5, classes="n"),
            ["|conditions|decision|support|confidence", "0|a = 0|n|1|1/2"],
        ),
        (
            lambda: lr.decision_rules(TABLE, ["a"]).evaluate(TABLE),
            ["true \\ predicted|n|y", "n|0|1", "y|0|2"],
        ),
        (lambda: lr.tradeoff(TABLE), ["size|loss|least|attributes", "1|1|proved|{a}"]),
        (
            lambda: lr.stability(TABLE, [["a", "c"]], share=1),
            ["|attributes|stability", "0|{a, c}|100.0%"],
        ),
        (lambda: lr.bireducts(TABLE), ["|attributes|covered|objects", "0|{}|2|{1, 2}"]),
        (lambda: lr.DynamicReducer(TABLE).remove([2]), ["|clause|change", "0|{c}|lost"]),
        (lambda: lr.minimum_cuts(TABLE.select(["a", "c"])), ["attribute|cuts", "a|0.5"]),
        (lambda: ms.optimal_scales(SCALED), ["|a1|a2|a3", "0|1|2|2", "1|4|2|1"]),
        (lambda: ms.optimal_scale(SCALED), ["|attribute|level", "0|a1|4"]),
    ],
)
def test_a_result_has_columns(compute, expected):
    assert rows(compute())[: len(expected)] == expected


def test_a_printed_function_has_every_clause_in_brackets():
    assert str(lr.discernibility_function(TABLE)) == "(c) ∧ (a ∨ b)"


def test_functions_and_reducts_are_formulas():
    function, found = lr.discernibility_function(TABLE), lr.reducts(TABLE)
    assert paragraphs(function)[1] == "c ∧ (a ∨ b)"
    assert paragraphs(found) == [
        "2 reducts",
        "Core: {c}",
        "As a formula: (a ∧ c) ∨ (b ∧ c)",
        "Kind: positive-region. Missing cells: value.",
    ]
    assert function._repr_latex_() == r"$\text{c} \wedge (\text{a} \vee \text{b})$"
    assert found._repr_latex_() == f"${found.to_latex()}$"


def test_a_part_of_a_list_is_never_shown_as_the_whole_formula():
    some = lr.reducts(TABLE, limit=1)
    assert "∧" not in "".join(paragraphs(some))
    assert some._repr_latex_() is None
    long = lr.DiscernibilityFunction.from_clauses([[at] for at in range(21)])
    assert re.search(r"19 ∧ \.\.\.$", paragraphs(long)[1])
    many = lr.reducts(lr.DiscernibilityFunction.from_clauses([range(23)]))
    assert (len(rows(many)), paragraphs(many)[-1]) == (21, "... and 3 more")
