"""Approximate reducts and the trade-off."""

import csv
import gzip
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import desbordante
from harness import DATA, fresh, load, path_of, report, require_equal, timed

import logicred as lr


def approximate():
    """The known answers that are too slow for the tests, on one thread."""
    rows = list(csv.DictReader((DATA / "approximate-answers.csv").read_text().splitlines()))
    for name in ("letter", "dermatology", "connect-4"):
        spent, cases = 0, [row for row in rows if row["table"].startswith(name)]
        for row in cases:
            keys = row["measure"] == "keys"
            table = load(row["table"].partition(".")[0], **{"decision": None} if keys else {})
            kind = lr.Approximate(row["epsilon"], "pairs" if keys else row["measure"])
            found, seconds = timed(lambda: lr.reducts(table, kind, jobs=1), 1)
            require_equal(
                (len(found), *min(found.by_size.items())), tuple(map(int, list(row.values())[3:]))
            )
            spent += seconds
        report(name, f"{len(cases)} cases in {spent:.1f} s")


def lanes():
    """Dermatology at 0.01 on two threads beside one, by the clock."""
    table, kind = load("dermatology"), lr.Approximate(0.01)
    lr.reducts(table, kind, max_size=5, jobs=2)
    one, two = (
        timed(lambda: lr.reducts(table, kind, jobs=jobs), 2, time.perf_counter)[1]
        for jobs in (1, 2)
    )
    report("dermatology", f"two {two:.2f} s, one {one:.2f} s", one / two, least=1.7)


def pyro():
    """Approximate keys beside PyroUCC, on one thread, at an error that it does not round."""
    error = Fraction(328, 32768)
    for name, least in (
        ("vote", 10),
        ("lymphography", 10),
        ("german", 10),
        ("letter", 1),
        ("adult", 1),
    ):
        table, source = load(name, decision=None), path_of(name)
        kind = lr.Approximate(measure="pairs", max_loss=_threshold(table, error))
        found, ours = timed(lambda: lr.reducts(fresh(table), kind, jobs=1), 2)
        with tempfile.TemporaryDirectory() as folder:
            data = source.read_bytes()
            (path := Path(folder, "table.csv")).write_bytes(
                gzip.decompress(data) if source.suffix == ".gz" else data
            )
            peer = desbordante.ucc.algorithms.PyroUCC()
            peer.load_data(table=(str(path), ",", True))
            _, theirs = timed(lambda: peer.execute(error=float(error), threads=1), 1)
        keys = {tuple(table.attributes[at] for at in each.indices) for each in peer.get_uccs()}
        require_equal(set(found), keys)
        report(
            f"{len(found):,} keys of {name}",
            f"{ours:.3f} s, PyroUCC {theirs:.2f} s",
            theirs / ours,
            least=least,
        )


def _threshold(table, error):
    """PyroUCC counts equal rows as a violation too, where our keys need not tell them apart."""
    equal = sum(len(block) * (len(block) - 1) // 2 for block in lr.blocks(table))
    return error * len(table) * (len(table) - 1) / 2 - equal


def tradeoffs():
    """The proved trade-off, on one thread."""
    for name, size in (("adult", 5), ("letter", 5), ("mushroom", 5), ("colon", 2)):
        table = load(name)
        found, spent = timed(lambda: lr.tradeoff(table, max_size=size, jobs=1), 1)
        require_equal(found.stopped, None)
        report(
            f"{name}, to size {size}",
            " ".join(str(step.loss) for step in found),
            spent,
            most=10,
            unit=" s",
        )
        _, spent = timed(lambda: lr.loss(table, found[-1].attributes), 20, time.perf_counter)
        report("one loss", f"{1000 * spent:.2f} ms")


BENCHMARKS = [approximate, lanes, pyro, tradeoffs]
