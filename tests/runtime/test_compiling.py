"""The kernel cache, on a small kernel of its own, with a process for each run."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

HELPER = "from logicred.runtime.compiling import inline\n@inline\ndef extra():\n    return {}\n"
KERNEL = """
from logicred.runtime.compiling import kernel
from logicred.sets.bitvector import Sets, size
from toy.helper import extra
@kernel
def members(sets):
    return size(sets[0]) + extra()
"""
CALL = """
import numpy as np
from logicred.runtime import progress
from toy.count import Sets, members
print(members(Sets(np.ones((1, {}), np.uint64))), progress.has_compiled)
"""


@pytest.fixture
def call(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy" / "helper.py").write_text(HELPER.format(0))
    (tmp_path / "toy" / "count.py").write_text(KERNEL)

    def call(words, before=""):
        """The kernel's answer, and whether it had to be compiled."""
        settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "0"}
        command = [sys.executable, "-B", "-c", before + CALL.format(words)]
        printed = subprocess.check_output(command, cwd=tmp_path, env=os.environ | settings)
        answer, compiled = printed.split()
        return int(answer), compiled == b"True"

    return call


def test_a_damaged_or_misplaced_file_is_compiled_anew(call, tmp_path):
    assert [call(1), call(2), call(2)] == [(1, True), (2, True), (2, False)]
    one, other = tmp_path.rglob("*.nbc")
    other.write_bytes(one.read_bytes())
    one.write_bytes(one.read_bytes()[:500])
    assert [call(1), call(2), call(1)] == [(1, True), (2, True), (1, False)]


def test_editing_an_inlined_helper_compiles_anew(call, tmp_path):
    assert call(1) == (1, True)
    (tmp_path / "toy" / "helper.py").write_text(HELPER.format(10))
    assert call(1) == (11, True)


def test_a_full_disk_costs_only_the_cache(call, tmp_path):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert call(1, full) == (1, True)
    assert [each for each in (tmp_path / "cache").rglob("*") if each.is_file()] == []
