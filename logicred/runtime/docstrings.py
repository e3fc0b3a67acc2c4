"""The descriptions of the parameters that many public functions share, written once."""

import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar

Documented = TypeVar("Documented", bound=Callable[..., Any])

_SHARED = """
table : DecisionTable
    The objects, with their attributes and their decision.
kind : Kind, optional
    What a reduct must keep. By default the positive region or, without a decision, the blocks.
max_size : int, optional
    Only reducts of at most this many attributes.
include : str, int or iterable of them, optional
    Only reducts that hold all these attributes.
exclude : str, int or iterable of them, optional
    Only reducts that hold none of these attributes.
limit : int, optional
    Return at most this many. Which ones is up to the engine.
costs : Mapping[str, number or str], optional
    The cost of each attribute by name: exact, and 0 or more. Any other costs 1.
engine : str, default 'auto'
    "sympy", "sat", "search", "depth", "partitions" or "subsets". All that take the kind give the
    same sets, and "auto" chooses.
seed : int, default 0
    The seed of the random numbers. The same seed gives the same result.
timeout : float, optional
    The time limit in seconds, or None for no limit. It covers all preparation.
jobs : int, optional
    How many threads to use. By default every core.
executor : Executor, optional
    Runs the pieces of the work, as a Dask client's ``get_executor()`` does.
"""
_TABLE_OR_CLAUSES = """
table : DecisionTable or DiscernibilityFunction
    A table, or the clauses of one.
"""
_HEADING = "Parameters\n----------\n"
_ENTRY = re.compile(r"^\*?(\w+) : .*\n(?:    .*\n)+", re.MULTILINE)
_SECTION = re.compile(r"^\w[\w ]*\n---+\n|\Z", re.MULTILINE)


def with_shared_parameters(function: Documented) -> Documented:
    """Complete a numpydoc docstring with each shared parameter that it does not describe itself."""
    if function.__doc__ is None:  # under python -OO
        return function
    text = inspect.cleandoc(function.__doc__) + "\n\n"
    section = _SECTION.search(text)
    assert section is not None
    before, after, own = text[: section.start()], text[section.start() :], ""
    if after.startswith(_HEADING):
        own, _, after = after.removeprefix(_HEADING).partition("\n\n")
    parameters = inspect.signature(function).parameters
    takes_clauses = "table" in parameters and "DiscernibilityFunction" in str(
        parameters["table"].annotation
    )
    described = _SHARED + (_TABLE_OR_CLAUSES if takes_clauses else "") + own + "\n"
    entries = {entry[1]: entry[0] for entry in _ENTRY.finditer(described)}
    listed = "".join(entries[name] for name in parameters if name != "self")
    function.__doc__ = f"{before}{_HEADING}{listed}\n{after}".rstrip()
    return function
