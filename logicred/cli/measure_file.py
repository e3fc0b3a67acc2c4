"""``--measure FILE.py:NAME``: the one place where the command line runs a user's code."""

import inspect
import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from logicred.cli.given import typed
from logicred.errors import InputError, unknown
from logicred.kinds.measure import Measure, changed
from logicred.kinds.options import built_in_measure


def file_of(measure: str | None) -> str | None:
    return (measure or "").rpartition(":")[0] or None


def read_measure(text: Any) -> object:
    """A built-in score, or what a file defines. A file is run only if the user typed its name."""
    if not typed("measure"):
        return built_in_measure(text)
    if (file := file_of(text)) is None:
        if text.endswith(".py"):
            raise InputError(f"Name the measure in that file too, as in --measure {text}:NAME.")
        return text
    name, defined = text.rpartition(":")[2], _run(file)
    if name not in defined:
        usable = (
            key for key, each in defined.items() if isinstance(each, Measure) or callable(each)
        )
        raise unknown(f"measure in {file} named", name, usable)
    return changed(_as_measure(defined[name], text), source=text)


def _run(file: str) -> dict[str, Any]:
    try:
        code = Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the measure's file {file}: {error.strerror}.") from None
    module = sys.modules["logicred_measure"] = ModuleType("logicred_measure")
    module.__file__ = file
    sys.path.append(str(Path(file).resolve().parent))  # it may import the files beside it
    try:
        with redirect_stdout(sys.stderr):  # standard output is for the answer
            exec(compile(code, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:  # a user's file may raise anything
        raise InputError(f"Running {file} raised {error!r}.") from None
    return vars(module)


def _as_measure(thing: object, text: str) -> Measure:
    """A bare function is not taken to be monotone, which is always safe."""
    if isinstance(thing, Measure):
        return thing
    if inspect.isfunction(thing):
        parameters = inspect.signature(thing).parameters.values()
        required = sum(each.default is inspect.Parameter.empty for each in parameters)
        if required == 3:
            return Measure(thing, monotone=False)
        if required == 2:
            return Measure.of_sets(thing, monotone=False)
    raise InputError(
        f"{text} must be a Measure, a function score(counts, own, totals), or a function "
        "loss(table, names)."
    )
