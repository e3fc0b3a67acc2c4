"""Set-up that the tests and the examples in docstrings and docs share."""

import os
import random

import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture(autouse=True)
def _in_the_project_folder(request, monkeypatch):
    monkeypatch.chdir(request.config.rootpath)


@pytest.fixture
def rng(request):
    """Random numbers that are the same on every run of a test."""
    return random.Random(request.node.name)
