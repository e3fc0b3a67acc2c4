"""The checker accepts all that we write and nothing false, and needs each of its conditions."""

import ast
import json
import random
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from logicred.proofs import check
from tests.proofs import fuzzing
from tests.proofs.forgeries import FORGERIES

SOURCE = Path(check.__file__).read_text("utf-8")


@pytest.mark.parametrize(("name", "missing"), fuzzing.FAMILIES)
@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_ours_pass_and_no_false_claim_does(seed, name, missing):
    seen = fuzzing.fuzz(seed, name, missing, forgeries=25)
    assert seen["ours, all accepted"] >= 6
    assert seen["false, rejected"] >= 10


@pytest.mark.parametrize(("complaint", "files"), FORGERIES, ids=[each for each, _ in FORGERIES])
def test_a_forgery_is_rejected_with_its_reason(complaint, files):
    with pytest.raises(check.Rejected, match=complaint):
        check.check(*files)


def test_it_imports_only_the_standard_library_and_runs_no_text():
    nodes = list(ast.walk(ast.parse(SOURCE)))
    modules = {each.module for each in nodes if isinstance(each, ast.ImportFrom)}
    modules |= {one.name for each in nodes if isinstance(each, ast.Import) for one in each.names}
    assert {name.partition(".")[0] for name in modules} <= sys.stdlib_module_names
    names = {each.id for each in nodes if isinstance(each, ast.Name)}
    assert not names & {"eval", "exec", "getattr", "globals", "__import__", "open"}


def outcome(checker, files):
    """The report, or None if the certificate is not accepted."""
    try:
        return checker(*files)
    except Exception:
        return None


@contextmanager
def replaced(holder, key, value):
    """The checker's `check`, with one condition of its syntax tree made a constant."""
    usual = holder[key]
    holder[key] = ast.copy_location(ast.Constant(value), usual)
    exec(compile(TREE, "mutant", "exec"), mutant := {"__name__": "mutant"})
    holder[key] = usual
    budget = iter(range(100_000))
    mutant["progress"].step = lambda: next(budget)  # some would never end
    yield mutant["check"]


TREE = ast.parse(SOURCE[: SOURCE.index("def main(")])


@pytest.mark.slow
def test_without_any_one_requirement_a_forgery_passes():
    calls = [each for each in ast.walk(TREE) if isinstance(each, ast.Call)]
    requirements = [each for each in calls if getattr(each.func, "id", "") == "require"]
    idle = []
    for call in requirements:
        with replaced(call.args, 0, True) as mutant:
            if not any(outcome(mutant, files) for _, files in FORGERIES):
                idle.append(ast.unparse(call))
    assert len(requirements) > 40
    assert idle == []


@cache
def corpus():
    """Certificates of ours and forged ones, with the outcome of each."""
    cases = [files for _, files in FORGERIES]
    for seed in range(6):
        for family in fuzzing.FAMILIES + fuzzing.FAMILIES[-8:-4] * 2:
            rng = random.Random(f"{seed} {family} {len(cases)}")
            for data, honest in fuzzing.certificates(rng, *family):
                table, forged = fuzzing.forged(rng, data, honest)
                cases += [(data, json.dumps(honest)), (table, json.dumps(forged))]
    random.Random(0).shuffle(cases)
    return [(files, outcome(check.check, files)) for files in cases]


def conditions():
    """Each test of an `if`, and each operand of an `and` or an `or`."""
    for node in ast.walk(TREE):
        if isinstance(node, ast.If | ast.IfExp):
            yield from ((vars(node), "test", value) for value in (True, False))
        elif isinstance(node, ast.comprehension):
            yield from ((node.ifs, at, True) for at in range(len(node.ifs)))
        elif isinstance(node, ast.BoolOp):
            neutral = isinstance(node.op, ast.And)
            yield from ((node.values, at, neutral) for at in range(len(node.values)))


# These only save time, or shape a report that the corpus does not have.
WITHOUT_EFFECT = set()


@pytest.mark.slow
def test_every_other_condition_changes_some_outcome():
    idle = set()
    for holder, key, value in conditions():
        if (name := (ast.unparse(holder[key]), value)) not in WITHOUT_EFFECT:
            with replaced(holder, key, value) as mutant:
                if all(outcome(mutant, files) == usual for files, usual in corpus()):
                    idle.add(name)
    assert idle == set(), sorted(idle)
