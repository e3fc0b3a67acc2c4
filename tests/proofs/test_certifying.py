"""Certificates as authors make them and reviewers check them."""

import hashlib
import json
import subprocess
import sys
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from unittest.mock import Mock

import pytest

import logicred as lr
from logicred.kinds import KINDS
from logicred.proofs import admission, check, effort
from tests import samples
from tests.cli.running import run
from tests.samples import EXAMPLES, ROOT

CLINIC, IRIS, WINE = (EXAMPLES / name for name in ("clinic.arff", "iris.csv", "wine.csv"))
STORED = sorted((ROOT / "tests" / "data" / "stored").glob("certificates-*/*"))
FILES = ["certificate.json", "check.py", "table.csv"]


def report(proof):
    return check.check(proof.files["table.csv"], proof.files["certificate.json"].decode())


def report_on(folder):
    text = (folder / "certificate.json").read_text("utf-8")
    return check.check((folder / "table.csv").read_bytes(), text)


def bare_python(folder):
    command = [sys.executable, "-I", "-S", folder / "check.py"]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder.anchor, check=False)


def names_in(folder):
    return sorted(each.name for each in folder.iterdir())


@pytest.fixture
def proof():
    table = lr.read_table(IRIS)
    return lr.certify(table, lr.minimum_reduct(table))


def test_a_bare_python_checks_it_from_anywhere(proof, tmp_path):
    proof.save(tmp_path / "proof")
    done = bare_python(tmp_path / "proof")
    assert (done.returncode, done.stderr) == (0, "")
    assert "is a cheapest reduct, at cost 3." in done.stdout
    assert hashlib.sha256(IRIS.read_bytes()).hexdigest() in done.stdout
    assert names_in(tmp_path / "proof") == FILES


@pytest.mark.parametrize(
    ("name", "content"),
    [("table.csv", "a,b\n1,2\n"), ("table.csv", None), ("certificate.json", "[" * 10**5)],
    ids=["another table", "no table", "no JSON"],
)
def test_a_damaged_folder_gets_a_reason_and_no_traceback(proof, tmp_path, name, content):
    proof.save(tmp_path)
    (tmp_path / name).unlink()
    if content:
        (tmp_path / name).write_text(content)
    done = bare_python(tmp_path)
    assert (done.returncode, done.stdout[:10], done.stderr) == (1, "REJECTED: ", "")


def test_the_checker_shows_progress(proof, monkeypatch, capsys):
    monkeypatch.setattr(check.progress, "due", 0)
    report(proof)
    assert " of about " in capsys.readouterr().err


@pytest.mark.parametrize("folder", STORED, ids=lambda folder: folder.name)
def test_stored_certificates_keep_passing(folder):
    assert report_on(folder) + "\n" == (folder / "report.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("command", "sentence"),
    [
        (["minimum", IRIS, "--costs", "petal_length=2.5", "--all"], "cost 3, and number exactly 1"),
        (["minimum", CLINIC, "--include", "fever", "--missing", "any"], "with {fever}"),
        (["minimum", WINE, "--timeout", "0"], "No reduct costs less than 0"),
        (["reducts", IRIS, "--exclude", "sepal_width"], "without {sepal_width} number exactly 1"),
        (["reducts", WINE, "--count", "--discretize", "mdl"], "were cut or rounded"),
        (
            [
                "reducts",
                IRIS,
                "--unordered",
                "--kind",
                "dominance",
                "--order",
                "species=setosa,versicolor,virginica",
            ],
            "Kind: dominance",
        ),
        (["core", IRIS, "--radius", "0.1"], "The scale is range for all"),
        (["core", ROOT / "tests/data/stored/0.1.0/clauses.cnf"], "Kind: clauses"),
        (["verify", CLINIC, "--attributes", "cough,headache"], "{cough, headache} is a reduct"),
        (["verify", CLINIC, "--attributes", "cough", "--core", "fever"], "is insufficient"),
    ],
)
def test_each_command_saves_what_it_found(tmp_path, command, sentence):
    done = run(*command, "--certificate", tmp_path / "proof", status=None)
    usual = run(*command, status=None)
    assert (done.stdout, done.exit_code) == (usual.stdout, usual.exit_code)
    assert "Checking takes about" in done.stderr
    assert sentence in report_on(tmp_path / "proof")


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (["minimum", "--kind", "beta-dependency", "--beta", "0.7"], "not monotone"),
        (["reducts", "--epsilon", "0.1", "--measure", "entropy"], "rational measures"),
        (["reducts", "--epsilon", "0.1", "--radius", "0.1"], "on blocks"),
        (["reducts", "--epsilon", "0.1", "--missing", "any"], "on blocks"),
        (["minimum", "--nearest", "3"], "not monotone"),
        (["minimum", "--kind", "best"], "no best loss"),
        (["core", "--kind", "fuzzy-rough"], "fuzzy"),
        (["verify", "--attributes", "1", "--kind", "fuzzy-rough"], "fuzzy"),
        (["verify", "--attributes", "1", "--exhaustive"], "the command reducts"),
        (["reducts", "--limit", "1"], "complete list"),
        (["reducts", "--estimate"], "complete list"),
    ],
)
def test_what_has_no_certificate_is_refused_before_the_work(tmp_path, command, reason):
    done = run(command[0], IRIS, *command[1:], "--certificate", tmp_path / "proof", status=2)
    assert (done.stdout, names_in(tmp_path)) == ("", [])
    assert reason in done.stderr


