"""One line of status on a terminal, for calls that last over a second."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, Token
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TextIO, TypeAlias, TypeVar

T = TypeVar("T")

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
        _erase(line)


def _erase(line: _Line | None) -> None:
    if line and line.bar is not None:
        line.bar.close()
        line.bar = None


def show(status: str) -> None:
    line = _line.get()
    if line and (seconds := monotonic() - line.started) > _QUIET_SECONDS and is_watched():
        if line.bar is None:
            from tqdm import tqdm

            line.bar = tqdm(desc=status, bar_format="{desc}", leave=False, miniters=0)
        line.bar.set_description_str(f"{seconds:.0f} s: {status}", refresh=False)
        line.bar.update(0)


@contextmanager
def writing(
    items: Iterable[T], stream: TextIO, status: Callable[[int], str]
) -> Iterator[Iterable[T]]:
    """The items, while `status` shows how many have gone to the file.

    A terminal or a pipe may show them itself, and a line of status would get in between.
    """

    def watched() -> Iterator[T]:
        for done, item in enumerate(items):
            show(f"writing, {status(done)}")
            yield item

    began = begin()
    try:
        yield watched() if is_watched() and stream.seekable() and not stream.isatty() else items
    finally:
        _erase(_line.get())  # notes may follow
        end(began)


def announce_compiling() -> None:
    global has_compiled
    earlier, has_compiled = has_compiled, True
    if not earlier and is_watched():
        from tqdm import tqdm

        tqdm.write("Compiling, which takes some seconds on a first run.", sys.stderr)


def is_watched() -> bool:
    return bool(sys.stderr and sys.stderr.isatty()) and not os.environ.get("TQDM_DISABLE")
