import json

import pytest

import logicred as lr
from logicred.kinds import KINDS
from tests.samples import data_path, known_answers, real_table

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "row", known_answers(), ids=lambda row: row and "-".join(list(row.values())[:5])
)
def test_known_answers(row):
    data_path("known-answers.csv")
    table = real_table(row["table"], missing=row["missing"])
    kind = KINDS[row["kind"]](*filter(None, (row["threshold"], row["classes"])))
    count = lr.count_reducts(table, kind)
    shortest = min(count.by_size)
    ours = {
        "clauses": len(lr.discernibility_function(table, kind)),
        "reducts": count.total,
        "shortest_size": shortest,
        "shortest_count": count.by_size[shortest],
        "core_size": len(count.core),
    }
    known = {name: int(row[name]) for name in ours if row[name]}
    assert {name: ours[name] for name in known} == known
    assert lr.core(table, kind) == count.core
    best = lr.minimum_reduct(table, kind)
    assert (best.cost, best.optimal) == (shortest, True)
    assert lr.verify(table, best.attributes, kind, minimum=False).verdict == "reduct"


def test_the_audit_of_other_tools():
    outputs = json.loads(data_path("heuristic-outputs.json").read_text())
    judged = []
    for name in dict.fromkeys(each["table"] for each in outputs):
        claims = [each["attributes"] for each in outputs if each["table"] == name]
        judged += lr.audit(
            real_table(name), claims, lr.DiscerniblePairs(), timeout=None
        ).verifications
    assert len(judged) == 30
    assert sum(each.verdict == "superreduct" for each in judged) == 5
    assert sum(each.gap > 0 for each in judged) == 10


@pytest.mark.parametrize("name", ["arrhythmia.csv", "semeion.csv.gz", "cnae-9.csv.gz"])
def test_wide_tables_give_some_reducts_and_the_core(name):
    table = real_table(name)
    found = lr.reducts(table, limit=5)
    assert (len(found), found.core) == (5, lr.core(table))
    assert {lr.verify(table, one, minimum=False).verdict for one in found} == {"reduct"}


def test_a_function_past_its_limit_is_refused():
    with pytest.raises(lr.LimitError, match="250,000 clauses"):
        lr.reducts(real_table("semeion.csv.gz"))
