"""Certificates: their size, and the time to make and to check them."""

import resource
import subprocess
import sys
from tempfile import TemporaryDirectory

from harness import fresh, load, report, timed

import logicred as lr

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
_WRITING = 0.1  # seconds beyond a solve, to spell out the table and estimate the check


def seconds_to_check(proof):
    with TemporaryDirectory() as folder:
        proof.save(folder)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-I", "-S", f"{folder}/check.py"]
        subprocess.run(command, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure(work, table, solve, most_kilobytes, most_seconds, most_to_make=None):
    runs = 1 if most_seconds > 12 or most_to_make else 3
    result, solving = timed(lambda: solve(fresh(table)), max(runs, 2))
    proof, making = timed(lambda: lr.certify(fresh(table), result, jobs=1), runs)
    figures = f"{making:.3f} s, the solve {solving:.3f} s"
    report(
        f"{work}: make",
        figures,
        making,
        most=most_to_make or round(solving + _WRITING, 2),
        unit=" s",
    )
    kilobytes = len(proof.files["certificate.json"]) / 1000
    report(f"{work}: size", "", kilobytes, most=most_kilobytes, unit=" kB")
    estimate = f"estimated {proof.check_seconds:.2f} s"
    report(f"{work}: check", estimate, seconds_to_check(proof), most=most_seconds, unit=" s")


def certificates():
    """Certificates of minima: making, size, and checking by a bare Python."""
    for name, targets in MINIMA.items():
        most_to_make = 10 if name == "cnae-9" else None
        measure(
            name, load(name), lambda each: lr.minimum_reduct(each, jobs=1), *targets, most_to_make
        )


def other_certificates():
    """The same for lists, counts and other kinds."""
    for name in ("zoo", "lymphography"):
        measure(f"{name}, list", load(name), lambda each: lr.reducts(each, jobs=1), 100, 1)
    table = load("dermatology")
    # Spelling out 115,556 reducts takes far longer than finding them, so that has its own target.
    measure("dermatology, list", table, lambda each: lr.reducts(each, jobs=1), None, 12, 0.8)
    measure("dermatology, count", table, lambda each: lr.count_reducts(each, jobs=1), 100, 12)
    for name, kind in OTHER_KINDS.items():
        work = f"{name}, {kind.name}"
        measure(work, load(name), lambda each: lr.minimum_reduct(each, kind, jobs=1), 100, 1)


BENCHMARKS = [certificates, other_certificates]
