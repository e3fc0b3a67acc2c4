"""Every file that a command writes is judged as what it claims to be, or refused by name."""

import json

import pandas as pd
import pytest

import logicred as lr
from logicred.referee.recorded import recorded_cuts
from tests.cli.running import answer, run
from tests.samples import EXAMPLES, ROOT

IRIS, SCALED = EXAMPLES / "iris.csv", EXAMPLES / "multiscale-table-3.csv"


@pytest.fixture
def table(tmp_path):
    """Its reducts are {a}, {b, c} and {b, e}."""
    path = tmp_path / "t.csv"
    path.write_text("a,b,c,e,d\n0,0,0,0,n\n1,1,0,0,y\n1,0,1,1,y\n")
    return path


def saved(table, command, name="saved.json", /, **edits):
    path = table.with_name(name)
    first, *options = command.split()
    run(first, table, *options, "--output", path)
    if edits:
        members = json.loads(path.read_text("utf-8")) | edits
        path.write_text(json.dumps({key: each for key, each in members.items() if each != "gone"}))
    return path


def status(table, path, *options):
    return run("verify", table, "--claims", path, *options, status=None).exit_code


@pytest.mark.parametrize(
    "command",
    [
        "reducts",
        "reducts --max-size 1",
        "reducts --include b --exclude c",
        "reducts --max-size 0",
        "reducts --unordered",
        "reducts --limit 1",
        "reducts --count --max-size 1",
        "core",
        "minimum --costs a=7/3 --all",
        "minimum --exclude a",
        "minimum --exclude a,b",
    ],
)
def test_our_own_json_passes(table, command):
    assert status(table, saved(table, command)) == 0
    assert status(table, saved(table, f"{command} --format json", "saved.txt")) == 0
    report = lr.audit(lr.read_table(table), lr.read_claims(table.with_name("saved.json"), ()))
    assert (report.refuted, report.undecided) == (False, False)


def test_a_filtered_list_is_complete_within_its_filters(table):
    proof = table.with_name("p.drup")
    assert status(table, saved(table, "reducts --max-size 1"), "--proof", proof) == 0
    assert proof.read_text().endswith("0\n")


@pytest.mark.parametrize(
    ("command", "edits", "about"),
    [
        ("reducts --max-size 1", {"filters": {}}, "complete"),
        ("reducts", {"filters": {"max_size": 1}}, "filters"),
        ("reducts", {"count": 4}, "count"),
        ("reducts", {"by_size": {"1": 3}}, "by_size"),
        ("reducts", {"core": ["a"]}, "core"),
        ("reducts --count", {"count": 4}, "count"),
        ("reducts --count", {"by_attribute": {"a": 1}}, "by_attribute"),
        ("minimum", {"attributes": ["b", "c"], "cost": 2}, "optimal"),
        ("minimum", {"cost": 2}, "cost"),
        ("minimum --exclude a", {"filters": {}, "optimal": False}, "lower_bound"),
        ("minimum --costs a=2 --all", {"optima": [["a"]]}, "complete"),
        ("minimum --all", {"optima": []}, "complete"),
        ("minimum --exclude a,b", {"filters": {}}, "complete"),
    ],
)
def test_each_edited_assertion_is_refuted(table, command, edits, about):
    found = answer("verify", table, "--claims", saved(table, command, **edits), status=1)
    assert [each["about"] for each in found["assertions"] if not each["holds"]] == [about]


@pytest.mark.parametrize(
    ("command", "name", "asked", "recorded"),
    [
        ("reducts --max-size 1", "saved.csv", "--exhaustive", "--max-size 1"),
        ("reducts --count --exclude c", "saved.csv", "", "--exclude c"),
        ("minimum --exclude a", "saved.csv", "", "--exclude a"),
        ("minimum --costs a=3", "saved.csv", "", "--costs a=3"),
        ("minimum --costs a=3", "saved.json", "", "--costs a=3"),
        ("minimum --costs a=0.5", "saved.json", "", "--costs a=0.5"),
    ],
)
def test_what_a_file_does_not_record_leaves_it_undecided(table, command, name, asked, recorded):
    path = saved(table, command, name, **({"costs": "gone"} if name.endswith("json") else {}))
    assert status(table, path, *asked.split()) == 3
    assert status(table, path, *asked.split(), *recorded.split()) == 0
    assert status(table, path, *asked.split(), "--include", "") == 1


def test_no_filter_explains_a_gap_in_the_middle_of_a_csv_list(tmp_path):
    (path := tmp_path / "f.sets").write_text("a b\nc e\n")
    lines = run("reducts", path, "--format", "csv").stdout.splitlines()
    (claims := tmp_path / "claims.csv").write_text("\n".join(lines[:-1]))
    assert status(path, claims, "--exhaustive") == 1


@pytest.mark.parametrize("suffix", ["json", "csv"])
@pytest.mark.parametrize(
    "command",
    [
        "scales --best",
        "scales --all",
        "scales --check 1,1,1,1",
        "update --remove 1",
        "rules",
        "tradeoff",
        "matrix",
        "matrix --clauses",
        "verify --attributes a",
        "verify --attributes a --core=",
        "reducts --estimate --samples 5",
    ],
)
def test_other_results_are_refused_by_name(table, command, suffix):
    path = saved(table, command, f"saved.{suffix}")
    error = run("verify", table, "--claims", path, status=2).stderr
    assert f"result of logicred {command.split()[0]}" in error