def test_a_list_that_ran_out_of_time_gets_no_folder(tmp_path):
    done = run("reducts", WINE, "--timeout", "0", "--certificate", tmp_path / "proof", status=3)
    assert "no certificate was saved" in done.stderr
    assert names_in(tmp_path) == []


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (lr.OutOfTime, 3)])
def test_the_answer_is_kept_if_its_certificate_is_cut_short(tmp_path, monkeypatch, error, status):
    monkeypatch.setattr("logicred.proofs.certifying.certify", Mock(side_effect=error))
    saved = ["--output", tmp_path / "best.json", "--certificate", tmp_path / "proof"]
    done = run("minimum", IRIS, *saved, status=status)
    assert "o certificate was saved" in done.stderr
    assert names_in(tmp_path) == ["best.json"]


def test_the_other_files_of_a_command_stay_out_of_the_folder(proof, tmp_path):
    proof.save(tmp_path)
    done = run("core", tmp_path / "table.csv", "--certificate", tmp_path, status=2)
    assert "in the way" in done.stderr


def test_a_subclass_or_a_new_parameter_is_refused(monkeypatch):
    @dataclass(frozen=True)
    class Mine(lr.PositiveRegion):
        pass

    table = lr.read_table(CLINIC)
    with pytest.raises(lr.InputError, match="mine has no certificate"):
        lr.certify(table, lr.reducts(table, Mine()))
    monkeypatch.setitem(admission._PARAMETERS, lr.VariablePrecision, set())
    with pytest.raises(lr.InputError, match="its parameter beta"):
        lr.certify(table, lr.reducts(table, lr.VariablePrecision(0.7)))


def test_a_measure_is_known_by_what_it_is_and_not_by_its_name():
    table = lr.read_table(CLINIC)
    built_in = lr.Approximate(0.1, lr.Measure("gini"))
    assert lr.certify(table, lr.verify(table, table.attributes, built_in))
    mine = lr.Measure(lambda counts, own, totals: counts[own], monotone=False, name="gini")
    with pytest.raises(lr.InputError, match="only the rational measures"):
        lr.certify(table, lr.reducts(table, lr.Approximate(0.1, mine)))


def test_each_built_in_kind_is_admitted_or_has_its_reason():
    assert set(KINDS.values()) <= admission._PARAMETERS.keys() | admission._REASONS.keys()


