"""Certificates: their size, and the time to make and to check them."""

import resource
import subprocess
import sys
from tempfile import TemporaryDirectory

from harness import fresh, load, report, timed

import logicred as lr
from logicred.proofs import cells, certifying

# By table: the most kilobytes, and the most seconds to check.
MINIMA = {
    **dict.fromkeys(["zoo", "vote", "mushroom", "lymphography", "dermatology"], (100, 1)),
    **dict.fromkeys(["promoters", "student-por", "lung-discrete", "colon"], (100, 1)),
    "sonar-2bins": (100, 12),
    "waveform-3bins": (500, 60),
    "cnae-9": (100, 1),
}
OTHER_KINDS = {
    "wine": lr.Neighbourhood(0.15),
    "ionosphere": lr.Neighbourhood(0.15),
    "dermatology": lr.Approximate(0.05),
}


def seconds_to_check(proof):
    with TemporaryDirectory() as folder:
        proof.save(folder)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-I", "-S", f"{folder}/check.py"]
        subprocess.run(command, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def spell(table, result):
    """What is written whatever the proof: the CSV, and any list of reducts."""
    cells.table_csv(list(map(cells.Spelling.of, table.all_columns)))
    if isinstance(result, lr.Reducts):
        certifying.family_as_json(result.packed)


def measure(work, table, solve, most_kilobytes, most_seconds):
    result, solving = timed(lambda: solve(fresh(table)))
    proof, making = timed(lambda: lr.certify(fresh(table), result, jobs=1))
    _, spelling = timed(lambda: spell(fresh(table), result))
    figures = f"{making:.3f} s, the solve {solving:.3f} s"
    report(f"{work}: make", figures, making / solving, most=1)
    report(f"{work}: spelling", f"{spelling:.3f} s", spelling / solving)
    kilobytes = len(proof.files["certificate.json"]) / 1000
    report(f"{work}: size", "", kilobytes, most=most_kilobytes, unit=" kB")
    estimate = f"estimated {proof.check_seconds:.2f} s"
    report(f"{work}: check", estimate, seconds_to_check(proof), most=most_seconds, unit=" s")


def certificates():
    """Certificates of minima: making, size, and checking by a bare Python."""
    for name, targets in MINIMA.items():
        measure(name, load(name), lambda each: lr.minimum_reduct(each, jobs=1), *targets)


def other_certificates():
    """The same for lists, counts and other kinds."""
    for name in ("zoo", "lymphography"):
        measure(f"{name}, list", load(name), lambda each: lr.reducts(each, jobs=1), 100, 1)
    table = load("dermatology")
    measure("dermatology, list", table, lambda each: lr.reducts(each, jobs=1), None, 12)
    measure("dermatology, count", table, lambda each: lr.count_reducts(each, jobs=1), 100, 12)
    for name, kind in OTHER_KINDS.items():
        work = f"{name}, {kind.name}"
        measure(work, load(name), lambda each: lr.minimum_reduct(each, kind, jobs=1), 100, 1)
    free = {"costs": {"a1": 0}, "jobs": 1}
    measure(
        "colon, one cost of 0", load("colon"), lambda each: lr.minimum_reduct(each, **free), 100, 1
    )
    box = lr.Neighbourhood(0.05, "maximum")
    measure(
        "adult, maximum norm",
        load("adult"),
        lambda each: lr.minimum_reduct(each, box, jobs=1),
        100,
        None,
    )


BENCHMARKS = [certificates, other_certificates]
