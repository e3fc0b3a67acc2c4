"""Timing, memory and reporting that the benchmarks share."""

import csv
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import logicred as lr

DATA = Path(os.environ.get("LOGICRED_DATA", ""))
misses = []


def path_of(name):
    return next((DATA / "tables").glob(f"{name}.csv*"))


def load(name, **options):
    return lr.read_table(path_of(name), **options)


def known_answers():
    with (DATA / "known-answers.csv").open() as stream:
        return list(csv.DictReader(stream))


def known_count(name):
    rows = (row for row in known_answers() if row["table"] == path_of(name).name)
    return next(int(row["reducts"]) for row in rows if row["kind"] == "positive-region")


def fresh(table):
    """The table without anything that it has cached."""
    decision = table.decision_column and replace(table.decision_column)
    return replace(table, columns=tuple(map(replace, table.columns)), decision_column=decision)


def timed(work, runs=3, clock=time.process_time):
    """The result and the least time of some runs. With more than one, the kernels are warm."""
    times = []
    for _ in range(runs):
        start = clock()
        result = work()
        times.append(clock() - start)
    return result, min(times)


def in_new_process(code):
    """What a script prints, and its peak memory in MB. Linux only."""
    peak = "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    done = subprocess.run(
        [sys.executable, "-c", code + peak], stdout=subprocess.PIPE, text=True, check=True
    )
    *printed, kilobytes = done.stdout.split()
    return printed, int(kilobytes) * 1024 / 1e6


def require_equal(ours, theirs):
    if ours != theirs:
        raise SystemExit(f"Wrong answer: {ours} where {theirs} was expected.")


def report(work, figures, value=None, *, least=None, most=None, unit="×"):
    """One line: the work, what was measured, and the figure beside its target."""
    verdict = "" if value is None else f"{value:,.2f}{unit}"
    if least is not None or most is not None:
        met = value >= least if most is None else value <= most
        verdict += f" (target {'≥' if most is None else '≤'} {least or most:g}{unit})"
        verdict += "" if met else " MISSED"
        misses.extend([work] * (not met))
    print(f"  {work:<44}{figures:<52}{verdict}", flush=True)