def test_a_result_that_is_not_of_the_table_is_refused():
    table = lr.read_table(IRIS)
    best, fewer = lr.minimum_reduct(table, all_optima=True), table.take(range(100))
    dearer = lr.minimum_reduct(table, costs={"petal_length": 9}, include="petal_length")
    wrong = [
        (fewer, best),
        (fewer, lr.reducts(table)),
        (fewer, lr.count_reducts(table)),
        (fewer, lr.verify(table, best)),
        (table, ("sepal_width",)),
        (table, replace(best, optima=best.optima[1:])),
        (table, replace(best, cost=2, lower_bound=2)),
        (table, replace(dearer, filters=best.filters)),
        (table, replace(best, attributes=None, optimal=False, lower_bound=4)),
        (table, replace(best, attributes=None, optimal=False, lower_bound=None)),
    ]
    for subject, result in wrong:
        with pytest.raises(lr.InputError, match="does not hold for this table"):
            lr.certify(subject, result)
    with pytest.raises(lr.InputError, match="no reduct is missing"):
        lr.certify(table, lr.reducts(table, limit=1))
    with pytest.raises(lr.InputError, match="as read with"):
        lr.certify(lr.read_table(IRIS, missing="any"), best)


@pytest.mark.parametrize("engine", ["bound", "ilp", "sat", "subsets"])
def test_the_proof_owes_nothing_to_the_engine(engine):
    table = lr.read_table(CLINIC)
    usual = lr.certify(table, lr.minimum_reduct(table, all_optima=True))
    assert lr.certify(table, lr.minimum_reduct(table, all_optima=True, engine=engine)) == usual


def test_sparse_clauses_get_a_tree_with_weights():
    clauses = [[at, at + 1] for at in range(119)] + [[0, 2], [50, 52]]
    function = samples.function_of(clauses, 120)
    proof = lr.certify(function, best := lr.minimum_reduct(function))
    tree = json.loads(proof.files["certificate.json"])["claims"][0]["search"]["tree"]
    assert any(isinstance(node, dict) for node in tree)
    assert f"at cost {best.cost}." in report(proof)


def test_a_long_check_is_announced():
    function = samples.pairs_function(30)
    assert lr.certify(function, lr.count_reducts(function)).check_seconds > 3600
    assert [effort.in_words(each) for each in (0.2, 43, 700)] == [
        "about a second",
        "about 40 seconds",
        "about 10 minutes",
    ]


def test_awkward_cells_stay_apart_and_names_cannot_pose_as_claims():
    cells = [1, "1", "?", None, "", "a,b", '"', "x\ry", "x\ny", "\udc80", Fraction(1, 3), "ż"]
    names = ["a}\nVERIFIED: {b", "x\r"]
    rows = [[cell, "\r"] for cell in cells]
    table = lr.DecisionTable.from_arrays(rows, range(len(cells)), names=names)
    said = report(lr.certify(table, lr.reducts(table, lr.Indiscernibility())))
    assert sum(line.startswith("VERIFIED") for line in said.splitlines()) == 2
    assert "number exactly 1." in said
    assert "changed the text" in said


def test_the_report_says_where_reading_changed_the_cells(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,d\n1,2.50,x\n1.0,3,y\n7,,y\n")
    table = lr.read_table(tmp_path / "t.csv", missing="drop")
    proof = lr.certify(table, lr.core(table))
    assert proof.files["table.csv"] == b"a,b,d\n1,2.50,x\n1,3,y\n"
    assert "changed the text of cells in {a}" in report(proof)
    assert "Dropped 1 row" in report(proof)


def test_only_a_certificate_is_replaced(proof, tmp_path):
    proof.save(tmp_path)
    proof.save(tmp_path)
    assert names_in(tmp_path) == FILES
    for name in ("notes.txt", "table.csv"):
        (tmp_path / name).write_text("mine")
        for target in (tmp_path, tmp_path / name):
            with pytest.raises(lr.InputError, match="left as it is"):
                proof.save(target)
        assert (tmp_path / name).read_text() == "mine"
        (tmp_path / "notes.txt").unlink(missing_ok=True)


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_things_as_they_were(proof, tmp_path, monkeypatch, error):
    proof.save(tmp_path / "old")
    write = Path.write_bytes

    def failing(path, content):
        if path.name == "check.py":
            raise error
        return write(path, content + b" ")

    monkeypatch.setattr(Path, "write_bytes", failing)
    for name in ("old", "new"):
        with pytest.raises((lr.InputError, KeyboardInterrupt)):
            proof.save(tmp_path / name)
    assert names_in(tmp_path) == ["old"]
    assert {each.name: each.read_bytes() for each in (tmp_path / "old").iterdir()} == proof.files
