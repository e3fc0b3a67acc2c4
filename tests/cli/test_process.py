"""What only a real process shows: imports, pipes and signals."""

import json
import signal
import subprocess
import sys

import pytest

import logicred as lr
from tests.samples import EXAMPLES, pairs_function


@pytest.fixture
def endless(tmp_path):
    lr.write_clauses(pairs_function(60), tmp_path / "f.sets")
    command = [
        sys.executable,
        "-m",
        "logicred",
        "reducts",
        tmp_path / "f.sets",
        "--unordered",
        "--format",
        "json",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0
    ) as process:
        yield process
        process.kill()


def test_a_small_job_loads_no_heavy_library():
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "logicred",
        "reducts",
        EXAMPLES / "iris.csv",
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pysat.solvers" in loaded
    assert not loaded & {"numba", "sympy", "pulp", "pandas"}


def test_a_closed_pipe_ends_quietly(endless):
    endless.stdout.read(100)
    endless.stdout.close()
    assert (endless.wait(120), endless.stderr.read()) == (0, b"")


def test_ctrl_c_prints_what_was_found(endless):
    start = b""
    while len(start) < 200_000:
        start += endless.stdout.read(4096)
    endless.send_signal(signal.SIGINT)
    rest, errors = endless.communicate(timeout=120)
    found = json.loads(start + rest)
    assert (endless.returncode, found["complete"], found["count"]) == (
        130,
        False,
        len(found["reducts"]),
    )
    assert b"Traceback" not in errors
