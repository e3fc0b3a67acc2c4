"""What one call may spend, in time and in workers, and how it shows progress.

Every long job follows one pattern::

    with budget:              # ends early on a time-out or Ctrl-C, and records which
        ... budget.check() at least every few tenths of a second ...
    return budget.deliver(result_so_far)
"""

import math
import os
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from numbers import Real
from time import monotonic
from typing import Any, Literal, Self, TypeAlias, TypeVar

from logicred.errors import InputError, Interrupted, OutOfTime, require_count

Stop: TypeAlias = Literal["limit", "timeout", "interrupt"]
T = TypeVar("T")

_OUT_OF_TIME = "Time ran out. Raise `timeout`, or narrow the job."
_QUIET_SECONDS = 1.0
_PIECES_ON_AN_EXECUTOR = 32


class Budget:
    """The deadline and the workers of one call."""

    def __init__(
        self,
        timeout: float | None = None,
        jobs: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        if timeout is not None and not (isinstance(timeout, Real) and timeout >= 0):
            raise InputError(f"`timeout` must be a number of seconds, 0 or more, not {timeout!r}.")
        require_count("jobs", jobs, least=1)
        if executor is not None and not isinstance(executor, Executor):
            raise InputError(
                "`executor` must be a concurrent.futures.Executor, such as a Dask client's "
                "get_executor()."
            )
        self.jobs = jobs or (_PIECES_ON_AN_EXECUTOR if executor else _available_cores())
        self.executor = executor
        self.stopped: Stop | None = None
        self._started = monotonic()
        self._deadline = math.inf if timeout is None else self._started + timeout
        self._line: Any = None

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - monotonic())

    def check(self, status: str = "", *, grace: float = 0) -> None:
        """Raise `OutOfTime` past the deadline; otherwise show the status of long work."""
        now = monotonic()
        if now >= self._deadline + grace:
            raise OutOfTime(_OUT_OF_TIME)
        if status and now - self._started > _QUIET_SECONDS and sys.stderr and sys.stderr.isatty():
            self._show(status)

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Give a block of work a share of the time. It ends silently when that share is spent."""
        deadline = self._deadline
        self._deadline = min(deadline, monotonic() + seconds)
        try:
            yield
        except OutOfTime:
            if monotonic() >= deadline:
                raise
        finally:
            self._deadline = deadline

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        if self._line is not None:
            self._line.close()
            self._line = None
        if not isinstance(error, OutOfTime | KeyboardInterrupt):
            return False
        self.stopped = "timeout" if isinstance(error, OutOfTime) else "interrupt"
        return True

    def deliver(self, result: T) -> T:
        """Return a result that can say it was cut short; after Ctrl-C, raise with it."""
        if self.stopped == "interrupt":
            raise Interrupted(result)
        return result

    def require_finished(self) -> None:
        """For calls with nothing to mark as incomplete: raise if the work was cut short."""
        self.deliver(None)
        if self.stopped:
            raise OutOfTime(_OUT_OF_TIME)

    def _show(self, status: str) -> None:
        if self._line is None:
            from tqdm import tqdm

            self._line = tqdm(desc=status, bar_format="{desc}", leave=False, miniters=0)
        self._line.set_description_str(f"{monotonic() - self._started:.0f} s: {status}", False)
        self._line.update(0)


def _available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
