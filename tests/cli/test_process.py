"""What only a real process shows: imports, pipes and signals."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
import time

import pytest

import logicred as lr
from logicred import cli
from tests.samples import EXAMPLES, pairs_function, path_function

pytestmark = pytest.mark.slow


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


def in_a_shell(line, folder):
    """The exit status of ``logicred`` in a line of shell, and what it says on standard error."""
    command = f"{shlex.quote(sys.executable)} -m logicred {line}; exit ${{PIPESTATUS[0]}}"
    shutil.copy(EXAMPLES / "clinic.arff", folder / "t.arff")
    done = subprocess.run(["bash", "-c", command], cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it needs bash and /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "complains"),
    [
        ("verify t.arff --attributes fever | true", 1, False),
        ("verify t.arff --attributes fever --output /dev/stdout | true", 1, False),
        ("verify t.arff --attributes fever >/dev/full", 2, True),
        ("--help | true", 0, False),
        ("core t.arff <&-", 0, False),
        ("core - <&-", 2, True),
        ("core t.arff --output out.txt >&-", 0, False),
        ("core t.arff >&-", 2, True),
        ("reducts t.arff --limit 1 2>/dev/full", 0, False),
        ("reducts t.arff --limit 1 2>&-", 0, False),
        ("reducts t.arff --nonsense 2>/dev/full", 2, False),
    ],
)
def test_the_status_survives_broken_streams(tmp_path, line, status, complains):
    code, said = in_a_shell(line, tmp_path)
    assert (code, said.count("\n")) == (status, complains)


def test_sigterm_leaves_no_draft(tmp_path):
    lr.write_clauses(path_function(120), tmp_path / "f.sets")
    command = [sys.executable, "-m", "logicred", "reducts", "f.sets", "--count", "--output", "o"]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        while len(list(tmp_path.iterdir())) < 2 and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (143, [tmp_path / "f.sets"])


def test_wildcards_in_arguments_are_not_expanded_on_windows(monkeypatch):
    given = {}
    monkeypatch.setattr(cli.commands, "main", lambda **settings: given.update(settings))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    cli.main()
    assert given["windows_expand_args"] is False
