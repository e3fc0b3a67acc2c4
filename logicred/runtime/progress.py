"""One line of status on a terminal, for calls that last over a second."""

import os
import sys
from contextvars import ContextVar, Token
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeAlias

_QUIET_SECONDS = 1.0


@dataclass
class _Line:
    started: float = field(default_factory=monotonic)
    bar: Any = None


Began: TypeAlias = "Token[_Line | None] | None"

_line: ContextVar[_Line | None] = ContextVar("line", default=None)
has_compiled = False
"""Whether this process has had to compile a kernel."""


def begin() -> Began:
    """Start the clock of a call, unless it is part of another."""
    return None if _line.get() else _line.set(_Line())


def end(began: Began) -> None:
    if began is not None and (line := _line.get()):
        _line.reset(began)
        if line.bar is not None:
            line.bar.close()


def show(status: str) -> None:
    line = _line.get()
    if line and (seconds := monotonic() - line.started) > _QUIET_SECONDS and is_watched():
        if line.bar is None:
            from tqdm import tqdm

            line.bar = tqdm(desc=status, bar_format="{desc}", leave=False, miniters=0)
        line.bar.set_description_str(f"{seconds:.0f} s: {status}", refresh=False)
        line.bar.update(0)


def announce_compiling() -> None:
    global has_compiled
    earlier, has_compiled = has_compiled, True
    if not earlier and is_watched():
        from tqdm import tqdm

        tqdm.write("Compiling, which takes some seconds on a first run.", sys.stderr)


def is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty()) and not os.environ.get("TQDM_DISABLE")