@pytest.mark.parametrize(
    ("command", "name", "message"),
    [
        ("reducts", "saved.txt", "report"),
        ("explain", "saved.html", "report"),
        ("matrix", "saved.tex", "report"),
        ("matrix", "saved.cnf", "logicred matrix"),
        ("matrix", "saved.sets", "clauses"),
        ("reducts --count --limit 1", "saved.json", "cut short"),
        ("reducts --count --limit 1", "saved.csv", "cut short"),
        ("reducts --max-size 0", "saved.csv", "nothing to judge"),
        ("minimum --exclude a,b", "saved.csv", "nothing to judge"),
    ],
)
def test_files_without_claims_never_pass(table, command, name, message):
    assert message in run("verify", table, "--claims", saved(table, command, name), status=2).stderr


@pytest.mark.parametrize(
    "options",
    [
        "--beta 2/3 --discretize width:3",
        "--theta 0.8 --classes virginica --discretize round:0",
        "--at 71 --discretize width:2",
        "--radius 0.1 --scale petal_width=3",
    ],
)
def test_python_takes_the_recorded_kind_and_cuts(tmp_path, options):
    run("reducts", IRIS, *options.split(), "--output", path := tmp_path / "saved.json")
    report = lr.audit(lr.read_table(IRIS), lr.read_claims(path, ()), minimum=False)
    assert (report.refuted, report.exhaustive) == (False, True)
    with pytest.raises(lr.InputError, match="missing"):
        lr.audit(lr.read_table(IRIS, missing="any"), lr.read_claims(path, ()))


@pytest.mark.parametrize(
    ("path", "command", "flag"),
    [
        (IRIS, "scales --numeric --discretize width:5", "--numeric"),
        (SCALED, "scales --all --ties last", "--ties"),
        (SCALED, "scales --best --trace", "--trace"),
        (SCALED, "scales --trace --format csv", "--trace"),
        (IRIS, "reducts --decreasing sepal_width", "--decreasing"),
        (IRIS, "rules --decreasing sepal_width", "--decreasing"),
        (IRIS, "minimum --costs sepal_width=1,sepal_width=2", "--costs"),
        (IRIS, "verify --attributes sepal_width --max-size 1", "--max-size"),
        (IRIS, "verify --core sepal_width --no-minimum", "--no-minimum"),
        (IRIS, "core --sheet 2", "--sheet"),
        (EXAMPLES / "clinic.arff", "core --no-header", "--no-header"),
        ("f.sets", "reducts --ignore a", "--ignore"),
        ("f.sets", "core --discretize mdl", "--discretize"),
        ("f.cnf", "minimum --missing any", "--missing"),
    ],
)
def test_an_option_without_effect_is_refused(path, command, flag):
    first, *options = command.split()
    assert flag in run(first, path, *options, status=2).stderr


@pytest.mark.parametrize("command", ["reducts", "minimum", "reducts --count"])
def test_a_csv_file_with_other_columns_is_refused_with_a_way_out(table, command):
    path = saved(table, f"{command} --ignore a", "saved.csv")
    error = run("verify", table, "--claims", path, status=2).stderr
    assert "{a}" in error
    assert "--ignore" in error
    assert status(table, path, "--ignore", "a") == 0
    assert status(table, saved(table, command, "saved.csv"), "--ignore", "e") == 2


@pytest.mark.parametrize(
    ("command", "options"),
    [("core", "--discretize width:3"), ("reducts", "--radius 0.1"), ("minimum", "--epsilon 0.3")],
)
def test_a_refutation_of_csv_names_the_setting_that_it_holds_for(tmp_path, command, options):
    run(command, IRIS, *options.split(), "--output", path := tmp_path / "saved.csv")
    verdict = run("verify", IRIS, "--claims", path, status=1).stdout
    assert "under positive-region, with missing = value, on 4 attributes without cuts" in verdict
    assert answer("verify", IRIS, "--claims", path, *options.split())["assumed"] is None


def test_clauses_under_the_header_of_a_list_are_refused(table):
    path = saved(table, "matrix --clauses", "saved.csv")
    path.write_text(path.read_text().replace("clause size", "size"))
    assert "matrix --clauses" in run("verify", table, "--claims", path, status=2).stderr
    path.write_text("\n".join(path.read_text().splitlines()[:2]))
    assert status(table, path) == 1


@pytest.mark.parametrize("command", ["reducts", "minimum", "core", "reducts --count"])
def test_false_consistency_is_refuted(table, command):
    shape = {"objects": 3, "attributes": 4, "decision": "d", "consistent": False}
    found = answer("verify", table, "--claims", saved(table, command, table=shape), status=1)
    assert [each["about"] for each in found["assertions"] if not each["holds"]] == ["consistent"]


@pytest.mark.parametrize(
    ("command", "edits"),
    [
        ("reducts", {"optimal": True, "cost": 1}),
        ("core", {"lower_bound": 9}),
        ("reducts --count", {"optimal": True}),
        ("minimum", {"count": 9}),
        ("minimum", {"complete": True}),
    ],
)
def test_a_member_of_another_sort_of_result_is_refused(table, command, edits):
    path = saved(table, command, **edits)
    assert "cannot be judged" in run("verify", table, "--claims", path, status=2).stderr


def test_recorded_cuts_know_the_marks_of_missing_cells(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,d\n1,n\n-999,n\n3,y\n")
    claims = lr.read_claims(saved(path, "core --na -999 --discretize width:2"), ())
    later = recorded_cuts(claims.setting).apply(pd.DataFrame({"a": [-999, 1]}))
    assert later["a"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    "command",
    [
        "update --remove 1",
        "update --remove 5",
        *(
            f"scales --droppable --kind positive-region {way}"
            for way in ("", "--all", "--best", "--check 2,2")
        ),
    ],
)
def test_the_empty_set_is_explained_once(command):
    first, *options = command.split()
    found = answer(first, ROOT / "tests/data/hard/empty-positive-region.csv", *options)
    assert sum("the positive region is empty" in note for note in found["notes"]) == 1
